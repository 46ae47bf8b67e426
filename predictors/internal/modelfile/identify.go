package modelfile

import (
	"bytes"
	"regexp"
	"slices"
)

// The formats that can be told by content.
const (
	XGBoost  = "xgboost"
	LightGBM = "lightgbm"
	ONNX     = "onnx"
	Sklearn  = "sklearn"
	PyTorch  = "pytorch"
	CatBoost = "catboost"
	// Salver is a Pipeline that has been exported.
	Salver = "salver"
	// Python is the user's own class, in a model.py.
	Python = "python"
	// These are folders.
	MLflow      = "mlflow"
	TensorFlow  = "tensorflow"
	HuggingFace = "huggingface"
)

// headBytes is how much of a file is looked at.
const headBytes = 4096

// kind is what a file looks like.
type kind struct {
	// format is empty unless the file can be loaded.
	format      string
	description string
	// advice says how to get a file that can.
	advice string
}

const (
	saveModel = "save the booster with save_model"
	unpack    = "tar, tar.gz and zip are unpacked only if storageUri names nothing else"
)

var (
	pickle      = kind{Sklearn, "a Python pickle or joblib file", ""}
	zipArchive  = kind{"", "a zip archive", unpack}
	gzipArchive = kind{"", "a gzip file", "decompress it with gunzip; " + unpack}
)

func starts(prefixes ...string) func([]byte) bool {
	return func(head []byte) bool {
		for _, prefix := range prefixes {
			if bytes.HasPrefix(head, []byte(prefix)) {
				return true
			}
		}
		return false
	}
}

func matches(pattern string) func([]byte) bool { return regexp.MustCompile(pattern).Match }

// holding is matches for a head that has one of some words, which are far quicker to look for.
func holding(pattern string, words ...string) func([]byte) bool {
	match := matches(pattern)
	return func(head []byte) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(head, []byte(word)) }) && match(head)
	}
}

// signatures is in order: the first that matches decides.
var signatures = []struct {
	matches func(head []byte) bool
	kind
}{
	{func(head []byte) bool { return len(head) == 0 }, kind{"", "an empty file", "save or upload it again"}},
	{starts("\x89SALVER\n"), kind{Salver, "a model that Salver has exported", ""}},
	{starts("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46"), torchWeights},
	{starts("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"), pickle},
	{holding(`^\s*\{`, "generic_param", "learner_train_param"), kind{"", "XGBoost's configuration or memory snapshot", saveModel}},
	{holding(`(?s)^\s*\{.*"learner"\s*:\s*\{\s*"(attributes|feature_names|feature_types|gradient_booster|learner_model_param|objective)"`, `"learner"`),
		kind{XGBoost, "an XGBoost model in JSON", ""}},
	{holding(`^\{[iUIlL]`, "learner{"), kind{XGBoost, "an XGBoost model in UBJSON", ""}},
	{matches(`^tree *[\r\n]+version=`), kind{LightGBM, "a LightGBM model in text", ""}},
	{matches(`^bs64\t|^CONFIG-offset:`), kind{"", "XGBoost's base64 format or memory snapshot", saveModel}},
	{holding(`^binf|\x00{7}(gbtree|gblinear|dart)`, "binf", "gbtree", "gblinear", "dart"), kind{XGBoost, "an XGBoost model in the legacy binary format", ""}},
	{matches(`^\s*\[\s*\{\s*"nodeid"|^booster\[0\]`), kind{"", "the output of XGBoost's dump_model, which lacks parts of the model", saveModel}},
	{matches(`^\s*\{\s*"name"\s*:\s*"tree"`), kind{"", "the output of LightGBM's dump_model", saveModel}},
	{starts("PK\x03\x04"), zipArchive},
	{starts("\x1f\x8b"), gzipArchive},
	{func(head []byte) bool { return len(head) > 257 && starts("ustar")(head[257:]) }, kind{"", "a tar archive", unpack}},
	{starts("\x78\x01", "\x78\x9c", "\x78\xda", "\x78\x5e", "BZh", "\xfd7zXZ", "\x5d\x00\x00", "\x04\x22\x4d\x18"), kind{Sklearn, "a compressed joblib file", ""}},
	{starts("\x89HDF"), kind{"", "an HDF5 file, such as a Keras model", "save it with model.export"}},
	{starts("GGUF"), kind{"", "a GGUF model", "give the service the format gguf; outside a cluster, run llama-server"}},
	{starts("CBM1"), kind{CatBoost, "a CatBoost model", ""}},
	{matches(`^\s*\{\s*"(ctr_data|features_info|oblivious_trees)"\s*:`), kind{CatBoost, "a CatBoost model in JSON", ""}},
	{matches(`^\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a]`), kind{ONNX, "an ONNX model", ""}},
	{starts("version https://git-lfs"), kind{"", "a Git LFS pointer", "fetch the real file with git lfs pull"}},
	{starts("\xff\xfe", "\xfe\xff"), kind{"", "text in UTF-16", "store the file as the library wrote it, in UTF-8"}},
	{matches(`^\s*<`), kind{"", "a web page or XML", "use the address of the raw file"}},
	{matches(`^\s*[\[{]`), kind{"", "JSON that is not a saved model", saveModel}},
}

// BoosterIn returns XGBoost or LightGBM for the content of such a file, and otherwise "".
func BoosterIn(content []byte) string {
	if format := identify(content[:min(len(content), headBytes)]).format; format == XGBoost || format == LightGBM {
		return format
	}
	return ""
}

func identify(head []byte) kind {
	head = bytes.TrimPrefix(head, []byte("\ufeff"))
	for _, signature := range signatures {
		if signature.matches(head) {
			return signature.kind
		}
	}
	return kind{"", "no known model format", ""}
}
