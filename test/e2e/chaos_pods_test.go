package e2e

import (
	"context"
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

var _ = Describe("One of two pods", chaos, func() {
	inEachMode("is deleted, and then one is evicted", func(mode string) {
		traffic, random := serveAUnderLoad(mode, "replicas: 2"), dice(mode)
		for _, remove := range []func(context.Context, *corev1.Pod) error{
			func(ctx context.Context, pod *corev1.Pod) error { return ns.Delete(ctx, pod) },
			func(ctx context.Context, pod *corev1.Pod) error {
				return ns.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})
			},
		} {
			Eventually(readyPods).Should(HaveLen(2))
			victim := pods()[random.IntN(2)]
			Expect(remove(context.Background(), &victim)).To(Succeed())
			Eventually(ns.Read).WithArguments(victim.Name, &corev1.Pod{}).ShouldNot(Succeed())
		}
		Eventually(readyPods).Should(HaveLen(2))
		traffic.expectNoneLost(modelA)
	})
})

var _ = Describe("A model", chaos, func() {
	inEachMode("runs out of memory as it loads, beside another service", func(mode string) {
		traffic := serveAUnderLoad(mode)
		uploadLarge(privateURI())
		ns.ApplyYAML(harness.Manifest("large", mode, with(privateURI(), "resources: {requests: {cpu: 10m}, limits: {memory: 40Mi}}")))
		timed("named", func() {
			Eventually(kubectl).WithArguments("get", "isvc/large", "-o", "wide").Should(MatchRegexp(v1beta1.ReasonOutOfMemory + ".*40Mi"))
		})
		Expect(ns.Status().IsTrue(v1beta1.ConditionReady)).To(BeTrue())
		traffic.expectNoneLost(modelA)
	})

	inEachMode("has its Python worker killed mid-request, by a signal and for lack of memory", func(mode string) {
		ns.Serve(mode, modelBrittle.with("args: [--workers=2], resources: {requests: {cpu: 10m}, limits: {memory: 400Mi}}"), "replicas: 1")
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelBrittle)
		traffic := steadyLoad()
		poisons := []int{-1, -2, -1, -1, -2}
		if _, err := try("test", "-e", "/sys/fs/cgroup/cgroup.controllers"); err == nil {
			poisons = []int{-1, -1, -1} // under cgroup v2, lack of memory ends the whole container
		}
		for _, poison := range poisons {
			code, text, err := post(fresh, address()+predictPath, fmt.Appendf(nil, `{"instances": [[%d, 0, 0]]}`, poison))
			Expect(code, err).To(Equal(http.StatusInternalServerError))
			Expect(string(text)).To(ContainSubstring("the Python worker was killed, most likely for lack of memory; raise resources.limits.memory"))
			expectOnly(address(), modelBrittle)
		}
		note("%d more requests killed a worker, and each was told so", len(poisons))
		Expect(restarts()).To(BeZero())
		traffic.expectNoneLost(modelBrittle)
	})
})

// Raw mode has no such state: it refuses minReplicas 0.
var _ = Describe("200 requests at once reach a service at zero", chaos, Serial, func() {
	for _, m := range []model{modelA, modelPipeline} {
		It("of "+m.format, func() {
			ns.Serve("knative", m.spec(), "minReplicas: 0")
			ns.Await(v1beta1.ReasonAvailable)
			Eventually(ask).WithArguments(fresh, address()).Should(Equal(m))
			Eventually(pods).Should(BeEmpty())
			burst, _ := newLoad()
			timed("all answered", func() {
				for range 200 {
					burst.workers.Go(func() { burst.record(ask(fresh, address())) })
				}
				burst.workers.Wait()
			})
			burst.expectNoneLost(m)
		})
	}
})
