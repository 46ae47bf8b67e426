package manager

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
)

const (
	retryPeriod    = time.Second
	requestTimeout = 5 * time.Second
)

type apiServer struct{ client rest.Interface }

func newAPIServer(config *rest.Config) (apiServer, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return apiServer{}, err
	}
	return apiServer{client.RESTClient()}, nil
}

// ask checks that the API server is ready. A 401, 403 or 404 counts as ready, because waiting would not change it.
func (a apiServer) ask(ctx context.Context) error {
	err := a.client.Get().AbsPath("/readyz").Timeout(requestTimeout).MaxRetries(0).Do(ctx).Error()
	if apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (a apiServer) answers(ctx context.Context) bool { return a.ask(ctx) == nil }

// await returns true once the API server is ready, and false if ctx ends first.
func (a apiServer) await(ctx context.Context) bool {
	var logged time.Time
	return wait.PollUntilContextCancel(ctx, retryPeriod, true, func(ctx context.Context) (bool, error) {
		err := a.ask(ctx)
		if err != nil && ctx.Err() == nil && time.Since(logged) > time.Minute {
			logged = time.Now()
			ctrl.Log.Error(err, "waiting for the API server")
		}
		return err == nil, nil
	}) == nil
}
