package storage

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
)

// A repository often holds the same weights many times: for several frameworks, and quantized in several ways.

var (
	// otherWeights matches what neither transformers nor Salver's ONNX path reads.
	otherWeights = regexp.MustCompile(`^(openvino|coreml|original)/|\.(h5|msgpack|ot|tflite|gguf)$`)
	torchWeights = regexp.MustCompile(`^pytorch_model|\.safetensors(\.index\.json)?$`)
	onnxWeights  = regexp.MustCompile(`^onnx/|\.onnx([._]data(_\d+)?)?$`)
	// ggufPart matches the ending of each file of a model that has been split.
	ggufPart = regexp.MustCompile(`-\d{5}-of-\d{5}\.gguf$`)
)

// ONNXFileOf returns which of a Hugging Face folder's files can run without PyTorch, or "" if none can. The SDK has the same rule.
func ONNXFileOf(names []string) string {
	needsTorch := func(name string) bool { return name == "generation_config.json" || strings.Contains(name, "_Dense/") }
	if !slices.Contains(names, "tokenizer.json") || slices.ContainsFunc(names, needsTorch) {
		return ""
	}
	for _, whole := range []string{"model.onnx", "onnx/model.onnx"} {
		if slices.Contains(names, whole) {
			return whole
		}
	}
	files := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return path.Ext(name) != ".onnx" || path.Dir(name) != "." && path.Dir(name) != "onnx"
	})
	if len(files) == 1 {
		return files[0]
	}
	return ""
}

// keepUsedWeights removes the files that a model of the format will not read.
func keepUsedWeights(files map[string]hubFile, o Options) error {
	remove := func(unused func(name string) bool) {
		maps.DeleteFunc(files, func(name string, _ hubFile) bool { return unused(name) })
	}
	names := slices.Sorted(maps.Keys(files))
	has := func(name string) bool { return slices.Contains(names, name) }
	switch o.Format {
	case "gguf":
		remove(func(name string) bool { return !IsGGUFModel(name) })
		if models := GGUFModels(slices.Collect(maps.Keys(files))); len(models) > 1 {
			return failure(contract.InvalidConfiguration, "there are %d GGUF models (%s); add the name of one to the URI", len(models), excerpt.List(models))
		} else if len(models) == 0 && len(names) > 0 {
			return failure(contract.ModelNotFound, "there is no .gguf file; name a repository that has one, or use the format huggingface")
		}
	case "huggingface":
		// The repository's own code may read any weights, and its requirements may bring PyTorch.
		onnx, ownCode := ONNXFileOf(names), has("model.py") || has("requirements.txt")
		switch {
		case onnx != "" && !ownCode && o.Python != nil && (!slices.ContainsFunc(names, torchWeights.MatchString) || o.Python.LacksTorch()):
			remove(func(name string) bool {
				return otherWeights.MatchString(name) || torchWeights.MatchString(name) || onnxWeights.MatchString(name) && !strings.HasPrefix(name, onnx)
			})
		case has("model.safetensors") || has("model.safetensors.index.json"):
			remove(func(name string) bool {
				return otherWeights.MatchString(name) || onnxWeights.MatchString(name) || strings.HasPrefix(name, "pytorch_model")
			})
		}
	}
	return nil
}

// IsGGUFModel leaves out the projectors that come with a model that reads images.
func IsGGUFModel(name string) bool {
	return strings.EqualFold(path.Ext(name), ".gguf") && !strings.Contains(path.Base(name), "mmproj")
}

// GGUFModels returns one file for each model: the first, of one that has been split.
func GGUFModels(files []string) []string {
	return slices.CompactFunc(slices.Sorted(slices.Values(files)), isSameGGUF)
}

func isSameGGUF(a, b string) bool {
	return ggufPart.MatchString(a) && ggufPart.ReplaceAllString(a, "") == ggufPart.ReplaceAllString(b, "")
}
