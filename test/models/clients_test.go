package models

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

func (s *server) run(program string, args ...string) {
	cmd := exec.Command(toolbox.Program(s, "clients", program), args...)
	cmd.Dir, cmd.Env = s.TempDir(), append(cmd.Environ(), "PYTHONDONTWRITEBYTECODE=1")
	output, err := cmd.CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), "%s %v:\n%s", program, args, output)
}

func TestOtherProjectsClientsWorkWithEveryEngine(t *testing.T) {
	t.Parallel()
	for _, file := range train(t, "clients.py", "python") {
		location := strings.TrimSuffix(file, ".json")
		t.Run(filepath.Base(location), func(t *testing.T) {
			t.Parallel()
			s, err := serve(t, "python", location, "--max-batch-size=8", "--max-batch-latency=0")
			s.Expect(err).NotTo(HaveOccurred())
			for _, script := range []string{"with_triton.py", "with_kserve.py"} {
				s.run("python", filepath.Join(toolbox.Root(t), "test", "clients", script), s.url, file)
			}
			if slices.Contains([]string{"xgboost", "pipeline", "onnx"}, filepath.Base(location)) {
				s.run("schemathesis", "run", s.url+"/openapi.json", "--seed=1", "--max-examples=30", "--phases=examples,coverage,fuzzing",
					"--checks=not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance")
			}
		})
	}
}
