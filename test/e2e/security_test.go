package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
	"github.com/salver-dev/salver/test/toolbox"
)

func tokenMounts(pod corev1.Pod) (paths []string) {
	for _, volume := range pod.Spec.Volumes {
		if volume.Projected != nil && volume.Projected.Sources[0].ServiceAccountToken != nil {
			paths = append(paths, volume.Name)
		}
	}
	return paths
}

var _ = Describe("Security:", func() {
	It("the restricted profile is enforced on the manager and in this suite, and admits other projects' runtimes", func() {
		for _, namespace := range []string{"salver-system", ns.Name} {
			out, _ := try("kubectl", "-n", namespace, "run", "unrestricted", "--image=dev.local/echo:local", "--dry-run=server")
			Expect(out).To(ContainSubstring(`violates PodSecurity "restricted`))
		}
		kubectl("apply", "-f", filepath.Join(toolbox.Root(GinkgoT()), "config", "runtimes", "others"))
		var runtimes v1beta1.ServingRuntimeList
		Expect(ns.List(context.Background(), &runtimes)).To(Succeed())
		Expect(runtimes.Items).NotTo(BeEmpty())
		for _, r := range runtimes.Items {
			// Their images are not here, and no node has this label.
			ns.ApplyYAML(harness.Manifest(r.Name, "raw", "nodeSelector: {absent: label}",
				fmt.Sprintf("model: {modelFormat: {name: %s}, runtime: %s, storageUri: /models}", r.Spec.SupportedModelFormats[0].Name, r.Name)))
		}
		Eventually(count).WithArguments("pod").Should(Equal(len(runtimes.Items)))
	})

	inEachMode("a pod has a token only if it asks", func(mode string) {
		ns.Serve(mode, modelA.spec())
		ns.Await(v1beta1.ReasonAvailable)
		Expect(pods()).To(HaveEach(WithTransform(tokenMounts, BeEmpty())))
		ns.Serve(mode, modelA.spec(), "automountServiceAccountToken: true")
		Eventually(pods).Should(ContainElement(WithTransform(tokenMounts, HaveLen(1))))
	})

	inEachMode("a Secret, a claim and a runtime of another namespace are out of reach", func(mode string) {
		other := ns.Name
		ns.ApplyYAML(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: theirs}, stringData: {AWS_ENDPOINT_URL: %q, AWS_ACCESS_KEY_ID: %s, AWS_SECRET_ACCESS_KEY: %s}}",
			os.Getenv("AWS_ENDPOINT_URL"), os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")))
		ns.ApplyYAML(`{apiVersion: serving.salver.dev/v1beta1, kind: ServingRuntime, metadata: {name: theirs},
			spec: {supportedModelFormats: [{name: paddle, autoSelect: true}], containers: [{image: dev.local/echo:local}]}}`)
		claim()
		enterNamespace(context.Background())

		for _, name := range []string{"theirs", other + "/theirs", "../../" + other + "/secrets/theirs"} {
			expectCause(mode, v1beta1.ReasonNoRuntime, []string{name}, with(modelA.uri(), "runtime: '"+name+"'"))
			ns.Serve(mode, "xgboost: {storageUri: "+modelA.uri()+"}", "annotations: {serving.kserve.io/storageSecretName: '"+name+"'}")
			ns.Await(v1beta1.ReasonMissingReference, name)
		}
		expectCause(mode, v1beta1.ReasonNoRuntime, []string{`"paddle"`}, "paddle: {storageUri: x}")
		expectCause(mode, v1beta1.ReasonMissingReference, []string{`Secret "theirs"`}, "xgboost: {storageUri: "+modelA.uri()+", envFrom: [{secretRef: {name: theirs}}]}")
		expectCause(mode, v1beta1.ReasonInvalidSpec, []string{"inside the claim"}, modelA.at("pvc://models/../../"+other+"/models"))
		if mode == "raw" { // Knative has claims turned off
			expectCause(mode, v1beta1.ReasonUnschedulable, []string{`"models" not found`, "Create the claim"}, modelA.at("pvc://models/"+modelA.path))
			expectCause(mode, v1beta1.ReasonUnschedulable, []string{`"` + other + `" not found`}, modelA.at("pvc://"+other+"/models/"+modelA.path))
		}
		Expect(ns.History()).To(BeEmpty())
	})

	inEachMode("another service cannot take this one's requests, by labels, annotations or its name", func(mode string) {
		traffic := serveAUnderLoad(mode)
		victim := pods()[0]
		var all, allowed string
		for key, value := range victim.Labels {
			label := fmt.Sprintf("%s: %q, ", key, value)
			all += label
			if err := ns.TryApply(podless("trial", "raw", "labels: {"+label+"}")); err != nil {
				Expect(err).To(MatchError(ContainSubstring("use other keys")))
			} else {
				allowed += label
			}
		}
		ns.ApplyYAML(fmt.Sprintf(`{apiVersion: serving.salver.dev/v1beta1, kind: InferenceService, metadata: {name: thief, labels: {%s}, annotations: {%s: m, serving.mode: %s}},
			spec: {predictor: {%s, labels: {%s}, annotations: {%s: m}}}}`, all, v1beta1.ServiceLabel, mode, modelB.spec(), allowed, v1beta1.ServiceLabel))
		ns.ApplyYAML(harness.Manifest("m-predictor", mode, modelB.spec()))
		Eventually(kubectl).WithArguments("get", "isvc").Should(And(MatchRegexp(`\nthief .* Available`), MatchRegexp(`\nm-predictor .* NotOwned`)))
		expectOnly(address(), modelA)
		expectOnly(ns.Await(v1beta1.ReasonAvailable).Components[v1beta1.Predictor].URL, modelA)
		Expect(pods()).To(ConsistOf(HaveField("Name", victim.Name)))
		traffic.expectNoneLost(modelA)
	})

	// If the kubelet, a shell or a template read any part of it, the model would not be found.
	inEachMode("a URI that looks like code stays text", func(mode string) {
		uri := privateURI() + "/$(SALVER_PORT)$$HOME;`id` {{.Name}} '|&"
		modelA.uploadTo(uri)
		ns.Serve(mode, modelA.at(uri))
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelA)
	})
})
