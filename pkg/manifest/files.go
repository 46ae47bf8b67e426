// Package manifest reads Kubernetes manifests as people save them, and remembers where each field stood.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize bounds one file, or standard input.
const MaxFileSize = 64 << 20

// Read returns the documents of files, of folders, and of stdin for "-".
func Read(paths []string, recursive bool, stdin io.Reader) (documents []*Document, err error) {
	for _, path := range paths {
		files, err := expand(path, recursive)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			text, err := ReadText(file, stdin)
			if err != nil {
				return nil, err
			}
			if file == "-" {
				file = "stdin"
			}
			documents = append(documents, Parse(file, text)...)
		}
	}
	if !slices.ContainsFunc(documents, func(d *Document) bool { return !d.Empty() }) {
		return nil, fmt.Errorf("there is no object in %s", strings.Join(paths, ", "))
	}
	return documents, nil
}

// ReadText returns a file, or stdin for "-", without its byte-order mark.
func ReadText(file string, stdin io.Reader) ([]byte, error) {
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer func() { _ = f.Close() }()
		stdin = f
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), MaxFileSize+1))
	if len(text) > MaxFileSize {
		err = fmt.Errorf("%s is larger than %d MiB: split it", file, MaxFileSize>>20)
	}
	return text, err
}

// expand leaves out hidden names, such as .git and an editor's copies.
func expand(path string, recursive bool) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || path == "-" || !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && (!recursive || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name()[0] != '.' && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = errors.New(path + " has no .yaml, .yml or .json file; -R also looks in its folders")
	}
	return files, err
}
