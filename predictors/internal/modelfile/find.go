// Package modelfile finds the model in a file or folder by content, whatever it is named.
package modelfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
)

// ErrEmpty means that a folder holds no file at all.
var ErrEmpty = errors.New("the folder holds no files")

// File is a model on the local disk. For some formats it is a folder.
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

// Find returns the one model at or below path that has one of the formats. With none given, any will do.
func Find(path string, formats ...string) (File, error) {
	files, err := survey(path)
	if err != nil {
		return File{}, err
	}
	candidates := slices.DeleteFunc(slices.Clone(files), func(f found) bool {
		return f.format == "" || (len(formats) > 0 && !slices.Contains(formats, f.format))
	})
	wholes := slices.DeleteFunc(slices.Clone(candidates), func(f found) bool { return f.folder() == "" })
	var models []File
	var names []string
	for _, f := range candidates {
		if !slices.ContainsFunc(wholes, f.isPartOf) {
			file := File{f.path, f.name, f.format}
			if f.folder() != "" && f.format != Python {
				file.Path = filepath.Dir(f.path)
			}
			models, names = append(models, file), append(names, f.name)
		}
	}
	switch len(models) {
	case 0:
		return File{}, explainAbsence(files, formats)
	case 1:
		return models[0], nil
	}
	return File{}, Several(names)
}

// Several is the error of a folder that holds several models, with their names.
type Several []string

func (s Several) Error() string {
	return fmt.Sprintf("the folder holds %d models (%s)", len(s), excerpt.List(s))
}

// folder returns the folder that the file speaks for, or "" if it is a model by itself.
func (f found) folder() string {
	if slices.Contains(precedence, f.format) {
		return filepath.Dir(f.path) + string(filepath.Separator)
	}
	return ""
}

// precedence orders the formats that take in the files around them.
var precedence = []string{MLflow, Python, HuggingFace, TensorFlow}

func (f found) isPartOf(whole found) bool {
	if f.folder() == whole.folder() {
		return slices.Index(precedence, whole.format) < slices.Index(precedence, f.format)
	}
	return strings.HasPrefix(f.path, whole.folder())
}

func explainAbsence(files []found, formats []string) error {
	if len(files) == 0 {
		return ErrEmpty
	}
	// What can be loaded comes first, as a long list is cut short.
	slices.SortStableFunc(files, func(a, b found) int { return min(len(b.format), 1) - min(len(a.format), 1) })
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
	if len(formats) > 0 {
		wanted = formats[0] + " model"
	}
	return fmt.Errorf("found no %s that can be loaded: %s", wanted, excerpt.List(looks))
}

// survey identifies each file. Hidden entries are left out, since notebooks and volumes keep copies there.
func survey(root string) ([]found, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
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
		if name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "lost+found" || entry.Name() == "__pycache__") {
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

// IsONNXWithTokenizer reports whether a folder can be a Hugging Face model even if it has no config.json.
func IsONNXWithTokenizer(folder string) bool {
	has := func(pattern string) bool {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are valid
		return len(names) > 0
	}
	return has("tokenizer.json") && (has("*.onnx") || has("onnx/*.onnx"))
}
