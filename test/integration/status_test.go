package integration

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/test/standin"
)

// health returns what kstatus and the Argo CD check make of the service as it is stored.
func health() string {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1beta1.GroupVersion.WithKind("InferenceService"))
	Expect(ns.Read("m", object)).To(Succeed())
	computed, err := kstatus.Compute(object)
	Expect(err).NotTo(HaveOccurred())

	// As in Argo CD, the script has no string library.
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, object.Object))
	script, err := os.ReadFile(configPath("argocd", "health.lua"))
	Expect(err).NotTo(HaveOccurred())
	Expect(state.DoString(string(script))).To(Succeed())
	return string(computed.Status) + "/" + state.GetField(state.Get(-1), "status").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	}
	return table
}

func answer(code int32, reason metav1.StatusReason, message string) *http.Response {
	body, _ := json.Marshal(metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure, Code: code, Reason: reason, Message: message,
	})
	return &http.Response{StatusCode: int(code), Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(string(body)))}
}

var _ = Describe("Status", func() {
	inEachMode("is read rightly by kstatus, Argo CD and kubectl wait", func(mode string) {
		wait := func() error {
			_, err := full.tryKubectl("-n", ns.Name, "wait", "isvc/m", "--for=condition=Ready", "--timeout=500ms")
			return err
		}
		full.stopManager()
		ns.Serve(mode, model("a"))
		Expect(health()).To(Equal("InProgress/Progressing"))
		full.startManager()
		ns.Await(v1beta1.ReasonAvailable)
		Expect(health()).To(Equal("Current/Healthy"))
		Expect(ns.Status().Conditions).To(HaveEach(HaveField("Status", metav1.ConditionTrue)))
		Expect(wait()).To(Succeed())

		full.stopManager()
		ns.Serve(mode, model("slow"))
		Expect(health()).To(Equal("InProgress/Progressing"))
		Expect(wait()).NotTo(Succeed(), "Ready still speaks of the old generation")
		full.startManager()
		Expect(ns.Await(v1beta1.ReasonProgressing).ObservedGeneration).To(BeEquivalentTo(2))
		Expect(health()).To(Equal("InProgress/Progressing"))

		world.set("slow", standin.Failed)
		Eventually(health).Should(Equal("Failed/Degraded"))
		Expect(ns.IsServing()).To(BeTrue())
		Expect(ns.Current().ManagedFields).NotTo(ContainElement(And(HaveField("Manager", Not(Equal("user"))), HaveField("Subresource", ""))),
			"only the user writes the spec")
	})

	It("shows a stopped service as neither healthy nor failed", func() {
		ns.Serve("raw", model("a"), "replicas: 0")
		ns.Await(v1beta1.ReasonStopped)
		Expect(health()).To(Equal("InProgress/Suspended"))
	})

	inEachMode("makes no write at rest, after a restart or for a tool's annotations", func(mode string) {
		serveReady(mode, model("a"), "maxReplicas: 3")
		fields := []string{model("b"), "maxReplicas: 3", "volumes: [{name: v, emptyDir: {}}]", "labels: {team: risk}"}
		if mode == "knative" {
			fields = append(fields, "canaryTrafficPercent: 10")
		}
		ns.Serve(mode, fields...)
		Expect(rollout("status")).To(ContainSubstring("is ready"))
		Eventually(func(g Gomega) {
			g.Consistently(full.writesTo, "500ms").WithArguments(ns.Name).Should(Equal(full.writesTo(ns.Name)))
		}).Should(Succeed())
		atRest := full.writesTo(ns.Name)
		Expect(atRest).NotTo(BeEmpty())

		full.restartManager()
		ns.Merge("m", &v1beta1.InferenceService{}, `metadata: {labels: {app.kubernetes.io/instance: x, kustomize.toolkit.fluxcd.io/name: x},
          annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}", argocd.argoproj.io/tracking-id: x}}`)
		// The one write that mends this shows that the new manager has made a whole pass.
		full.kubectl("-n", ns.Name, "patch", "isvc/m", "--subresource=status", "--type=merge", "-p", `{"status": {"url": "wrong"}}`)
		Eventually(ns.Status).ShouldNot(HaveField("URL", "wrong"))
		Consistently(func() []string { return full.writesTo(ns.Name)[len(atRest):] }, "3s").Should(ConsistOf(HaveSuffix("/m/status")))
	})

	It("recovers from a failed revision with no edit", func() {
		world.set("a", standin.Failed)
		ns.Serve("", model("a"))
		ns.Await(string(contract.ModelNotFound), uri("a"))
		Eventually(ns.Warnings).Should(ContainElement(string(contract.ModelNotFound)))
		world.set("a", standin.Ready)
		ns.Await(v1beta1.ReasonAvailable)
		Eventually(ns.Revisions).Should(ConsistOf(HaveField("Name", "m-predictor-00002")))
	})

	It("names a write that fails, without the URI's secret, and finishes the update afterwards", func() {
		serveReady("", model("a"))
		const signed = "https://store/b?signature=hunter2"
		full.setFault(func(request *http.Request) *http.Response {
			if strings.HasSuffix(request.URL.Path, "/services/m-predictor") {
				return answer(http.StatusInternalServerError, metav1.StatusReasonInternalError, "failed calling webhook for "+signed)
			}
			return nil
		})
		ns.Serve("", `xgboost: {storageUri: "`+signed+`"}`)
		status := ns.Await(v1beta1.ReasonApplyFailed, "failed calling webhook")
		Expect(status.Condition(v1beta1.ConditionReady).Message).NotTo(ContainSubstring("hunter2"))
		Expect(ns.IsServing()).To(BeTrue())
		full.setFault(nil)
		ns.Await(v1beta1.ReasonAvailable)
	})

	It("refuses the annotation in which Salver counts its tries", func() {
		ns.Serve("", model("a"), "annotations: {serving.salver.dev/attempt: '3'}")
		ns.Await(v1beta1.ReasonInvalidSpec, "spec.predictor.annotations", "serving.salver.dev/attempt")
	})

	It("is mended by creating the missing runtime", func() {
		ns.Serve("", "model: {modelFormat: {name: PMML}, storageUri: s3://models/a}")
		Expect(ns.Await(v1beta1.ReasonNoRuntime, "spec.predictor.model", `"pmml"`, "lightgbm, ", "xgboost").IsTrue(v1beta1.ConditionServing)).To(BeFalse())
		ns.ApplyYAML(`{apiVersion: serving.salver.dev/v1beta1, kind: ServingRuntime, metadata: {name: mine},
			spec: {supportedModelFormats: [{name: pmml, autoSelect: true}], containers: [{image: dev.local/mine:1}]}}`)
		Expect(ns.Await(v1beta1.ReasonAvailable).Components[v1beta1.Predictor].Runtime).To(Equal("mine"))
	})
})
