package integration

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/test/standin"
)

var _ = Describe("A canary", func() {
	BeforeEach(serveCanary)

	It("reports the real split and both URLs", func() {
		Expect(world.split()).To(Equal("a=90 b=10"))
		Expect(ns.Status().Components[v1beta1.Predictor].Traffic).To(HaveExactElements(
			And(HaveField("Percent", int32(90)), HaveField("URL", HavePrefix("http://prev-m-predictor."))),
			And(HaveField("Percent", int32(10)), HaveField("URL", HavePrefix("http://latest-m-predictor.")))))
		Expect(ns.History()).To(Equal(uris("a")))
	})

	DescribeTable("is promoted", func(fields ...string) {
		serveReady("", append(fields, model("b"))...)
		Expect(world.split()).To(Equal("b=100"))
		Expect(ns.History()).To(Equal(uris("a", "b")))
		Eventually(ns.Revisions).Should(HaveLen(1), "the old baseline is let go")
	}, Entry("by removing the field"), Entry("by 100", "canaryTrafficPercent: 100"))

	DescribeTable("leaves the baseline at 100% when it is replaced by a model", func(reason string, fields ...string) {
		ns.Serve("", fields...)
		ns.Await(reason)
		Eventually(world.split).Should(Equal("a=100"))
		Consistently(ns.IsServing).Should(BeTrue())
		Expect(ns.History()).To(Equal(uris("a")))
	},
		Entry("that is broken", string(contract.ModelNotFound), model("broken")),
		Entry("that is broken, as a canary", string(contract.ModelNotFound), model("broken"), "canaryTrafficPercent: 50"),
		Entry("that never loads", v1beta1.ReasonProgressing, model("slow")),
		Entry("that has no runtime", v1beta1.ReasonNoRuntime, "pmml: {storageUri: s3://models/c}"),
		Entry("with a misspelt field", v1beta1.ReasonInvalidSpec, model("c"), "affinity: {nodeAfinity: {}}"),
		Entry("that the cluster refuses", v1beta1.ReasonRefused, model("c"), "volumes: [{name: v, nfs: {server: s, path: /}}]"),
	)

	It("keeps its split when the mode is mistyped", func() {
		ns.Serve("rwa", model("b"), "canaryTrafficPercent: 10")
		Expect(ns.Await(v1beta1.ReasonUnknownMode, `"rwa"`, "knative, raw").Mode).To(Equal("knative"))
		Consistently(world.split).Should(Equal("a=90 b=10"))
		Expect(ns.IsServing()).To(BeTrue())
	})

	It("never sends everything to the next candidate when the promotion was not seen", func() {
		full.stopManager()
		ns.Serve("", model("b"))
		ns.Serve("", model("c"), "canaryTrafficPercent: 10")
		world.takeSplits()
		full.startManager()
		ns.Await(v1beta1.ReasonCanary)
		Expect(world.takeSplits()).To(HaveEach(BeElementOf("a=90 b=10", "a=100", "a=90 c=10")))
	})

	It("makes an old model prove itself again before it takes traffic", func() {
		serveReady("", model("b"))
		world.set("a", standin.Loading)
		ns.Serve("", model("a"))
		ns.Await(v1beta1.ReasonProgressing)
		Consistently(world.split).Should(Equal("b=100"))
	})

	It("does not take over when the baseline cannot be rebuilt", func() {
		world.set("a", standin.Failed)
		world.takeSplits()
		ns.Remove("m-predictor", &servingv1.Service{})
		ns.Await(string(contract.ModelNotFound), uri("a"))
		Consistently(world.split).ShouldNot(Equal("b=100"))
		Expect(ns.IsServing()).To(BeFalse())

		world.set("a", standin.Ready)
		ns.Await(v1beta1.ReasonCanary)
		Expect(world.takeSplits()).To(HaveEach(BeElementOf("a=90 b=10", "a=100")))
	})

	It("rebuilds a baseline whose revision was deleted", func() {
		world.takeSplits()
		ns.Remove("m-predictor-00001", &servingv1.Revision{})
		Eventually(ns.Revisions).Should(ContainElement(HaveField("Name", "m-predictor-00003")))
		Eventually(world.split).Should(Equal("a=90 b=10"))
		Expect(world.takeSplits()).NotTo(ContainElement("b=100"))
	})

	It("keeps its baseline when the runtime is edited", func() {
		ns.ApplyYAML(`{apiVersion: serving.salver.dev/v1beta1, kind: ServingRuntime, metadata: {name: mine},
			spec: {supportedModelFormats: [{name: XGBoost, autoSelect: true}], containers: [{image: dev.local/mine:1}]}}`)
		Eventually(ns.Status).Should(HaveField("Components", HaveKeyWithValue(v1beta1.Predictor, HaveField("Runtime", "mine"))))
		traffic := ns.Await(v1beta1.ReasonCanary).Components[v1beta1.Predictor].Traffic
		Expect(traffic).To(HaveExactElements(HaveField("RevisionName", "m-predictor-00001"), HaveField("RevisionName", "m-predictor-00003")))
	})

	It("comes back from a backup with new UIDs, no status and no owners", func(ctx SpecContext) {
		var backup appsv1.ControllerRevisionList
		Expect(ns.List(ctx, &backup)).To(Succeed())
		enter(full)
		for _, revision := range backup.Items {
			revision.Namespace, revision.UID, revision.ResourceVersion, revision.OwnerReferences = ns.Name, "", "", nil
			Expect(ns.Create(ctx, &revision)).To(Succeed())
		}
		ns.Serve("", model("b"), "canaryTrafficPercent: 10")
		ns.Await(v1beta1.ReasonCanary)
		Expect(world.split()).To(Equal("a=90 b=10"))
		Expect(ns.List(ctx, &backup)).To(Succeed())
		Expect(backup.Items).To(HaveEach(HaveField("OwnerReferences", ConsistOf(HaveField("UID", ns.Current().UID)))))
	})

	It("changes nothing when the history comes from a newer release", func(ctx SpecContext) {
		entry := &appsv1.ControllerRevision{Revision: 9, Data: runtime.RawExtension{Raw: []byte(`{"formatVersion": 2}`)}}
		entry.Name, entry.Labels = "future", map[string]string{v1beta1.ServiceLabel: "m", v1beta1.ComponentLabel: v1beta1.Predictor}
		Expect(ns.Create(ctx, entry)).To(Succeed())
		ns.Await(v1beta1.ReasonHistoryUnreadable, "future", "version 2")
		Consistently(world.split).Should(Equal("a=90 b=10"))
	})
})

var _ = Describe("History", func() {
	inEachMode("keeps the latest templates, and undo walks it", func(mode string) {
		var names []string
		for i := range history.Limit + 2 {
			names = append(names, fmt.Sprint("v", i+1))
			serveReady(mode, model(names[i]), "maxReplicas: 3")
		}
		Eventually(ns.History).Should(Equal(uris(names[2:]...)))

		ns.Serve(mode, model("broken"), "maxReplicas: 5")
		Expect(rollout("undo")).To(ContainSubstring("revision 12"))
		Expect(rollout("undo")).To(ContainSubstring("revision 11"))
		Expect(rollout("undo", "--to-revision=4")).To(ContainSubstring("is ready"))
		Expect(ns.Current().Spec.Predictor.XGBoost.StorageURI).To(Equal(uri("v4")))
		Expect(*ns.Current().Spec.Predictor.MaxReplicas).To(BeEquivalentTo(5), "undo keeps today's scale")
		Expect(rollout("history")).To(MatchRegexp(`\n14 .*/v4 +baseline\n$`))

		_, err := rollout("undo", "--to-revision=1")
		Expect(err).To(MatchError(ContainSubstring("no revision 1")))
	})

	It("says why there is nothing to promote, undo or wait for", func() {
		serveReady("", `xgboost: {storageUri: "https://store/m?signature=hunter2"}`)
		Expect(rollout("history")).To(And(ContainSubstring("https://store/m"), Not(ContainSubstring("hunter2"))))
		_, err := rollout("promote")
		Expect(err).To(MatchError(ContainSubstring("nothing to promote")))
		_, err = rollout("undo")
		Expect(err).To(MatchError(ContainSubstring("only revision")))
		ns.Serve("", model("slow"))
		_, err = rollout("status", "--timeout=1s")
		Expect(err).To(MatchError(ContainSubstring("Waiting for the revision")))
	})
})
