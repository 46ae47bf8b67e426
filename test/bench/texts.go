package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// The peers for embeddings. Infinity runs with each of its engines for a CPU.
const (
	kserveText    = "KServe, sentence-transformers"
	infinityTorch = "Infinity, PyTorch"
	infinityONNX  = "Infinity, ONNX"
	openAIJSON    = "OpenAI JSON"
)

// benchTexts measures the model that peers/sentences.py wrote.
func benchTexts() []*result {
	m := readModel("all-MiniLM-L6-v2")
	return withServers(m, []string{salver, kserveText, infinityTorch, infinityONNX}, func(servers []*server) []*result {
		for _, s := range servers {
			checkOneCore(s)
		}
		return []*result{benchWork(servers, work{"1 sentence, 16 connections", 1, manyConnections, openAIJSON, 1.5}, func() {})}
	})
}

// checkOneCore is needed because a library can move its own threads, whatever taskset has said.
func checkOneCore(s *server) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", s.cmd.Process.Pid))) {
		if status, err := os.ReadFile(file); err == nil && !bytes.Contains(status, []byte("Cpus_allowed_list:\t0\n")) {
			panic(s.name + " has a thread on another core")
		}
	}
}

func (s *server) runTextPeer(port string) {
	if s.name == kserveText {
		s.forms = []string{v1JSON}
		s.cmd = onServerCore(filepath.Join(*kserve, "bin/python"), "-B", "test/bench/peers/with_kserve.py", "text", s.model.path(), port, freePort())
		return
	}
	engine := map[string]string{infinityTorch: "torch", infinityONNX: "optimum"}[s.name]
	s.forms = []string{openAIJSON}
	s.cmd = onServerCore(filepath.Join(*infinity, "bin/python"), "-B", must(filepath.Abs("test/bench/peers/with_infinity.py")), "v2",
		"--model-id", s.model.path(), "--served-model-name", s.model.served,
		"--engine", engine, "--pooling-method", "mean", "--device", "cpu", "--dtype", "float32", "--no-model-warmup",
		"--host", "127.0.0.1", "--port", port, "--url-prefix", "/v1", "--log-level", "warning")
	s.cmd.Dir = *outDir
	s.cmd.Env = slices.Concat(s.cmd.Env, []string{"INFINITY_ANONYMOUS_USAGE_STATS=0", "DO_NOT_TRACK=1", "HF_HUB_OFFLINE=1"})
}

// encodeText asks for base64, as OpenAI's client does.
func encodeText(form string, m *model, text string) []byte {
	path, body := "/v1/embeddings", object{"model": m.served, "input": text, "encoding_format": "base64"}
	if form == v1JSON {
		path, body = "/v1/models/"+m.served+":predict", object{"instances": []string{text}}
	}
	return post(path, "Content-Type: application/json", must(json.Marshal(body)))
}

func decodeEmbedding(body []byte) ([]float64, error) {
	var answer struct{ Data [1]struct{ Embedding string } }
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, err
	}
	raw, err := base64.StdEncoding.DecodeString(answer.Data[0].Embedding)
	if err != nil {
		return nil, err
	}
	return singlesOf(raw)
}
