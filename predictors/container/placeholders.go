package container

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/loader"
	"github.com/salver-dev/salver/predictors/storage"
)

// The kubelet leaves these in a server's arguments, as no variable has their names. Only the launcher can know their values.
const (
	ggufPlaceholder = "$(SALVER_GGUF_FILE)"
	cpusPlaceholder = "$(SALVER_CPUS)"
)

func fillPlaceholders(command []string, dir string) (filled []string, err error) {
	var file string
	if slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, ggufPlaceholder) }) {
		if file, err = findGGUF(dir); err != nil {
			return nil, err
		}
	}
	replacer := strings.NewReplacer(ggufPlaceholder, file, cpusPlaceholder, strconv.Itoa(loader.Threads()))
	for _, word := range command {
		filled = append(filled, replacer.Replace(word))
	}
	return filled, nil
}

// findGGUF goes by content, so that a download that is only an error page is refused by its name.
func findGGUF(dir string) (string, error) {
	var models, others []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() || strings.HasPrefix(name, "."):
		case startsWith(filepath.Join(dir, name), "GGUF") && storage.IsGGUFModel(name+".gguf"):
			models = append(models, name)
		default:
			others = append(others, name)
		}
		return err
	})
	failure := &contract.Failure{Reason: contract.InvalidModel}
	switch models = storage.GGUFModels(models); {
	case err != nil:
		failure.Message = err.Error()
	case len(models) == 1:
		return filepath.Join(dir, models[0]), nil
	case len(models) > 1:
		failure.Message = fmt.Sprintf("there are %d GGUF models (%s); add the name of one to storageUri", len(models), excerpt.List(models))
	default:
		failure.Message = fmt.Sprintf("none of the files is a GGUF model (%s); convert the model, or use the format huggingface", excerpt.List(others))
	}
	return "", failure
}

func startsWith(path, magic string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, len(magic))
	_, _ = file.ReadAt(head, 0) // a shorter file does not match
	return string(head) == magic
}
