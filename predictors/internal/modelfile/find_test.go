package modelfile

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	xgbJSON   = `{"learner":{"attributes":{},`
	xgbUBJSON = "{L\x00\x00\x00\x00\x00\x00\x00\x07learner{L"
	xgbConfig = `{"learner":{"generic_param":{`
	ownClass  = "class M:\r\n  def load(self): ...\r\n  def predict(self, x): ..."
	lgbText   = "\ufefftree\r\nversion=v4\r\n"
)

func TestFind(t *testing.T) {
	type files = map[string]string
	for _, test := range []struct {
		files        files
		format, want string
	}{
		{files{"x.bin": xgbUBJSON, "README": "hello"}, "", "x.bin is xgboost"},
		{files{"model.json": xgbJSON, "config.json": xgbConfig}, XGBoost, "model.json is xgboost"},
		{files{"v1/model.bst": lgbText, ".ipynb_checkpoints/model.bst": lgbText}, "", "v1/model.bst is lightgbm"},
		{files{"a": xgbJSON, "b": lgbText}, LightGBM, "b is lightgbm"},
		{files{"a": xgbJSON, "b": lgbText}, "", "holds 2 models (a, b)"},
		{files{"a": lgbText}, XGBoost, "a looks like a LightGBM model in text (set the format to lightgbm)"},
		{files{"a": "binf\x00\x00"}, XGBoost, "a is xgboost"},
		{files{"a": "\x00\x00\x00\x3f\x06\x00\x00\x00\x00\x00\x00\x00gbtree"}, XGBoost, "a is xgboost"},
		{files{"a": "\x80\x04\x95" + xgbUBJSON}, XGBoost, "pickle"},
		{files{"a": "\n<!DOCTYPE html>"}, "", "web page"},
		{files{"a": `[ { "nodeid": 0`}, "", "dump_model"},
		{files{"a": ""}, "", "an empty file"},
		{files{"MLmodel": "flavors:", "model.pkl": "\x80\x05", "data/model.xgb": xgbJSON}, "", "MLmodel is mlflow"},
		{files{"MLmodel": "flavors:", "model.pkl": "\x80\x05"}, Sklearn, "model.pkl is sklearn"},
		{files{"a/MLmodel": "flavors:", "b/MLmodel": "flavors:"}, "", "holds 2 models"},
		{files{"model.py": ownClass, "a.pkl": "\x80\x05", "b.pkl": "\x80\x05"}, "sklearn python", "model.py is python"},
		{files{"model.py": "class Net: pass", "a.pkl": "\x80\x05"}, "sklearn python", "a.pkl is sklearn"},
		{files{"model.py": "class Net: pass"}, Python, "a class with load and predict"},
		{files{"config.json": `{"model_type": "bert"}`, "onnx/model.onnx": "\x08\x07\x12"}, "", "config.json is huggingface"},
		{files{"config.json": `{"model_type": "bert"}`, "onnx/model.onnx": "\x08\x07\x12"}, ONNX, "onnx/model.onnx is onnx"},
		{files{"1/saved_model.pb": "\x08\x01"}, ONNX, "set the format to tensorflow"},
		{files{}, "", ErrEmpty.Error()},
	} {
		dir, folder := t.TempDir(), fstest.MapFS{}
		for name, content := range test.files {
			folder[name] = &fstest.MapFile{Data: []byte(content)}
		}
		if err := os.CopyFS(dir, folder); err != nil {
			t.Fatal(err)
		}
		file, err := Find(dir, strings.Fields(test.format)...)
		got := file.Name + " is " + file.Format
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%q as %q: got %q, want %q", test.files, test.format, got, test.want)
		}
	}
}
