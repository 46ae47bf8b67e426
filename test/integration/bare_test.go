package integration

import (
	"context"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

var _ = Describe("A cluster with no Knative and no policy", Ordered, func() {
	var bare *cluster
	BeforeAll(func() {
		bare = startCluster("manager", "rbac", "runtimes")
		bare.startManager()
		DeferCleanup(bare.stopManager)
	})

	It("gives the policy's answers in a condition", func() {
		guarded := ns
		enter(bare)
		serveReady("raw", model("a"))
		for _, rule := range modeRules[:3] {
			ns.Serve(rule.mode, rule.fields...)
			Expect(ns.Await(v1beta1.ReasonInvalidSpec, rule.path).IsTrue(v1beta1.ConditionServing)).To(BeTrue())
			Expect(guarded.TryApply(harness.Manifest("m", rule.mode, rule.fields...))).To(HaveOccurred())
		}
	})

	It("serves raw mode as the default, if told to", func() {
		bare.options.DefaultMode = "RAW"
		bare.restartManager()
		enter(bare)
		Expect(serveReady("", model("a")).Mode).To(Equal("raw"))
		bare.options.DefaultMode = ""
		bare.restartManager()
		Expect(ns.Await(v1beta1.ReasonModeUnavailable).IsTrue(v1beta1.ConditionServing)).To(BeTrue())
	})

	It("serves raw mode when confined to a namespace", func() {
		enter(bare)
		bare.options.Namespaces = []string{ns.Name}
		bare.restartManager()
		serveReady("raw", model("a"))
		bare.options.Namespaces = nil
		bare.restartManager()
	})

	It("brings a waiting service up once Knative is installed, with no restart", func() {
		enter(bare)
		ns.Serve("", model("a"))
		ns.Await(v1beta1.ReasonModeUnavailable, "Knative Serving is not installed", "serving.mode: raw")
		bare.installKnative()
		ns.AwaitMode("knative")
	})

	It("uses the policy's very words, for every rule", func() {
		guarded := ns
		enter(bare)
		for _, rule := range modeRules {
			ns.Serve(rule.mode, rule.fields...)
			message := ns.Await(v1beta1.ReasonInvalidSpec, rule.path).Condition(v1beta1.ConditionReady).Message
			Expect(guarded.TryApply(harness.Manifest("m", rule.mode, rule.fields...))).To(MatchError(HaveSuffix(message)))
		}
		for _, key := range []string{"serving.mod", "Serving.Mode", "serving.kserve.io/deploymentMode"} {
			mistyped := strings.Replace(harness.Manifest("m", "raw", model(key)), "serving.mode:", key+":", 1)
			ns.ApplyYAML(mistyped)
			message := ns.Await(v1beta1.ReasonInvalidSpec, "correct the key").Condition(v1beta1.ConditionReady).Message
			Expect(guarded.TryApply(mistyped)).To(MatchError(HaveSuffix(message)))
		}
	})

	It("lets a service that the policy would refuse be deleted", func() {
		enter(bare)
		ns.Serve("raw", model("a"), "minReplicas: 0")
		ns.Merge("m", &v1beta1.InferenceService{}, "metadata: {finalizers: [example.test/hold]}")
		bare.kubectl("apply", "-k", configPath("policy"))
		Eventually(func() error {
			_, err := bare.tryKubectl("-n", ns.Name, "patch", "isvc/m", "--dry-run=server", "--type=merge", "-p", `{"spec": {"predictor": {"timeout": 5}}}`)
			return err
		}).Should(HaveOccurred())
		ns.Remove("m", &v1beta1.InferenceService{})
		ns.Merge("m", &v1beta1.InferenceService{}, "metadata: {finalizers: null}")
		Expect(ns.Read("m", &v1beta1.InferenceService{})).To(MatchError(ContainSubstring("not found")))
	})

	It("carries on in raw mode when Knative is removed, even in the middle of a pass", func() {
		enter(bare)
		path := "/apis/serving.knative.dev/v1/namespaces/" + ns.Name + "/"
		held, release := context.WithCancel(context.Background())
		defer release()
		bare.setFault(func(request *http.Request) *http.Response {
			if strings.HasPrefix(request.URL.Path, path) {
				<-held.Done()
			}
			return nil
		})
		ns.Serve("", model("a"))
		Eventually(bare.writesTo).WithArguments(ns.Name).Should(ContainElement(ContainSubstring(path)))

		bare.kubectl("delete", "crd", "services.serving.knative.dev")
		// Another service shows when the manager has noticed.
		other := harness.NewNamespace(bare)
		other.Serve("", model("a"))
		other.Await(v1beta1.ReasonModeUnavailable)
		other.Remove("m", &v1beta1.InferenceService{})
		release()

		ns.Await(v1beta1.ReasonModeUnavailable)
		ns.Serve("raw", model("a"))
		Eventually(ns.Read).WithArguments("m-predictor", &appsv1.Deployment{}).Should(Succeed())
	})

	It("takes Knative up again when it is back", func() {
		enter(bare)
		bare.kubectl("delete", "crd", "routes.serving.knative.dev", "revisions.serving.knative.dev")
		ns.Serve("", model("a"))
		ns.Await(v1beta1.ReasonModeUnavailable)
		bare.installKnative()
		ns.AwaitMode("knative")
	})
})
