package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/guides"
	"github.com/salver-dev/salver/test/toolbox"
)

var _ = Describe("A guide gives the output that it shows:", Label("guides"), func() {
	for _, name := range guides.OnCluster {
		It(name, func(ctx SpecContext) {
			guide, err := guides.Read(toolbox.Root(GinkgoT()), name)
			Expect(err).NotTo(HaveOccurred())
			output := asUser(ctx, "bash", "-euo", "pipefail", "-c", guide.Script)
			GinkgoWriter.Println(output)
			Expect(guide.Check(output)).To(Succeed())
		}, SpecTimeout(6*time.Minute))
	}
	for _, name := range []string{"many-models.md", "combine-models.md"} {
		It(name+", on a cluster", func(ctx SpecContext) {
			asUser(ctx, "bash", "-euo", "pipefail", "-c", must(guides.ClusterSection(toolbox.Root(GinkgoT()), name)))
		}, SpecTimeout(3*time.Minute))
	}
})
