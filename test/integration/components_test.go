package integration

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
	"github.com/salver-dev/salver/test/standin"
)

func script(component, name string, fields ...string) string {
	return fmt.Sprintf("%s: {python: {storageUri: %q}, %s}", component, uri(name), strings.Join(fields, ", "))
}

// front returns the component that the service's address leads to, or "".
func front(mode string) string {
	if mode == "raw" {
		service := &corev1.Service{}
		_ = ns.Read(harness.Service, service)
		return service.Spec.Selector[v1beta1.ComponentLabel]
	}
	route := &servingv1.Route{}
	if ns.Read(harness.Service, route) != nil {
		return ""
	}
	return strings.Split(route.Spec.Traffic[0].RevisionName, "-")[1]
}

func children(component string) (count int) {
	for _, list := range []client.ObjectList{&appsv1.DeploymentList{}, &corev1.ServiceList{}, &servingv1.ServiceList{}, &appsv1.ControllerRevisionList{}} {
		Expect(ns.List(context.Background(), list, client.MatchingLabels{v1beta1.ComponentLabel: component})).To(Succeed())
		count += meta.LenList(list)
	}
	return count
}

var _ = Describe("A transformer", func() {
	inEachMode("takes the address only when ready, and goes only after it has left", func(mode string) {
		url := serveReady(mode, model("a")).URL
		ns.ServeWith(mode, model("a"), script("transformer", "slow"), script("explainer", "e"))
		ns.Await(v1beta1.ReasonProgressing, "The transformer:")
		Consistently(front).WithArguments(mode).Should(Equal("predictor"))
		Expect(ns.IsServing()).To(BeTrue())

		world.set("slow", standin.Ready)
		status := ns.Await(v1beta1.ReasonAvailable)
		Expect([]string{front(mode), status.URL}).To(Equal([]string{"transformer", url}))
		Expect(status.Components["explainer"].URL).To(HavePrefix("http://m-explainer."))

		ns.Serve(mode, model("a"))
		Expect(ns.Await(v1beta1.ReasonAvailable).Components).To(HaveLen(1))
		Expect(front(mode)).To(Equal("predictor"))
		Expect(children("transformer")).To(BeNumerically(">", 0))
		Eventually(func() int { return children("transformer") + children("explainer") }).Should(BeZero())
	})

	inEachMode("is never bypassed in a first deployment", func(mode string) {
		ns.ServeWith(mode, model("a"), script("transformer", "slow"))
		Eventually(ns.History).Should(Equal(uris("a")))
		Consistently(front).WithArguments(mode).ShouldNot(Equal("predictor"))
		Expect(ns.IsServing()).To(BeFalse())
	})

	It("that cannot be resolved holds up neither the address nor the predictor", func() {
		serveReady("", model("a"))
		ns.ServeWith("", model("b"), "transformer: {python: {storageUri: x, runtime: absent}}")
		ns.Await(v1beta1.ReasonNoRuntime, "spec.transformer.python")
		Eventually(ns.History).Should(Equal(uris("a", "b")))
		Expect(front("")).To(Equal("predictor"))
	})

	It("added along with a switch of mode leaves the old mode serving until then", func() {
		serveReady("raw", model("a"))
		ns.ServeWith("knative", model("a"), script("transformer", "t"), script("explainer", "slow"))
		Eventually(func() string { return ns.Status().Components["transformer"].BaselineTemplate }).ShouldNot(BeEmpty())
		Consistently(front).WithArguments("raw").Should(Equal("predictor"))
		world.set("slow", standin.Ready)
		ns.AwaitMode("knative")
		Expect(front("knative")).To(Equal("transformer"))
	})
})

var _ = DescribeTable("A component has a canary of its own", func(component string) {
	serve := func(name string, fields ...string) {
		ns.ServeWith("", model("b")+", canaryTrafficPercent: 10", script(component, name, fields...))
	}
	split := func() (shares []int32) {
		for _, target := range ns.Status().Components[component].Traffic {
			shares = append(shares, target.Percent)
		}
		return shares
	}
	ns.ServeWith("", model("a"), script(component, "one"))
	baseline := ns.Await(v1beta1.ReasonAvailable).Components[component].BaselineTemplate
	serve("two", "canaryTrafficPercent: 30")
	Expect(ns.Await(v1beta1.ReasonCanary).TrafficSummary).To(Equal("90% prev, 10% latest; " + component + " 70% prev, 30% latest"))

	ns.WipeStatus()
	full.restartManager()
	Eventually(split).Should(Equal([]int32{70, 30}))

	serve("broken", "canaryTrafficPercent: 30")
	status := ns.Await("ModelNotFound", "The "+component+" fails")
	Expect(status.Components[component].BaselineTemplate).To(Equal(baseline))
	Eventually(ns.Status).Should(HaveField("TrafficSummary", "90% prev, 10% latest; "+component+" 100% prev"))
	Expect(ns.IsServing()).To(BeTrue())

	_, err := rollout("undo")
	Expect(err).To(MatchError(ContainSubstring("--component")))
	Expect(rollout("undo", "--component", component)).To(ContainSubstring("revision 1"))
	serve("three", "canaryTrafficPercent: 30")
	ns.Await(v1beta1.ReasonCanary)
	Expect(rollout("promote", "-c", component)).To(ContainSubstring("is ready"))
	Expect(rollout("history", "-c", component)).To(MatchRegexp(`(?s)models/one.*models/three +baseline`))
	Expect(ns.History()).To(Equal(uris("a")))
}, Entry(nil, "transformer"), Entry(nil, "explainer"))
