// Package modelfile finds the model in a file or folder by content, whatever it is named.
package modelfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
)

// ErrEmpty means that a folder holds no file at all.
var ErrEmpty = errors.New("the folder holds no files")

// File is a model on the local disk.
type File struct {
	Path string
	// Name is the part of Path that the user knows: that within the folder, or the base name.
	Name   string
	Format string
}

type found struct {
	path, name string
	kind
}

// Find returns the one model of that format at or below path. An empty format stands for any.
func Find(path, format string) (File, error) {
	files, err := survey(path)
	if err != nil {
		return File{}, err
	}
	var models []File
	var names []string
	for _, f := range files {
		if f.format != "" && (format == "" || f.format == format) {
			models, names = append(models, File{f.path, f.name, f.format}), append(names, f.name)
		}
	}
	switch len(models) {
	case 0:
		return File{}, explainAbsence(files, format)
	case 1:
		return models[0], nil
	}
	return File{}, fmt.Errorf("the folder holds %d models (%s); name the file of one", len(models), excerpt.List(names))
}

func explainAbsence(files []found, format string) error {
	if len(files) == 0 {
		return ErrEmpty
	}
	var looks []string
	for _, f := range files {
		look := f.name + " looks like " + f.description
		if f.format != "" {
			look += " (set the format to " + f.format + ")"
		} else if f.advice != "" {
			look += " (" + f.advice + ")"
		}
		looks = append(looks, look)
	}
	wanted := "model"
	if format != "" {
		wanted = format + " model"
	}
	return fmt.Errorf("found no %s that can be loaded: %s", wanted, excerpt.List(looks))
}

// survey identifies each file. Hidden entries are left out, since notebooks and volumes keep copies there.
func survey(root string) ([]found, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if !info.Mode().IsRegular() {
			return nil, errors.New("this is neither a regular file nor a folder")
		}
		f, err := inspect(root, filepath.Base(root))
		return []found{f}, err
	}
	var files []found
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "lost+found") {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if err != nil {
			return err
		}
		path := filepath.Join(root, name)
		if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
			var f found
			f, err = inspect(path, name)
			files = append(files, f)
		}
		return err
	})
	return files, err
}

func inspect(path, name string) (found, error) {
	file, err := os.Open(path)
	if err != nil {
		return found{}, err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	return found{path, name, identify(head)}, err
}
