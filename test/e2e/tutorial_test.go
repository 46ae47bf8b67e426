package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

var _ = It("The tutorial works as it is written", func(ctx SpecContext) {
	page, err := os.ReadFile(filepath.Join(toolbox.Root(GinkgoT()), "docs", "tutorial.md"))
	Expect(err).NotTo(HaveOccurred())
	_, steps, _ := strings.Cut(string(page), "## Train")
	script := `cd "$HOME"` + "\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(steps, -1) {
		script += block[1]
	}
	out := asUser(ctx, "bash", "-euo", "pipefail", "-c", script)
	GinkgoWriter.Println(out)

	trained := regexp.MustCompile(`v1 \[(0\.\d{4}).*\nv2 \[(0\.\d{4})`).FindStringSubmatch(out)
	Expect(trained).To(HaveLen(3))
	inOrder := []string{"is ready at", trained[1], "80% prev, 20% latest", trained[2], "baseline", "revision 1", "is ready at", "ModelNotFound", trained[1], "deleted"}
	Expect(out).To(MatchRegexp("(?si)" + strings.Join(inOrder, ".*")))
}, SpecTimeout(6*time.Minute))
