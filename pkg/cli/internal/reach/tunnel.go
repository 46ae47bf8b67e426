package reach

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/httpstream"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"

	"github.com/salver-dev/salver/pkg/controller/diagnosis"
)

const podCheckInterval = time.Second

// forwardToServer opens a tunnel to a pod's serving container.
func (f PortForwarder) forwardToServer(ctx context.Context, pod *corev1.Pod) (*Server, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	go f.watch(ctx, pod, cancel)
	address, err := f.forwardTo(ctx, pod.Namespace, pod.Name, diagnosis.Server(pod).Ports[0].ContainerPort)
	if err != nil {
		cancel(err)
		return nil, err
	}
	return &Server{URL: address, tunnel: ctx}, nil
}

// watch calls cancel once the pod's serving container has ended. If a container dies while a
// request is being written to it, the tunnel can stay open and pass nothing, so no connection reports the loss.
func (f PortForwarder) watch(ctx context.Context, pod *corev1.Pod, cancel context.CancelCauseFunc) {
	stillRuns := func(now corev1.Pod) bool {
		status := diagnosis.ServerStatus(&now)
		return now.UID == pod.UID && status.State.Running != nil && status.RestartCount == diagnosis.ServerStatus(pod).RestartCount
	}
	// Listing takes no permission beyond that of finding the pod.
	byName := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, pod.Name).String()}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if pods, err := f.Core.CoreV1().Pods(pod.Namespace).List(ctx, byName); err == nil && !slices.ContainsFunc(pods.Items, stillRuns) {
			cancel(fmt.Errorf("the server in the pod %s has stopped", pod.Name))
		}
	}, podCheckInterval)
}

func (f PortForwarder) forwardTo(ctx context.Context, namespace, pod string, port int32) (string, error) {
	location := f.Core.CoreV1().RESTClient().Post().Namespace(namespace).Resource("pods").Name(pod).SubResource("portforward").URL()
	transport, upgrader, err := spdy.RoundTripperFor(f.Config)
	if err != nil {
		return "", err
	}
	// WebSockets come first, as in kubectl: some proxies before an API server pass nothing else.
	tunnel, err := portforward.NewSPDYOverWebsocketDialer(location, f.Config)
	if err != nil {
		return "", err
	}
	dialer := portforward.NewFallbackDialer(tunnel, spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, location),
		func(err error) bool { return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err) })
	ready, failed := make(chan struct{}), make(chan error, 1)
	forwarder, err := portforward.NewOnAddresses(dialer, []string{"127.0.0.1"}, []string{fmt.Sprint("0:", port)}, ctx.Done(), ready, io.Discard, io.Discard)
	if err != nil {
		return "", err
	}
	go func() { failed <- forwarder.ForwardPorts() }()
	select {
	case err := <-failed:
		return "", cmp.Or(err, context.Cause(ctx))
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-ready:
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("http://127.0.0.1:%d", ports[0].Local), nil
}
