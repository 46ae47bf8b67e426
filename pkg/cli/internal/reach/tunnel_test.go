package reach

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/utils/ptr"
)

func runningPod() *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "m-1", UID: "first"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "model"}}},
		Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
			{Name: "model", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
		}},
	}
}

// watched returns a context that ends with the server of runningPod.
func watched(t *testing.T, f PortForwarder) context.Context {
	ctx, cancel := context.WithCancelCause(t.Context())
	go f.watch(ctx, runningPod(), cancel)
	return ctx
}

func TestATunnelLastsAsLongAsItsContainer(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*corev1.Pod)
		ends   bool
	}{
		"draining":  {func(p *corev1.Pod) { p.DeletionTimestamp = ptr.To(metav1.Now()) }, false},
		"exited":    {func(p *corev1.Pod) { p.Status.ContainerStatuses[0].State.Running = nil }, true},
		"restarted": {func(p *corev1.Pod) { p.Status.ContainerStatuses[0].RestartCount++ }, true},
		"replaced":  {func(p *corev1.Pod) { p.UID = "second" }, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, core := NewWithT(t), fake.NewClientset(runningPod())
				tunnel := watched(t, PortForwarder{Core: core})
				time.Sleep(time.Minute)
				g.Expect(tunnel.Err()).To(Succeed())

				changed := runningPod()
				c.change(changed)
				g.Expect(core.CoreV1().Pods("team").Update(t.Context(), changed, metav1.UpdateOptions{})).NotTo(BeNil())
				time.Sleep(2 * podCheckInterval)
				g.Expect(tunnel.Err() != nil).To(Equal(c.ends))
			})
		})
	}
}

func TestACallThroughASilentTunnelFailsOnceThePodIsGone(t *testing.T) {
	g, core := NewWithT(t), fake.NewClientset(runningPod())
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		g.Expect(core.CoreV1().Pods("team").Delete(r.Context(), "m-1", metav1.DeleteOptions{})).To(Succeed())
		select {
		case <-r.Context().Done():
		case <-time.After(time.Minute):
		}
	}))
	defer silent.Close()
	server := &Server{URL: silent.URL, tunnel: watched(t, PortForwarder{Core: core})}

	_, err := server.WithModel("m").Call(t.Context(), "/v1/models/m", nil)
	g.Expect(err).To(MatchError(ContainSubstring("the server in the pod m-1 has stopped")))
}
