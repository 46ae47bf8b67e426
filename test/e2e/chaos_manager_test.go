package e2e

import (
	"context"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// switchGap is the longest time between two answers that docs/reference/modes.md allows a switch of mode.
const switchGap = 5 * time.Second

// leader waits until a running manager holds the lease, and returns its pod.
func leader() *corev1.Pod {
	GinkgoHelper()
	pod := &corev1.Pod{}
	Eventually(func(g Gomega) {
		lease := &coordinationv1.Lease{}
		g.Expect(cluster.Get(context.Background(), client.ObjectKey{Namespace: "salver-system", Name: "salver-manager"}, lease)).To(Succeed())
		g.Expect(time.Since(lease.Spec.RenewTime.Time)).To(BeNumerically("<", 3*time.Second))
		name, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
		g.Expect(cluster.Get(context.Background(), client.ObjectKey{Namespace: "salver-system", Name: name}, pod)).To(Succeed())
		g.Expect(pod.Status.ContainerStatuses).To(ConsistOf(HaveField("State.Running", Not(BeNil()))))
	}).Should(Succeed())
	return pod
}

// kill gives a manager no chance to let go of the lease. Its pod goes too, as when a node is lost.
func kill(manager *corev1.Pod) {
	GinkgoHelper()
	run("ctr", "-n", "k8s.io", "task", "kill", "--signal=SIGKILL", strings.TrimPrefix(manager.Status.ContainerStatuses[0].ContainerID, "containerd://"))
	Expect(cluster.Delete(context.Background(), manager, client.GracePeriodSeconds(0))).To(Succeed())
}

var _ = Describe("The leader of two managers is killed", chaos, slow, Serial, func() {
	BeforeEach(func() {
		scaleForSpec("salver-system", "salver-manager", 2)
	})

	inEachMode("at a random moment of each step of a rollout", func(mode string) {
		traffic, random := serveAUnderLoad(mode), dice(mode)
		step := func(reason string, history []model, split map[model]int, fields ...string) {
			GinkgoHelper()
			manager, delay := leader(), time.Duration(random.IntN(2500))*time.Millisecond
			ns.Serve(mode, fields...)
			time.Sleep(delay)
			kill(manager)
			timed("killed after "+delay.String()+"; a new leader had the service ready", func() {
				leader()
				ns.Await(reason)
			})
			expectSplit(address(), split)
			Expect(ns.History()).To(HaveLen(len(history)))
			for i, m := range history {
				Expect(ns.History()[i]).To(Equal(m.uri()))
			}
		}
		step(v1beta1.ReasonAvailable, []model{modelA, modelB}, map[model]int{modelB: 100}, modelB.spec())
		if mode == "knative" {
			step(v1beta1.ReasonCanary, []model{modelA, modelB}, map[model]int{modelB: 70, modelC: 30}, modelC.spec(), "canaryTrafficPercent: 30")
		}
		step(v1beta1.ReasonAvailable, []model{modelA, modelB, modelC}, map[model]int{modelC: 100}, modelC.spec())
		step("ModelNotFound", []model{modelA, modelB, modelC}, map[model]int{modelC: 100}, modelA.at(privateURI()))
		step(v1beta1.ReasonAvailable, []model{modelB, modelC, modelA}, map[model]int{modelA: 100}, modelA.spec())
		expectNoOrphans(mode)
		traffic.expectNoneLost(modelA, modelB, modelC)
	})

	// switchTo kills the leader when wait returns, and gives the longest time between two answers.
	switchTo := func(mode string, wait func()) time.Duration {
		GinkgoHelper()
		traffic, manager := impatientLoad(), leader()
		ns.Serve(mode, modelA.spec())
		wait()
		kill(manager)
		leader()
		ns.AwaitMode(mode)
		expectOnly(address(), modelA)
		traffic.expectNoneWrong(modelA)
		expectNoOrphans(mode)
		Expect(ns.History()).To(HaveLen(1))
		return traffic.longestGap().Round(100 * time.Millisecond)
	}

	It("at a random moment of a switch of mode, both ways", func() {
		serveAUnderLoad("knative").stop()
		random := dice("")
		for _, mode := range []string{"raw", "knative", "raw", "knative"} {
			delay := time.Duration(random.IntN(3500)) * time.Millisecond
			gap := switchTo(mode, func() { time.Sleep(delay) })
			note("to %s, killed after %s: a gap of %s", mode, delay, gap)
			Expect(gap).To(BeNumerically("<", switchGap))
		}
	})

	It("as soon as the old mode has lost the address, both ways", func() {
		serveAUnderLoad("knative").stop()
		for _, mode := range []string{"raw", "knative"} {
			old := &corev1.Service{}
			Expect(ns.Read("m", old)).To(Succeed())
			gap := switchTo(mode, func() {
				Eventually(func() bool {
					now := &corev1.Service{}
					return ns.Read("m", now) != nil || !slices.EqualFunc(now.OwnerReferences, old.OwnerReferences,
						func(a, b metav1.OwnerReference) bool { return a.UID == b.UID })
				}).WithPolling(time.Millisecond).Should(BeTrue())
			})
			note("to %s: a gap of %s", mode, gap)
			Expect(gap).To(BeNumerically("<", switchGap))
		}
	})
})
