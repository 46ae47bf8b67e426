package controller

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/discovery"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/apply"
	"github.com/salver-dev/salver/pkg/controller/internal/collect"
	"github.com/salver-dev/salver/pkg/controller/internal/probe"
	"github.com/salver-dev/salver/pkg/deployer"
)

// The cache's indexes, so that a pass costs the same however many services there are.
const (
	serviceIndex = "service"
	targetIndex  = "scaleTarget"
)

// workers lets a slow write for one service hold up no other.
const workers = 8

// CacheOptions keeps other people's pods, Deployments and Services out of the manager's memory.
func CacheOptions() (cache.Options, error) {
	labelled, err := labels.NewRequirement(v1beta1.ServiceLabel, selection.Exists, nil)
	if err != nil {
		return cache.Options{}, err
	}
	everything := cache.ByObject{Label: labels.Everything()}
	return cache.Options{
		DefaultLabelSelector: labels.NewSelector().Add(*labelled),
		DefaultTransform:     apply.TrimOwnership,
		// A kind can go in the middle of a pass. The next read would watch it anew, and wait for it for ever.
		ReaderFailOnMissingInformer: true,
		ByObject: map[client.Object]cache.ByObject{
			&v1beta1.InferenceService{}:      everything,
			&v1beta1.ServingRuntime{}:        everything,
			&v1beta1.ClusterServingRuntime{}: everything,
			// Anyone's autoscaler may aim at one of our workloads.
			&autoscalingv2.HorizontalPodAutoscaler{}: everything,
			// Anyone's budget may select our pods.
			&policyv1.PodDisruptionBudget{}: everything,
			&corev1.ServiceAccount{}:        {Label: labels.Everything(), Transform: trimAccount},
		},
	}, nil
}

// Dialer opens connections, as a net.Dialer does.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Options configures the controller.
type Options struct {
	// DefaultMode is the mode of a service with no annotation.
	DefaultMode string
	// ProbeAddresses holds Ready back until a service's address answers.
	ProbeAddresses bool
	// Pods, if it is not nil, opens the connections to pods' inner ports in place of the network.
	Pods Dialer
}

// Setup is SetupWithOptions with only a default mode.
func Setup(ctx context.Context, mgr ctrl.Manager, defaultMode string, deployers []deployer.Deployer) error {
	return SetupWithOptions(ctx, mgr, Options{DefaultMode: defaultMode}, deployers)
}

// SetupWithOptions adds the controller to a manager that was made with CacheOptions, and whose scheme has
// the deployers' kinds.
func SetupWithOptions(ctx context.Context, mgr ctrl.Manager, options Options, deployers []deployer.Deployer) error {
	ms, err := newModes(mgr.GetScheme(), options.DefaultMode, deployers)
	if err != nil {
		return err
	}
	apis, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	indexer := mgr.GetFieldIndexer()
	if err := errors.Join(
		indexer.IndexField(ctx, &corev1.Pod{}, serviceIndex, serviceOf),
		indexer.IndexField(ctx, &appsv1.ControllerRevision{}, serviceIndex, serviceOf),
		indexer.IndexField(ctx, &autoscalingv2.HorizontalPodAutoscaler{}, targetIndex, scaleTarget),
	); err != nil {
		return err
	}

	r := &reconciler{
		client: mgr.GetClient(), live: mgr.GetAPIReader(), events: mgr.GetEventRecorderFor("salver"), modes: ms,
		removed: utilcache.NewExpiring(), requeuer: newRequeuer(), addressChecks: utilcache.NewExpiring(), enqueued: make(chan event.GenericEvent),
		collector: &collect.Collector{Dial: cmp.Or[Dialer](options.Pods, &net.Dialer{}).DialContext},
	}
	if options.ProbeAddresses {
		r.prober = &probe.Prober{}
	}
	byNamespace := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []ctrl.Request {
		return r.servicesIn(ctx, object.GetNamespace())
	})
	build := ctrl.NewControllerManagedBy(mgr).Named("inferenceservice")
	// The builder's own watches would wait for every kind in the cache, even one of a mode that cannot be listed.
	for object, handle := range map[client.Object]handler.EventHandler{
		&v1beta1.InferenceService{}:              &handler.EnqueueRequestForObject{},
		&corev1.Pod{}:                            byLabel,
		&appsv1.ControllerRevision{}:             byLabel,
		&autoscalingv2.HorizontalPodAutoscaler{}: byScaleTarget,
		&corev1.ServiceAccount{}:                 byNamespace,
		&v1beta1.ServingRuntime{}:                byNamespace,
		&v1beta1.ClusterServingRuntime{}:         byNamespace,
	} {
		informer, err := mgr.GetCache().GetInformer(ctx, object)
		if err != nil {
			return err
		}
		build = build.WatchesRawSource(&source.Informer{Informer: informer, Handler: handle})
	}
	return build.
		WatchesRawSource(source.Channel(r.enqueued, &handler.EnqueueRequestForObject{})).
		WatchesRawSource(newModeWatcher(r, mgr.GetCache(), apis)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             r.requeuer,
			// One process makes a new manager after each outage.
			SkipNameValidation: ptr.To(true),
		}).
		Complete(r)
}

func serviceOf(object client.Object) []string {
	if name := object.GetLabels()[v1beta1.ServiceLabel]; name != "" {
		return []string{name}
	}
	return nil
}

func requests(namespace string, names ...string) (all []ctrl.Request) {
	for _, name := range names {
		all = append(all, ctrl.Request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}})
	}
	return all
}

var byLabel = handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request {
	return requests(object.GetNamespace(), serviceOf(object)...)
})

// byScaleTarget finds the service of a workload from its name, <service>-<component>.
var byScaleTarget = handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request {
	target := object.(*autoscalingv2.HorizontalPodAutoscaler).Spec.ScaleTargetRef.Name
	for _, component := range v1beta1.ComponentNames {
		if name, ok := strings.CutSuffix(target, "-"+component); ok {
			return requests(object.GetNamespace(), name)
		}
	}
	return nil
})

// servicesIn lists the services of a namespace, or of the cluster if it is "".
func (r *reconciler) servicesIn(ctx context.Context, namespace string) (all []ctrl.Request) {
	var list v1beta1.InferenceServiceList
	if err := r.client.List(ctx, &list, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "listing InferenceServices")
	}
	for i := range list.Items {
		all = append(all, requests(list.Items[i].Namespace, list.Items[i].Name)...)
	}
	return all
}
