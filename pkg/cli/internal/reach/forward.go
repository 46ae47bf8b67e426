package reach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
)

// PortForwarder reaches a component's pods through the API server.
type PortForwarder struct {
	Config    *rest.Config
	Core      kubernetes.Interface
	Service   *v1beta1.InferenceService
	Component string
	// Tag, unless it is empty, is the side of a canary to reach.
	Tag string
	Say func(format string, args ...any)
}

// Forward returns a server on loopback, for as long as ctx lasts. It leads to a pod of the template with the
// most requests, so that during a canary two calls agree.
func (f PortForwarder) Forward(ctx context.Context) (*Server, error) {
	traffic := f.Service.Status.Components[f.Component].Traffic
	if len(traffic) == 0 {
		return nil, errors.New("it takes no requests yet")
	}
	target := slices.MaxFunc(traffic, func(a, b v1beta1.TrafficTarget) int { return cmp.Compare(a.Percent, b.Percent) })
	if i := slices.IndexFunc(traffic, func(t v1beta1.TrafficTarget) bool { return t.Tag == f.Tag }); f.Tag != "" && i >= 0 {
		target = traffic[i]
	} else if target.Percent < 100 {
		f.Say("Through a port-forward only the template %s answers, which has %d%% of the requests.", target.Template, target.Percent)
	}
	pod, err := f.readyPod(ctx, target)
	if pod == nil && err == nil && target.RevisionName != "" {
		f.Say("Waking %s.", f.Service.Name)
		err = wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (done bool, err error) {
			if err = f.wake(ctx, target.RevisionName); err == nil {
				pod, err = f.readyPod(ctx, target)
			}
			return pod != nil, err
		})
	}
	if pod == nil {
		return nil, cmp.Or(err, errors.New("it has no ready pod: see salver describe"))
	}
	return f.forwardToServer(ctx, pod)
}

// ForwardToLatest is Forward to a pod of the newest template. It wakes nothing.
func (f PortForwarder) ForwardToLatest(ctx context.Context) (*Server, error) {
	pod, err := f.readyPod(ctx, v1beta1.TrafficTarget{Template: f.Service.Status.Components[f.Component].Template})
	if pod == nil {
		return nil, cmp.Or(err, errors.New("it has no ready pod"))
	}
	return f.forwardToServer(ctx, pod)
}

func (f PortForwarder) readyPod(ctx context.Context, target v1beta1.TrafficTarget) (*corev1.Pod, error) {
	selector := labels.Set{v1beta1.ServiceLabel: f.Service.Name, v1beta1.ComponentLabel: f.Component, v1beta1.TemplateLabel: target.Template}
	pods, err := f.Core.CoreV1().Pods(f.Service.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil && diagnosis.IsReady(&pod) {
			return &pod, nil
		}
	}
	return nil, nil
}

// wake sends a request to where the revision's Service leads while it sleeps, which is Knative's activator.
// The API server's own proxy refuses a pod of another namespace.
func (f PortForwarder) wake(ctx context.Context, revision string) error {
	ctx, done := context.WithCancel(ctx)
	defer done()
	list, err := f.Core.DiscoveryV1().EndpointSlices(f.Service.Namespace).List(ctx, metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + revision})
	if err != nil {
		return err
	}
	for _, slice := range list.Items {
		if len(slice.Endpoints) == 0 || len(slice.Ports) == 0 || slice.Endpoints[0].TargetRef == nil {
			continue
		}
		activator := slice.Endpoints[0].TargetRef
		address, err := f.forwardTo(ctx, activator.Namespace, activator.Name, ptr.Deref(slice.Ports[0].Port, 0))
		if err != nil {
			return fmt.Errorf("it is asleep, and waking it from here takes the right to port-forward in %s (or set minReplicas: 1): %w", activator.Namespace, err)
		}
		server := Server{URL: address, header: http.Header{"Knative-Serving-Namespace": {f.Service.Namespace}, "Knative-Serving-Revision": {revision}}}
		// Any answer of the server's will do.
		if _, err := server.Call(ctx, "/", nil); !errors.As(err, new(*StatusError)) {
			return err
		}
	}
	return nil
}
