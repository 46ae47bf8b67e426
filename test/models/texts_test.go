package models

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

// The environment "runtime" is the Python image's, so these show that the image has all that they need.

func TestTextModelsOnONNX(t *testing.T) { runCases(t, "texts.py", "python", "runtime") }

// asMiniLM has the settings that Xenova's copy lacks.
var asMiniLM = []string{"--format=huggingface", "--normalize", "--max-length=256"}

func (s *server) runOpenAI(task, name string) {
	s.run("python", filepath.Join(toolbox.Root(s), "test", "clients", "with_openai.py"), task, s.url, name)
}

func TestOpenAIsClientGetsSentenceTransformersEmbeddings(t *testing.T) {
	t.Parallel()
	s, err := serve(t, "runtime", "hf://Xenova/all-MiniLM-L6-v2", asMiniLM...)
	s.Expect(err).NotTo(HaveOccurred())
	s.runOpenAI("embed", "m")

	response, err := http.Get(s.url + "/metrics")
	s.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = response.Body.Close() }()
	s.Expect(io.ReadAll(response.Body)).To(MatchRegexp(`salver_truncated_texts_total\S+ 11\n`))
}

func TestOpenAIsRoutesFindOneOfManyModels(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	NewWithT(t).Expect(os.CopyFS(filepath.Join(dir, "search"), os.DirFS(toolbox.HubModel(t, "Xenova/all-MiniLM-L6-v2")))).To(Succeed())
	s, err := serve(t, "runtime", dir, append([]string{"--multi-model", "--model-memory=2GiB"}, asMiniLM...)...)
	s.Expect(err).NotTo(HaveOccurred())
	s.runOpenAI("embed", "search")
	s.expect("/v1/embeddings", `{"input": "a"}`, 400, "must name a model")
}

func TestTheCommasOfATextReserveNoMemory(t *testing.T) {
	s, err := serve(t, "runtime", toolbox.HubModel(t, "Xenova/all-MiniLM-L6-v2"), "--memory-limit=8GiB")
	s.Expect(err).NotTo(HaveOccurred())
	s.expect("/v1/embeddings", `{"input": "`+strings.Repeat(",", 1_000_000)+`"}`, 200, `"total_tokens":512`)
}
