package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// stopOnNode kills a program that hack/node/init.sh supervises, and holds it down until resume is called.
func stopOnNode(name string) (resume func()) {
	GinkgoHelper()
	path := filepath.Join(filepath.Dir(os.Getenv("KUBECONFIG")), name)
	Expect(os.WriteFile(path+".held", nil, 0o600)).To(Succeed())
	resume = func() { Expect(os.RemoveAll(path + ".held")).To(Succeed()) }
	DeferCleanup(resume)
	text, err := os.ReadFile(path + ".pid")
	Expect(err).NotTo(HaveOccurred())
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	Expect(err).NotTo(HaveOccurred())
	Expect(syscall.Kill(pid, syscall.SIGKILL)).To(Succeed())
	return resume
}

// stopKnative takes one of its Deployments away until resume is called.
func stopKnative(name string) (resume func()) {
	GinkgoHelper()
	resume = scaleForSpec("knative-serving", name, 0)
	run("kubectl", "-n", "knative-serving", "delete", "pod", "-l", "app="+name, "--grace-period=1")
	return resume
}

var _ = Describe("The API server and etcd are down for 30 s", chaos, slow, Serial, func() {
	inEachMode("and an update follows", func(mode string) {
		// The kubelet's wait before a restart doubles with each exit of a pod's container, earlier scenarios' included.
		run("kubectl", "-n", "salver-system", "rollout", "restart", "deployment/salver-manager")
		run("kubectl", "-n", "salver-system", "rollout", "status", "deployment/salver-manager", "--timeout=2m")
		traffic := serveAUnderLoad(mode)
		// Where Kubernetes' controllers have a lease, they end with it. Here they would run on, and take the node for dead.
		resumeAPI, resumeEtcd, resumeControllers := stopOnNode("kube-apiserver"), stopOnNode("etcd"), stopOnNode("kube-controller-manager")
		Consistently(ns.Read, "30s", "2s").WithArguments("m", &v1beta1.InferenceService{}).ShouldNot(Succeed())
		resumeEtcd()
		resumeAPI()
		Eventually(func() error { _, err := try("kubectl", "get", "--raw", "/readyz"); return err }).Should(Succeed())
		resumeControllers()
		// kube-proxy, like any client, may pause a minute before it watches again, find its place expired, and pause
		// another before it lists. Until then no rollout is safe.
		watching := time.After(130 * time.Second)

		timed("from the API server's return, an edit was acted on", func() {
			ns.Serve(mode, modelA.spec(), "maxReplicas: 1")
			ns.Await(v1beta1.ReasonAvailable)
		})
		<-watching
		ns.Serve(mode, modelB.spec())
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelB)
		Expect(ns.History()).To(Equal([]string{modelA.uri(), modelB.uri()}))
		expectNoOrphans(mode)
		traffic.expectNoneLost(modelA, modelB)
	})
})

var _ = Describe("Knative's", chaos, Serial, func() {
	for _, part := range []struct{ name, reason, words string }{
		{"webhook", v1beta1.ReasonApplyFailed, "webhook.serving.knative.dev"},
		{"controller", v1beta1.ReasonProgressing, "Knative's controller"},
	} {
		It(part.name+" is down during an update, in knative mode", func() {
			during := serveAUnderLoad("knative")
			resume := stopKnative(part.name)
			ns.Serve("knative", modelB.spec())
			timed("named", func() { ns.Await(part.reason, part.words) })
			Expect(ns.IsServing()).To(BeTrue())
			after := steadyLoad()
			during.expectNoneLost(modelA)

			resume()
			timed("from its return, updated", func() { ns.Await(v1beta1.ReasonAvailable) })
			expectOnly(address(), modelB)
			after.expectNoneLost(modelA, modelB)
		})

		It(part.name+" is down during an update in raw mode, and a switch away from it", slow, func() {
			traffic := serveAUnderLoad("raw")
			resume := stopKnative(part.name)
			ns.Serve("raw", modelB.spec())
			ns.Await(v1beta1.ReasonAvailable)
			expectOnly(address(), modelB)

			ns.Serve("knative", modelB.spec())
			Expect(ns.Await(strings.Replace(part.reason, v1beta1.ReasonProgressing, v1beta1.ReasonSwitchingMode, 1), part.words).Mode).To(Equal("raw"))
			traffic.expectNoneLost(modelA, modelB)
			resume()
			ns.AwaitMode("knative")
			expectOnly(address(), modelB)
		})
	}
})
