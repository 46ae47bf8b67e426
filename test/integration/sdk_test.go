package integration

import (
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

var _ = DescribeTable("The Python SDK passes its tests", func(env string) {
	pytest := exec.Command(toolbox.Program(GinkgoT(), env, "python"), "-B", "-m", "pytest", "-q", "--tb=short", "tests/api")
	pytest.Dir = filepath.Join(toolbox.Root(GinkgoT()), "python")
	pytest.Env = append(pytest.Environ(), "SALVER_TEST_KUBECONFIG="+full.kubeconfig, "SALVER_TEST_NAMESPACE="+ns.Name)
	output, err := pytest.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
},
	Entry("on today's libraries", "python"),
	Entry("on the oldest Python and libraries that it allows", "oldest"),
)
