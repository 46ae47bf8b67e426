package integration

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/standin"
)

// serveWithPlaceholder also makes the Service that Knative would make for the address.
func serveWithPlaceholder() {
	GinkgoHelper()
	serveReady("knative", model("a"))
	route := &servingv1.Route{}
	Expect(ns.Read("m", route)).To(Succeed())
	ns.ApplyYAML(fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: m, labels: {%s: m, %s: knative},
		ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: m, uid: %s, controller: true}]},
		spec: {type: ExternalName, externalName: ingress.example.test}}`, v1beta1.ServiceLabel, v1beta1.ModeLabel, route.UID))
}

// expectWriteBefore checks that the manager wrote one kind of address before it deleted the other.
func expectWriteBefore(resource, deleted string) {
	GinkgoHelper()
	writes := full.writesTo(ns.Name)
	index := func(method, resource string) int {
		return slices.IndexFunc(writes, func(write string) bool {
			return strings.HasPrefix(write, method) && strings.HasSuffix(write, "/"+resource+"/m")
		})
	}
	Expect(index(http.MethodPatch, resource)).To(And(BeNumerically(">=", 0), BeNumerically("<", index(http.MethodDelete, deleted))), "%q", writes)
}

var _ = Describe("A switch of mode", func() {
	It("keeps the old mode's address until the new mode's pods are ready, through a restart", func() {
		serveReady("raw", model("a"))
		ns.Serve("knative", model("slow"))
		Expect(ns.Await(v1beta1.ReasonSwitchingMode).Mode).To(Equal("raw"))
		full.restartManager()
		Consistently(ns.Read).WithArguments("m", &corev1.Service{}).Should(Succeed())
		Expect(ns.Read("m", &servingv1.Route{})).NotTo(Succeed())

		world.set("slow", standin.Ready)
		ns.AwaitMode("knative")
		Expect(full.kubectl("-n", ns.Name, "get", "deployment,service", "-o", "name")).To(BeEmpty())
		expectWriteBefore("routes", "services")
	})

	It("makes raw mode's address before Knative's goes", func() {
		serveWithPlaceholder()
		ns.Serve("raw", model("a"))
		ns.AwaitMode("raw")
		expectWriteBefore("services", "routes")
	})

	DescribeTable("keeps the old address while the cluster refuses the new one", func(to, resource string, begin func()) {
		begin()
		before, now := &corev1.Service{}, &corev1.Service{}
		Expect(ns.Read("m", before)).To(Succeed())
		full.setFault(func(request *http.Request) *http.Response {
			if strings.Contains(request.URL.Path, "/"+resource) {
				return answer(http.StatusInternalServerError, metav1.StatusReasonInternalError, "failed calling webhook")
			}
			return nil
		})
		ns.Serve(to, model("a"))
		Expect(ns.Await(v1beta1.ReasonApplyFailed, "failed calling webhook").Mode).NotTo(Equal(to))
		Consistently(ns.IsServing).Should(BeTrue())
		Expect(ns.Read("m", now)).To(Succeed())
		Expect(now.UID).To(Equal(before.UID))
		Expect(full.writesTo(ns.Name)).NotTo(ContainElement(HavePrefix(http.MethodDelete)))

		full.setFault(nil)
		ns.AwaitMode(to)
	},
		Entry("of Knative", "knative", "routes", func() { serveReady("raw", model("a")) }),
		Entry("of raw mode", "raw", "services", serveWithPlaceholder),
	)

	It("runs a canary that starts with the switch to Knative", func() {
		serveReady("raw", model("a"))
		ns.Serve("knative", model("b"), "canaryTrafficPercent: 10")
		ns.Await(v1beta1.ReasonCanary)
		Expect(world.takeSplits()).To(HaveEach(BeElementOf("a=100", "a=90 b=10")))
	})
})
