package integration

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
	"github.com/salver-dev/salver/test/standin"
)

func replicas() int32 { return *ns.Deployment().Spec.Replicas }

// autoscale sets the count as a HorizontalPodAutoscaler does.
func autoscale(count int32) {
	GinkgoHelper()
	d := ns.Deployment()
	scale := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: count}}
	scale.Name, scale.Namespace = d.Name, d.Namespace
	Expect(full.SubResource("scale").Update(context.Background(), d, client.WithSubResourceBody(scale), client.FieldOwner("autoscaler"))).To(Succeed())
}

func autoscalers() []autoscalingv2.HorizontalPodAutoscaler {
	var list autoscalingv2.HorizontalPodAutoscalerList
	Expect(ns.List(context.Background(), &list)).To(Succeed())
	return list.Items
}

var _ = Describe("Raw mode", func() {
	It("has an autoscaler only while the bounds leave room, and never resets its count", func() {
		serveReady("raw", model("a"), "minReplicas: 3", "maxReplicas: 3", "scaleTarget: 50")
		ns.Await(v1beta1.ReasonAvailable, "scaleTarget have no effect")
		Expect(autoscalers()).To(BeEmpty())

		serveReady("raw", model("a"), "minReplicas: 2", "maxReplicas: 6", "scaleMetric: memory", "scaleTarget: 50")
		Expect(autoscalers()).To(ConsistOf(HaveField("Spec.Metrics", ConsistOf(HaveField("Resource.Name", corev1.ResourceMemory)))))
		Consistently(replicas).Should(BeEquivalentTo(3))

		autoscale(5)
		serveReady("raw", model("b"), "minReplicas: 2", "maxReplicas: 6")
		Consistently(replicas).Should(BeEquivalentTo(5))

		By("pinning, stopping and unpinning")
		for _, count := range []string{"4", "0"} {
			full.kubectl("-n", ns.Name, "scale", "isvc/m", "--replicas="+count)
			Eventually(full.kubectl).WithArguments("-n", ns.Name, "get", "isvc/m", "--subresource=scale", "-o", "jsonpath={.status.replicas}").Should(Equal(count))
			Expect(autoscalers()).To(BeEmpty())
		}
		ns.Merge("m", &v1beta1.InferenceService{}, "spec: {predictor: {replicas: null}}")
		ns.Await(v1beta1.ReasonAvailable)
		Consistently(replicas).Should(BeEquivalentTo(2))
		Expect(ns.History()).To(Equal(uris("a", "b")))
	})

	It("leaves the count to someone else's autoscaler, and says so", func() {
		serveReady("raw", model("a"), "minReplicas: 2")
		ns.ApplyYAML(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: theirs},
			spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: m-predictor}}}`)
		Eventually(func() bool { return ns.Status().IsTrue(v1beta1.ConditionExternallyScaled) }).Should(BeTrue())
		Expect(replicas()).To(BeEquivalentTo(2))
		autoscale(7)
		Consistently(replicas).Should(BeEquivalentTo(7))

		ns.Remove("theirs", &autoscalingv2.HorizontalPodAutoscaler{})
		Eventually(replicas).Should(BeEquivalentTo(2))
	})

	It("puts its own fields right, and keeps what others add", func() {
		serveReady("raw", model("a"))
		want := ns.Deployment().Spec
		full.kubectl("-n", ns.Name, "rollout", "restart", "deployment/m-predictor")
		want.Template.Annotations = ns.Deployment().Spec.Template.Annotations
		Expect(want.Template.Annotations).To(HaveLen(1))

		for _, edit := range [][]string{
			{"set", "image", "deployment/m-predictor", "server=dev.local/other:1"},
			{"set", "env", "deployment/m-predictor", "SALVER_STORAGE_URI=s3://elsewhere"},
			{"scale", "deployment/m-predictor", "--replicas=5"},
			{"patch", "deployment/m-predictor", "--type=json", "-p", `[{"op": "remove", "path": "/spec/template/spec/containers/0/livenessProbe"}]`},
			{"label", "deployment/m-predictor", v1beta1.ServiceLabel + "-"},
		} {
			full.kubectl(append([]string{"-n", ns.Name}, edit...)...)
			Eventually(ns.Deployment).Should(And(HaveField("Spec", want), HaveField("Labels", HaveKey(v1beta1.ServiceLabel))), "after %v", edit)
		}
		ns.Remove("m", &corev1.Service{})
		Eventually(ns.Read).WithArguments("m", &corev1.Service{}).Should(Succeed())
	})

	It("rebuilds a deleted Deployment from the baseline, when the candidate is broken", func() {
		serveReady("raw", model("a"))
		ns.Serve("raw", model("broken"))
		ns.Await(v1beta1.ReasonProgressDeadlineExceeded)
		old := ns.Deployment()
		ns.Remove(old.Name, &appsv1.Deployment{})
		Eventually(func(g Gomega) {
			d := &appsv1.Deployment{}
			g.Expect(ns.Read(old.Name, d)).To(Succeed())
			g.Expect(d.UID).NotTo(Equal(old.UID))
			g.Expect(standin.URI(d.Spec.Template.Spec)).To(Equal(uri("broken")))
			g.Expect(d.Status.ReadyReplicas).To(BeEquivalentTo(1), "the baseline's pod")
		}).Should(Succeed())
	})

	It("names the service that has a name already", func() {
		ns.ApplyYAML(harness.Manifest("m-predictor", "raw", model("b")))
		Eventually(ns.Read).WithArguments("m-predictor", &corev1.Service{}).Should(Succeed())
		ns.Serve("raw", model("a"))
		ns.Await(v1beta1.ReasonNotOwned, "belongs to the InferenceService m-predictor")
	})

	It("leaves someone else's Deployment alone, and names it", func() {
		full.kubectl("-n", ns.Name, "create", "deployment", "m-predictor", "--image=dev.local/theirs:1")
		theirs := ns.Deployment()
		ns.Serve("raw", model("a"))
		ns.Await(v1beta1.ReasonNotOwned, `Deployment "m-predictor"`)
		Expect(ns.Deployment()).To(And(HaveField("Spec", theirs.Spec), HaveField("OwnerReferences", BeEmpty())))
	})
})
