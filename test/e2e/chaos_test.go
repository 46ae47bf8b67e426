package e2e

import (
	"math/rand/v2"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

var (
	chaos = Label("chaos")
	// slow keeps a spec out of CI, and a scenario out of make chaos QUICK=1.
	slow = Label("slow")
)

// dice gives each mode of a scenario its own numbers, the same for the same --seed.
func dice(mode string) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), uint64(len(mode))))
}

// serveAUnderLoad is how most scenarios begin.
func serveAUnderLoad(mode string, fields ...string) *load {
	GinkgoHelper()
	ns.Serve(mode, append(fields, modelA.spec())...)
	ns.AwaitMode(mode)
	expectOnly(address(), modelA)
	return steadyLoad()
}

func restarts() (n int32) {
	for _, pod := range pods() {
		for _, container := range pod.Status.ContainerStatuses {
			n += container.RestartCount
		}
	}
	return n
}

// expectNoOrphans waits until nothing is left of other modes and of templates that do not serve.
func expectNoOrphans(mode string) {
	GinkgoHelper()
	var templates []string
	for _, target := range ns.Status().Components[v1beta1.Predictor].Traffic {
		templates = append(templates, target.Template)
	}
	Eventually(pods, 3*time.Minute).Should(HaveEach(WithTransform(func(pod corev1.Pod) map[string]string { return pod.Labels },
		And(HaveKeyWithValue(v1beta1.ModeLabel, mode), HaveKeyWithValue(v1beta1.TemplateLabel, BeElementOf(templates))))))
	// The address's own Ingress stays after a switch away from Knative, for the connections that are open.
	Eventually(func() []string {
		return slices.DeleteFunc(names(children, "-l", v1beta1.ModeLabel+","+v1beta1.ModeLabel+"!="+mode),
			func(name string) bool { return name == "ingress.networking.internal.knative.dev/m" })
	}).Should(BeEmpty())
	Eventually(count).WithArguments("ksvc,route").Should(Equal(map[string]int{"knative": 3}[mode]))
	Eventually(count).WithArguments("deploy").Should(Equal(len(templates)))
}
