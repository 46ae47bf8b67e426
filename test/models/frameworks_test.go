//go:build frameworks

package models

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

func TestFrameworksPyTorchAndHuggingFace(t *testing.T) { runCases(t, "networks.py", "torch", "torch") }

func TestFrameworksTensorFlow(t *testing.T) {
	runCases(t, "savedmodels.py", "tensorflow", "tensorflow")
}

func TestFrameworksTheStoredAnswersAreSentenceTransformers(t *testing.T) {
	g := NewWithT(t)
	var stored, live any
	text, err := os.ReadFile("../clients/texts.json")
	g.Expect(json.Unmarshal(text, &stored), err).To(Succeed())
	text, err = exec.Command(toolbox.Program(t, "torch", "python"), "-B", "../clients/texts.py").Output()
	g.Expect(json.Unmarshal(text, &live), err).To(Succeed())
	g.Expect(cmp.Diff(stored, live, cmpopts.EquateApprox(0, 1e-4))).To(BeEmpty())
}

func TestFrameworksAnswerOpenAIsAndCoheresClients(t *testing.T) {
	for task, name := range map[string]string{"embed": "sentence-transformers/all-MiniLM-L6-v2", "rerank": "cross-encoder/ms-marco-MiniLM-L6-v2"} {
		s, err := serve(t, "torch", "hf://"+name, "--format=huggingface")
		s.Expect(err).NotTo(HaveOccurred())
		s.runOpenAI(task, "m")
	}
}
