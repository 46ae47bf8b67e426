package e2e

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

// podless returns a healthy service that needs no pod, so that a hundred fit on the node.
func podless(name, mode string, fields ...string) string {
	if mode == "raw" {
		return harness.Manifest(name, mode, append(fields, modelA.spec(), "replicas: 0")...)
	}
	return harness.Manifest(name, mode, append(fields, modelA.spec(), "minReplicas: 0", "annotations: {autoscaling.knative.dev/initial-scale: '0'}")...)
}

// hangWrites has an admission webhook that never answers judge the objects of the service "broken".
func hangWrites() {
	listener, err := net.Listen("tcp", nodeIP+":0")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(listener.Close)
	ns.ApplyYAML(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %s},
		webhooks: [{name: hang.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://%s"},
		objectSelector: {matchLabels: {%s: broken}}, rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [services, deployments], operations: [CREATE]}]}]}`,
		ns.Name, listener.Addr(), v1beta1.ServiceLabel))
	DeferCleanup(kubectl, "delete", "validatingwebhookconfiguration", ns.Name)
	time.Sleep(time.Second) // nothing tells when the API server has loaded it
}

var _ = Describe("One service is broken among 100", chaos, slow, Serial, func() {
	const others = 98
	name := func(i int) string { return fmt.Sprint("other-", i) }
	// Most are raw, as Knative itself needs minutes for a hundred.
	modeOf := func(i int) string { return modes[min(i%8, 1)] }

	It("in eight ways, in both modes", func(ctx context.Context) {
		configureKnative("config-autoscaler", `"allow-zero-initial-scale": "true"`)
		traffic := serveAUnderLoad("knative")
		for i := range others {
			ns.ApplyYAML(podless(name(i), modeOf(i)))
		}
		Eventually(func() int {
			table := kubectl("get", "isvc")
			return strings.Count(table, v1beta1.ReasonAvailable) + strings.Count(table, v1beta1.ReasonStopped)
		}, "5m", "2s").Should(Equal(others + 1))

		// pace edits other services, and returns the median time until the manager has acted on an edit.
		edits := 0
		pace := func() time.Duration {
			var took []time.Duration
			for range 40 {
				edits++
				i, isvc := edits%others, &v1beta1.InferenceService{}
				ns.Merge(name(i), isvc, fmt.Sprintf("{spec: {predictor: {maxReplicas: %d}}}", edits+1))
				start := time.Now()
				Eventually(func() int64 {
					Expect(ns.Read(name(i), isvc)).To(Succeed())
					return isvc.Generation - isvc.Status.ObservedGeneration
				}).WithPolling(2 * time.Millisecond).Should(BeZero())
				took = append(took, time.Since(start))
				time.Sleep(50 * time.Millisecond)
			}
			return quantile(took, 0.5)
		}
		pace() // Knative is still settling
		before := pace()
		note("with none broken, an edit is acted on in %s", before)

		variables := make([]string, 3000)
		for i := range variables {
			variables[i] = fmt.Sprintf("{name: V%d, value: %s}", i, strings.Repeat("v", 50))
		}
		for _, way := range []struct {
			what, reason string
			prepare      func()
			fields       []string
		}{
			{"a pod that crashes", "ModelNotFound", nil, []string{modelA.at(privateURI())}},
			{"no runtime", v1beta1.ReasonNoRuntime, nil, []string{"paddle: {storageUri: x}"}},
			{"a misspelt field", v1beta1.ReasonInvalidSpec, nil, []string{modelA.spec(), "affinity: {nodeAfinity: {}}"}},
			{"a quantity that takes hours to parse", v1beta1.ReasonInvalidSpec, nil, []string{modelA.spec(), "volumes: [{name: v, emptyDir: {sizeLimit: '1e-999999999'}}]"}},
			{"a 200 KB spec that is refused", v1beta1.ReasonRefused, nil, []string{modelA.with("env: [" + strings.Join(variables, ",") + "]"), "serviceAccountName: Not_A_Name"}},
			{"a name that is taken", v1beta1.ReasonNotOwned, func() {
				ns.ApplyYAML("{apiVersion: v1, kind: Service, metadata: {name: broken}, spec: {ports: [{port: 1}]}}")
			}, []string{modelA.spec()}},
			{"damaged history", v1beta1.ReasonHistoryUnreadable, func() {
				ns.ApplyYAML(fmt.Sprintf("{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: broken, labels: {%s: broken, %s: predictor}}, revision: 9, data: {}}",
					v1beta1.ServiceLabel, v1beta1.ComponentLabel))
			}, []string{modelA.spec()}},
			{"writes that hang", v1beta1.ReasonApplyFailed, hangWrites, []string{modelA.spec()}},
		} {
			if way.prepare != nil {
				way.prepare()
			}
			var paces []time.Duration
			for _, mode := range modes {
				By(way.what + " in " + mode + " mode")
				ns.ApplyYAML(harness.Manifest("broken", mode, way.fields...))
				Eventually(kubectl).WithArguments("get", "isvc/broken", "-o", "wide").Should(ContainSubstring(way.reason))
				paces = append(paces, pace())
				ns.Remove("broken", &v1beta1.InferenceService{})
			}
			note("with %s: %v", way.what, paces)
			Expect(paces).To(HaveEach(BeNumerically("<", 2*before)), way.what)
			kubectl("delete", "service/broken", "controllerrevision/broken", "--ignore-not-found")
		}
		traffic.expectNoneLost(modelA)
		Expect(ns.DeleteAllOf(ctx, &v1beta1.InferenceService{})).To(Succeed())
		Eventually(count, "5m", "2s").WithArguments(children).Should(BeZero(), "the next scenario needs a quiet cluster")
	})
})
