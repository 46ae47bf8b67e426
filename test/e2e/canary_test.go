package e2e

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
)

func serveAWithCanary(fields ...string) {
	GinkgoHelper()
	ns.Serve("", modelA.spec())
	ns.Await(v1beta1.ReasonAvailable)
	expectOnly(address(), modelA)
	ns.Serve("", append(fields, "canaryTrafficPercent: 30")...)
	ns.Await(v1beta1.ReasonCanary)
}

func tagURL(tag string) string {
	GinkgoHelper()
	traffic := ns.Status().Components[v1beta1.Predictor].Traffic
	i := slices.IndexFunc(traffic, func(t v1beta1.TrafficTarget) bool { return t.Tag == tag })
	Expect(i).NotTo(BeNumerically("<", 0), "no target has the tag %s: %v", tag, traffic)
	return traffic[i].URL
}

var _ = Describe("A canary", func() {
	It("loses no request through canary, promotion and undo", func() {
		ns.Serve("", modelA.spec())
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelA)
		load, end := steadyLoad(), alwaysServing()

		ns.Serve("", modelB.spec(), "canaryTrafficPercent: 30")
		Expect(rollout("status")).To(ContainSubstring("takes 30%"))
		Expect(rollout("status")).To(MatchRegexp(`^m is ready[^\n]*\n$`))
		Expect(ns.Status().TrafficSummary).To(Equal("70% prev, 30% latest"))
		expectSplit(address(), map[model]int{modelA: 70, modelB: 30})
		expectOnly(tagURL(v1beta1.TagPrev), modelA)

		By("changing only the percentage")
		before, revisions := readyPods(), len(ns.Revisions())
		ns.Serve("", modelB.spec(), "canaryTrafficPercent: 0")
		ns.Await(v1beta1.ReasonCanary, "takes 0%")
		expectOnly(address(), modelA)
		expectOnly(tagURL(v1beta1.TagLatest), modelB)
		Expect(readyPods()).To(ConsistOf(before))
		Expect(ns.Revisions()).To(HaveLen(revisions))

		rollout("promote")
		expectOnly(address(), modelB)
		Expect(rollout("history")).To(MatchRegexp(`\n1 .*churn/v1 *\n2 .*churn/v2 +baseline`))
		rollout("undo")
		expectOnly(address(), modelA)
		load.expectNoneLost()
		end()
	})

	It("gives its share back to the baseline when it is replaced, by a good model or a broken one", func() {
		serveAWithCanary(modelB.spec())
		load, end := steadyLoad(), alwaysServing()
		ns.Serve("", modelC.spec(), "canaryTrafficPercent: 30")
		ns.Await(v1beta1.ReasonCanary)
		expectSplit(address(), map[model]int{modelA: 70, modelC: 30})

		ns.Serve("", modelA.at(privateURI()))
		ns.Await(string(contract.ModelNotFound), privateURI())
		expectOnly(address(), modelA)
		Expect(ns.History()).To(Equal([]string{modelA.uri()}))
		out, err := try("salver", "rollout", "status", "isvc/m", "-n", ns.Name)
		Expect(err).To(HaveOccurred())
		Expect(out).To(ContainSubstring(string(contract.ModelNotFound)))

		By("putting the baseline's spec back")
		serving := ns.Status().Components[v1beta1.Predictor].Traffic
		rollout("undo")
		Expect(ns.Status().Components[v1beta1.Predictor].Traffic).To(Equal(serving))
		load.expectNoneLost()
		end()
	})

	It("gives its share back when it fails after taking traffic, and gets it again once mended", func() {
		modelB.uploadTo(privateURI())
		serveAWithCanary(modelB.at(privateURI()))
		expectSplit(address(), map[model]int{modelA: 70, modelB: 30})
		end := alwaysServing()

		run("mc", "rm", "--recursive", "--force", inStore(privateURI()))
		kubectl("delete", "pod", "--wait=false", "-l", v1beta1.TemplateLabel+"="+ns.Status().Components[v1beta1.Predictor].Template)
		ns.Await(string(contract.ModelNotFound))
		Eventually(ns.Status).Should(HaveField("TrafficSummary", "100% prev"))
		expectOnly(address(), modelA)

		modelB.uploadTo(privateURI())
		ns.Await(v1beta1.ReasonCanary)
		expectSplit(address(), map[model]int{modelA: 70, modelB: 30})
		end()
	})

	It("keeps its baseline through a wiped status, kubectl replace and a deleted Knative Service", func() {
		ns.Serve("", modelC.spec())
		ns.Await(v1beta1.ReasonAvailable)
		// The baseline is now the second revision: the name that the candidate gets after a rebuild.
		serveAWithCanary(modelB.spec())
		split := map[model]int{modelA: 70, modelB: 30}

		ns.WipeStatus()
		run("bash", "-c", "kubectl -n "+ns.Name+` get isvc m -o yaml | grep -v resourceVersion | kubectl replace -f -`)
		ns.Await(v1beta1.ReasonCanary)
		expectSplit(address(), split)

		kubectl("delete", "ksvc", "m-predictor")
		Eventually(ns.Status).Should(HaveField("Components", HaveKeyWithValue(v1beta1.Predictor,
			HaveField("Traffic", HaveExactElements(HaveField("RevisionName", "m-predictor-00001"), HaveField("RevisionName", "m-predictor-00002"))))))
		ns.Await(v1beta1.ReasonCanary)
		expectSplit(address(), split)
		Expect(ns.History()).To(Equal([]string{modelC.uri(), modelA.uri()}))
	})

	It("rolls out a path that was overwritten, on restart", func() {
		modelA.uploadTo(privateURI())
		ns.Serve("", modelA.at(privateURI()), "canaryTrafficPercent: 30")
		ns.Await(v1beta1.ReasonAvailable, "100%", "no other model")
		expectOnly(address(), modelA)

		modelB.uploadTo(privateURI())
		rollout("restart")
		expectSplit(address(), map[model]int{modelA: 70, modelB: 30})
	})

	It("starts all of a candidate's minimum pods before it takes a request", func() {
		ns.Serve("", modelA.spec(), "minReplicas: 3")
		ns.Await(v1beta1.ReasonAvailable)
		ns.Serve("", modelB.spec(), "minReplicas: 3")
		Eventually(ns.History, "2m", "20ms").Should(HaveLen(2))
		Expect(readyPods()).To(ContainElements(ContainSubstring("00002"), ContainSubstring("00002"), ContainSubstring("00002")))
		ns.Await(v1beta1.ReasonAvailable)
		Eventually(count).WithArguments("route").Should(Equal(2))
	})
})
