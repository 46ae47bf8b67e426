package arch

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/salver-dev/salver/test/toolbox"
)

// Names and URIs are users' text, so the product has nothing that would read them as code.
func TestNothingRunsAShellOrATemplate(t *testing.T) {
	const pattern = `"(text|html)/template"|["' ,[](/usr)?(/bin/)?(ba|da|z)?sh["']?,|shell=True|os\.(system|popen)\(|jinja`
	found := func(paths ...string) string {
		cmd := exec.Command("grep", append([]string{"-rnE", "--include=*.go", "--include=*.py", "--include=*.yaml", pattern}, paths...)...)
		cmd.Dir = toolbox.Root(t)
		out, err := cmd.Output()
		if cmd.ProcessState.ExitCode() > 1 || cmd.ProcessState == nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	if found("test/e2e") == "" {
		t.Fatal("the pattern misses the shells that the end-to-end suite runs")
	}
	if lines := found("--exclude=*_test.go", "apis", "cmd", "config", "pkg", "predictors", "python/src"); lines != "" {
		t.Error(lines)
	}
}
