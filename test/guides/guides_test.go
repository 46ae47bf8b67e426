package guides

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

// The guides use one port, so they run one after the other.
func TestEachGuideIsShortAndGivesTheOutputThatItShows(t *testing.T) {
	root := toolbox.Root(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "guides", "*.md"))
	NewWithT(t).Expect(len(pages)).To(BeNumerically(">", len(OnCluster)))
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			g := NewWithT(t)
			text, err := os.ReadFile(page)
			words := regexp.MustCompile(`\S*\pL\S*`).FindAll(text, -1)
			g.Expect(len(words), err).To(BeNumerically("<", 600), "words, with those of the examples")
			guide, err := Read(root, filepath.Base(page))
			if g.Expect(err).NotTo(HaveOccurred()); slices.Contains(OnCluster, filepath.Base(page)) {
				return
			}
			path := []string{filepath.Join(root, "bin"), filepath.Dir(toolbox.Program(t, "python", "python")), os.Getenv("PATH")}
			cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", guide.Script)
			cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "PATH="+strings.Join(path, ":"), "PYTHONPATH="+filepath.Join(root, "python", "src"),
				"PYTHONDONTWRITEBYTECODE=1", "OMP_NUM_THREADS=1", "KUBECONFIG="+os.DevNull, "AWS_EC2_METADATA_DISABLED=true")
			output, err := cmd.CombinedOutput()
			g.Expect(err).NotTo(HaveOccurred(), "%s", output)
			g.Expect(guide.Check(string(output))).To(Succeed())
		})
	}
}
