package main

import (
	"context"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/rest"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/standin"
)

// startStandIn plays the controllers that would run pods, one service at a time. It returns its cache.
func startStandIn(config *rest.Config, live client.Client) (cached client.Reader, stop func()) {
	mgr := must(ctrl.NewManager(config, ctrl.Options{Scheme: live.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}}))
	serviceOf := func(object client.Object) []string { return []string{object.GetLabels()[v1beta1.ServiceLabel]} }
	builder := ctrl.NewControllerManagedBy(mgr).Named("standin").WithOptions(controller.Options{MaxConcurrentReconciles: 4})
	for _, kind := range []client.Object{&appsv1.Deployment{}, &servingv1.Route{}, &servingv1.Service{}, &servingv1.Revision{}} {
		check(mgr.GetFieldIndexer().IndexField(ctx, kind, "service", serviceOf))
		builder = builder.Watches(kind, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request {
			return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: serviceOf(object)[0]}}}
		}))
	}
	check(builder.Complete(reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		objects, err := standin.List(ctx, mgr.GetCache(), client.MatchingFields{"service": request.Name})
		if err == nil {
			err = standin.Advance(ctx, live, objects, func(string) standin.Outcome { return standin.Ready }, func(client.Object, []client.Object) {})
		}
		return ctrl.Result{}, err
	})))
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { check(mgr.Start(ctx)) })
	mgr.GetCache().WaitForCacheSync(ctx)
	return mgr.GetCache(), func() {
		cancel()
		running.Wait()
	}
}
