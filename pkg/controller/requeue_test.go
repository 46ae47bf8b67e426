package controller

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

func TestAStalledServiceIsPolledLessAndLessUntilSomethingChanges(t *testing.T) {
	g, request := NewWithT(t), ctrl.Request{}
	p := &pass{reconciler: &reconciler{requeuer: newRequeuer()}, isvc: &v1beta1.InferenceService{}}
	status := &v1beta1.InferenceServiceStatus{}
	status.MarkStalled(v1beta1.ReasonNotOwned, "")
	after := func(lasted time.Duration) time.Duration {
		known, _ := p.requeuer.states.Get(request)
		p.requeuer.states.Set(request, state{known.(state).description, time.Now().Add(-lasted)}, time.Hour)
		return p.nextPass(request, status).Round(time.Second)
	}
	g.Expect(p.nextPass(request, status)).To(Equal(5 * time.Second))
	g.Expect(after(2 * time.Minute)).To(Equal(30 * time.Second))
	g.Expect(after(24 * time.Hour)).To(Equal(2 * time.Minute))

	status.ObservedGeneration++
	g.Expect(after(24*time.Hour)).To(Equal(5*time.Second), "an edit starts afresh")
	p.recheckWithin(7 * time.Second)
	g.Expect(after(24*time.Hour)).To(Equal(7*time.Second), "a retry that is due is not put off")

	p.recheckAfter = 0
	status.MarkReady(v1beta1.ReasonAvailable, "")
	g.Expect(p.nextPass(request, status)).To(BeZero())
}

func TestAFailedWriteKeepsThePassesOwnWait(t *testing.T) {
	g, requeuer, request := NewWithT(t), newRequeuer(), ctrl.Request{}
	requeuer.retryAfter(request, time.Minute)
	g.Expect(requeuer.When(request)).To(Equal(time.Minute))
	g.Expect(requeuer.When(request)).To(Equal(10*time.Millisecond), "any other error is retried at once")
}
