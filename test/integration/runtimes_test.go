package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

func applyRuntime(image string) {
	GinkgoHelper()
	ns.ApplyYAML(`{apiVersion: serving.salver.dev/v1beta1, kind: ServingRuntime, metadata: {name: mine},
		spec: {supportedModelFormats: [{name: pmml, version: "4", autoSelect: true}], containers: [{image: ` + image + `}]}}`)
}

var _ = Describe("A runtime", func() {
	It("unblocks the services that wait for it, and when edited never changes a canary's baseline", func() {
		pmml := func(name string) string {
			return `model: {modelFormat: {name: pmml, version: "4"}, storageUri: ` + uri(name) + `}`
		}
		ns.Serve("", pmml("a"))
		ns.Await(v1beta1.ReasonNoRuntime)
		applyRuntime("one")
		Expect(ns.Await(v1beta1.ReasonAvailable).Components["predictor"].Runtime).To(Equal("mine"))
		ns.Serve("", pmml("b"), "canaryTrafficPercent: 10")
		before := ns.Await(v1beta1.ReasonCanary).Components["predictor"]

		applyRuntime("two")
		Eventually(func() []v1beta1.TrafficTarget { return ns.Status().Components["predictor"].Traffic }).Should(
			HaveExactElements(Equal(before.Traffic[0]), And(HaveField("Percent", BeEquivalentTo(10)), Not(HaveField("Template", before.Template)))))
		ns.Remove("mine", &v1beta1.ServingRuntime{})
		ns.Await(v1beta1.ReasonNoRuntime)
		Eventually(func() []v1beta1.TrafficTarget { return ns.Status().Components["predictor"].Traffic }).Should(
			HaveExactElements(HaveField("RevisionName", before.Traffic[0].RevisionName)))
	})
})

var _ = Describe("Credentials", func() {
	It("reach the pod by reference, once the Secret and the account exist", func() {
		ns.Serve("raw", model("a"), "annotations: {serving.kserve.io/storageSecretName: store}")
		ns.Await(v1beta1.ReasonMissingReference, `"store"`)
		ns.ApplyYAML(`{apiVersion: v1, kind: Secret, metadata: {name: store, annotations: {serving.kserve.io/s3-endpoint: "minio:9000"}},
			stringData: {AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: hunter2}}`)
		ns.Await(v1beta1.ReasonAvailable)
		env := func() []corev1.EnvVar { return ns.Deployment().Spec.Template.Spec.Containers[0].Env }
		given := ContainElements(corev1.EnvVar{Name: "S3_ENDPOINT", Value: "minio:9000"}, HaveField("Name", "AWS_SECRET_ACCESS_KEY"))
		Expect(env()).To(given)
		Expect(yaml.Marshal(ns.Deployment())).NotTo(ContainSubstring("hunter2"))

		serveReady("raw", model("a"))
		Expect(env()).NotTo(given)
		ns.ApplyYAML(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}, secrets: [{name: store}]}`)
		Eventually(env).Should(given)
		for _, verb := range []string{"list", "watch"} {
			allowed, _ := full.tryKubectl("auth", "can-i", verb, "secrets", "--as", full.options.Config.Impersonate.UserName)
			Expect(allowed).To(Equal("no\n"))
		}
	})
})
