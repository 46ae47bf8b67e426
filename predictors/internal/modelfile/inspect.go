package modelfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// textBytes is how much is read of a file that is known by its name.
const textBytes = 1 << 20

var (
	torchWeights = kind{"", "what torch.save writes, which lacks the model's code", "use torch.export.save or torch.jit.save, or add a model.py"}
	definesLoad  = regexp.MustCompile(`(?m)^\s+def load\(`)
)

func inspect(path, name string) (found, error) {
	file, err := os.Open(path)
	if err != nil {
		return found{}, err
	}
	defer func() { _ = file.Close() }()
	k, err := identifyFile(file)
	return found{path, name, k}, err
}

func identifyFile(file *os.File) (kind, error) {
	read := func(r io.Reader, limit int64) ([]byte, error) { return io.ReadAll(io.LimitReader(r, limit)) }
	switch filepath.Base(file.Name()) {
	case "MLmodel":
		return kind{MLflow, "an MLflow model", ""}, nil
	case "saved_model.pb":
		return kind{TensorFlow, "a TensorFlow SavedModel", ""}, nil
	case "model.py":
		text, err := read(file, textBytes)
		if definesLoad.Match(text) {
			return kind{Python, "a model class in Python", ""}, err
		}
		return kind{"", "Python code that is no model", "define a class with load and predict"}, err
	case "config.json":
		if text, err := read(io.NewSectionReader(file, 0, textBytes), textBytes); bytes.Contains(text, []byte(`"model_type"`)) {
			return kind{HuggingFace, "a Hugging Face model", ""}, err
		}
	}

	head, err := read(file, headBytes)
	switch k := identify(head); k {
	case zipArchive:
		return identifyZip(file.Name()), err
	case gzipArchive:
		// A head that is cut short still shows whether a pickle is inside.
		if inner, gzipErr := gzip.NewReader(bytes.NewReader(head)); gzipErr == nil {
			if start, _ := read(inner, headBytes); identify(start) == pickle {
				return pickle, err
			}
		}
		return k, err
	default:
		return k, err
	}
}

func identifyZip(name string) kind {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return kind{"", "a zip archive that is corrupt or cut short", "save or upload it again"}
	}
	defer func() { _ = archive.Close() }()
	k := zipArchive
	for _, entry := range archive.File {
		switch path.Base(entry.Name) {
		case "schema.json":
			return kind{Sklearn, "a skops file", ""}
		case "constants.pkl":
			return kind{PyTorch, "a TorchScript model", ""}
		case "archive_format", "serialized_exported_program.json":
			return kind{PyTorch, "a model from torch.export", ""}
		case "data.pkl":
			k = torchWeights
		case "model.weights.h5":
			k = kind{"", "a Keras archive", "save it with model.export"}
		}
	}
	return k
}
