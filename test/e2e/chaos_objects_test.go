package e2e

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
)

// backUp returns the objects of a kind as a backup tool restores them.
func backUp(kind string) (documents []string) {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	Expect(list.UnmarshalJSON([]byte(kubectl("get", kind, "-o", "json")))).To(Succeed())
	for _, object := range list.Items {
		delete(object.Object, "status")
		for _, field := range []string{"namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "ownerReferences"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
		text, err := json.Marshal(object.Object)
		Expect(err).NotTo(HaveOccurred())
		documents = append(documents, string(text))
	}
	return documents
}

var _ = Describe("A backup is restored to a new namespace", chaos, func() {
	// restore ends with the service, or has the history come once the service is ready without it.
	restore := func(historyLate bool) {
		GinkgoHelper()
		before := ns.Status().Components[v1beta1.Predictor]
		service, history := backUp("isvc"), backUp("controllerrevisions")
		kubectl("delete", "isvc", "m")
		enterNamespace(context.Background())
		if historyLate {
			ns.ApplyYAML(service[0])
			ns.Await(v1beta1.ReasonAvailable)
		}
		for _, document := range slices.Concat(history, service) {
			ns.ApplyYAML(document)
		}
		Eventually(ns.Status).Should(HaveField("Components", HaveKeyWithValue(v1beta1.Predictor, And(
			HaveField("BaselineTemplate", before.BaselineTemplate), HaveField("BaselineRevision", before.BaselineRevision)))))
	}
	expectCanary := func() {
		GinkgoHelper()
		Expect(ns.Await(v1beta1.ReasonCanary).TrafficSummary).To(Equal("70% prev, 30% latest"))
		expectSplit(address(), map[model]int{modelA: 70, modelB: 30})
		steadyLoad().expectNoneLost(modelA, modelB)
	}

	It("from the middle of a canary, in knative mode", func() {
		ns.Serve("", modelC.spec())
		ns.Await(v1beta1.ReasonAvailable)
		serveAWithCanary(modelB.spec())
		restore(false)
		expectCanary()
		Expect(ns.History()).To(Equal([]string{modelC.uri(), modelA.uri()}))
	})

	It("from the middle of a canary, with the history last, in knative mode", func() {
		serveAWithCanary(modelB.spec())
		restore(true)
		expectCanary()
	})

	It("from the middle of a failed update, in raw mode", func() {
		serveAUnderLoad("raw").stop()
		ns.Serve("raw", modelB.at(privateURI()))
		ns.Await(string(contract.ModelNotFound))
		restore(false)
		ns.Await(string(contract.ModelNotFound))
		expectOnly(address(), modelA)
		steadyLoad().expectNoneLost(modelA)
	})
})

var _ = Describe("Deleting", chaos, func() {
	inEachMode("the namespace, during an update", func(mode string) {
		// Kubernetes looks at a namespace again after half of its pods' grace period, which follows the timeout.
		traffic := serveAUnderLoad(mode, "timeout: 30")
		ns.Serve(mode, modelB.spec(), "timeout: 30")
		time.Sleep(time.Duration(dice(mode).IntN(2000)) * time.Millisecond)
		timed("gone", func() {
			kubectl("delete", "namespace", ns.Name, "--wait=false")
			Eventually(cluster.Get, "3m").WithArguments(context.Background(), client.ObjectKey{Name: ns.Name}, &corev1.Namespace{}).ShouldNot(Succeed())
		})
		traffic.expectNoneWrong(modelA, modelB)
		Expect(count("isvc," + children)).To(BeZero())
	})

	inEachMode("the service and creating it again at once, four times", func(mode string) {
		serveAUnderLoad(mode).stop()
		traffic, random := impatientLoad(), dice(mode)
		// The last has the first one's template, and so the names of its history and its ReplicaSet.
		for _, m := range []model{modelB, modelA, modelB, modelA} {
			time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
			ns.Remove("m", &v1beta1.InferenceService{})
			ns.Serve(mode, m.spec())
		}
		timed("ready", func() { ns.Await(v1beta1.ReasonAvailable) })
		expectOnly(address(), modelA)
		traffic.expectNoneWrong(modelA, modelB)
		Expect(ns.History()).To(Equal([]string{modelA.uri()}))
		Expect(count("controllerrevisions")).To(Equal(1))
		expectNoOrphans(mode)

		ns.Remove("m", &v1beta1.InferenceService{})
		Eventually(count).WithArguments(children + ",endpoints").Should(BeZero())
	})
})
