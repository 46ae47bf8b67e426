// Package integration tests the controller against a real API server. No pod runs here: package standin
// plays the controllers that would run them.
package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

var (
	modes = []string{"knative", "raw"}
	// full has all of Salver's manifests, and Knative's CRDs.
	full *cluster
	// ns and world belong to the running spec.
	ns    harness.Namespace
	world *simulation
)

func TestIntegration(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)
	SetDefaultConsistentlyDuration(time.Second)
	SetDefaultConsistentlyPollingInterval(20 * time.Millisecond)
	ctrl.SetLogger(GinkgoLogr)
	klog.SetLogger(GinkgoLogr)
	RunSpecs(t, "Integration")
}

var _ = BeforeSuite(func() {
	full = startCluster("default")
	full.installKnative()
	full.startManager()
	DeferCleanup(full.stopManager)
})

var _ = BeforeEach(func() { enter(full) })

// enter gives the spec a namespace on a cluster.
func enter(c *cluster) {
	namespace := harness.NewNamespace(c)
	ns, world = namespace, simulate(namespace)
	DeferCleanup(func(ctx SpecContext) {
		c.setFault(nil)
		Expect(namespace.DeleteAllOf(ctx, &v1beta1.InferenceService{})).To(Succeed())
	})
}

// model is the spec of a model whose outcome depends on its name; see simulation.outcome.
func model(name string) string { return fmt.Sprintf("xgboost: {storageUri: %q}", uri(name)) }
func uri(name string) string   { return "s3://models/" + name }

func uris(names ...string) (all []string) {
	for _, name := range names {
		all = append(all, uri(name))
	}
	return all
}

func inEachMode(text string, body func(mode string)) {
	GinkgoHelper()
	for _, mode := range modes {
		It(text+", in "+mode+" mode", func() { body(mode) })
	}
}

// serveReady applies the service and waits until it serves at 100%.
func serveReady(mode string, fields ...string) *v1beta1.InferenceServiceStatus {
	GinkgoHelper()
	ns.Serve(mode, fields...)
	return ns.Await(v1beta1.ReasonAvailable)
}

// serveCanary leaves a as the baseline, and b with 10%.
func serveCanary() {
	GinkgoHelper()
	serveReady("", model("a"))
	ns.Serve("", model("b"), "canaryTrafficPercent: 10")
	ns.Await(v1beta1.ReasonCanary)
}

func rollout(args ...string) (string, error) {
	if args[0] != "history" && !strings.Contains(strings.Join(args, " "), "--timeout") {
		args = append(args, "--timeout=30s")
	}
	return salver("rollout " + args[0] + " " + harness.Service + " " + strings.Join(args[1:], " "))
}
