package storage

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/contract"
)

// The real hub is asked in test/models. This one has what that cannot be made to show.
func TestHuggingFace(t *testing.T) {
	const emptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
	entry := func(name, oid string, size int) string {
		return fmt.Sprintf(`{"type": "file", "path": %q, "oid": %q, "size": %d}`, name, oid, size)
	}
	t.Setenv("HF_ENDPOINT", listen(t, func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.EscapedPath(); {
		case r.Header.Get("Authorization") != "Bearer "+secret:
			w.WriteHeader(http.StatusUnauthorized)
		case path == "/api/models/me/m/revision/refs%2Fpr%2F1":
			_, _ = io.WriteString(w, `{"sha": "abc"}`)
		case path == "/api/models/me/m/tree/abc" && !r.URL.Query().Has("cursor"):
			w.Header().Set("Link", `<https://hub.test/x?recursive=true&cursor=2>; rel="next"`)
			_, _ = fmt.Fprintf(w, `[{"type": "directory", "path": "a"}, %s, %s]`, entry("a/model.safetensors", emptyBlob, 0), entry("a/tf_model.h5", emptyBlob, 0))
		case path == "/api/models/me/m/tree/abc":
			_, _ = fmt.Fprintf(w, `[%s, %s]`, entry("a/x y", "", 1), entry("a-damaged", emptyBlob, 1))
		case strings.HasPrefix(path, "/me/m/resolve/abc/"):
			_, _ = io.WriteString(w, "x")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Setenv("HF_TOKEN", "")
	expectFailure(t, "hf://me/m", patient, contract.AccessDenied, "HF_TOKEN")
	t.Setenv("HF_TOKEN", secret+"\n")
	expectFiles(t, "hf://me/m/a/:refs/pr/1", files{"model.safetensors": "", "tf_model.h5": "", "x y": "x"})
	expectFailure(t, "hf://me/m:refs/pr/1", patient, contract.DownloadFailed, "a-damaged was not loaded")
	expectFailure(t, "hf://me/m/b:refs/pr/1", patient, contract.ModelNotFound, "no file or folder")
	expectFailure(t, "hf://me/m:v9", patient, contract.ModelNotFound, "revision")
	expectFailure(t, "hf://m", patient, contract.InvalidConfiguration, "hf://OWNER/MODEL")
}

type lacksTorch bool

func (l lacksTorch) LacksTorch() bool { return bool(l) }

func TestOnlyTheWeightsThatAreUsedAreDownloaded(t *testing.T) {
	const (
		onnx  = "onnx/model.onnx onnx/model.onnx_data onnx/model_q8.onnx onnx/model_q8.onnx_data tokenizer.json"
		both  = "model.safetensors pytorch_model.bin tf_model.h5 openvino/m.bin 1_Pooling/config.json " + onnx
		parts = "q4-00001-of-00002.gguf q4-00002-of-00002.gguf"
	)
	yes, no := lacksTorch(true), lacksTorch(false)
	for name, c := range map[string]struct {
		path, stored string
		options      Options
		want         string
	}{
		"no PyTorch":           {"", both, Options{Format: "huggingface", Python: yes}, "1_Pooling/config.json onnx/model.onnx onnx/model.onnx_data tokenizer.json"},
		"PyTorch":              {"", both, Options{Format: "huggingface", Python: no}, "1_Pooling/config.json model.safetensors tokenizer.json"},
		"another server":       {"", both, Options{Format: "huggingface"}, "1_Pooling/config.json model.safetensors tokenizer.json"},
		"requirements":         {"", both + " requirements.txt", Options{Format: "huggingface", Python: yes}, "1_Pooling/config.json model.safetensors requirements.txt tokenizer.json"},
		"only ONNX":            {"", onnx, Options{Format: "huggingface", Python: no}, "onnx/model.onnx onnx/model.onnx_data tokenizer.json"},
		"one GGUF model":       {"", parts + " mmproj.gguf model.safetensors", Options{Format: "gguf"}, parts},
		"a part of one":        {"q4-00001-of-00002.gguf", parts + " q8.gguf", Options{Format: "gguf"}, parts},
		"several GGUF models":  {"", parts + " q8.gguf", Options{Format: "gguf"}, "2 GGUF models"},
		"no GGUF model at all": {"", both, Options{Format: "gguf"}, "no .gguf file"},
	} {
		var stored []hubFile
		for name := range strings.FieldsSeq(c.stored) {
			stored = append(stored, hubFile{Name: name})
		}
		picked := hubSource{path: c.path}.pick(stored)
		if err := keepUsedWeights(picked, c.options); err != nil {
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)), name)
		} else {
			NewWithT(t).Expect(strings.Join(slices.Sorted(maps.Keys(picked)), " ")).To(Equal(c.want), name)
		}
	}
}
