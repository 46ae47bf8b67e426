package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

// find returns the first group of each match in the files that the patterns name.
func find(expression string, patterns ...string) (found []string) {
	GinkgoHelper()
	for _, pattern := range patterns {
		files, _ := filepath.Glob(filepath.Join(toolbox.Root(GinkgoT()), pattern))
		for _, file := range files {
			text, err := os.ReadFile(file)
			Expect(err).NotTo(HaveOccurred())
			for _, match := range regexp.MustCompile(expression).FindAllStringSubmatch(string(text), -1) {
				found = append(found, match[1])
			}
		}
	}
	Expect(found).NotTo(BeEmpty())
	return found
}

var _ = Describe("The docs", func() {
	It("have only YAML that the cluster takes", func() {
		for _, document := range find("(?s)```yaml\n(.*?)```", "README.md", "docs/*/*.md") {
			Expect(ns.TryApply(document)).To(Succeed(), document)
			Expect(execute(document, "validate", "-f", "-")).To(ContainSubstring("0 invalid"))
		}
	})

	It("and the runtimes list the library versions that are pinned", func() {
		listed := find(`([\w-]+=[\d.]+)`, "config/runtimes/*.yaml")
		for runtime, env := range map[string]string{"python": "runtime", "torch": "torch", "tensorflow": "tensorflow", "gguf": "gguf"} {
			own := find(`([\w.-]+=[\d.]+)`, "config/runtimes/"+runtime+".yaml")
			for _, pin := range find(`(?m)^([\w.-]+==?[\d.]+)`, "hack/envs/"+env+".*txt") {
				Expect(own).To(ContainElement(strings.Replace(pin, "==", "=", 1)))
			}
		}
		Expect(listed).To(ContainElement("onnxruntime=" + find(`onnxruntime-cpp=([\d.]+)`, "hack/envs/onnx.txt")[0]))
	})

	It("explain every reason", func() {
		reasons := find(`(?m)Reason\w* += "(\w+)"`, "apis/serving/v1beta1/reasons.go", "pkg/contract/failure.go")
		Expect(reasons).To(HaveEach(BeElementOf(find("`(\\w+)`", "docs/reference/status.md"))))
	})
})
