// Package controller reconciles InferenceServices. It asks a deployer what should exist, applies that,
// records the history and writes the status. It never asks which mode it is in.
package controller

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/tools/record"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/pkg/controller/internal/collect"
	"github.com/salver-dev/salver/pkg/controller/internal/probe"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// +kubebuilder:rbac:groups=serving.salver.dev,resources=inferenceservices;servingruntimes;clusterservingruntimes,verbs=list;watch
// +kubebuilder:rbac:groups=serving.salver.dev,resources=inferenceservices/status;inferenceservices/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=events,verbs=list;create;patch
// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=list;watch

type reconciler struct {
	client client.Client
	live   client.Reader
	events record.EventRecorder
	modes  *modes
	// removed has, by an object's UID, when it was first seen to be no longer needed.
	removed  *cache.Expiring
	requeuer *requeuer
	// prober is nil if no address is to be called. addressChecks has each service's check, by its UID.
	prober        *probe.Prober
	addressChecks *cache.Expiring
	enqueued      chan event.GenericEvent
	// collector has the evidence of the rollouts that are being judged.
	collector *collect.Collector
}

// pass is one reconcile of one service.
type pass struct {
	*reconciler
	isvc *v1beta1.InferenceService

	// available has the modes that the cluster could run when the pass began.
	available []*mode
	observed  map[string]deployer.Observed // by mode
	histories map[string]history.History   // by component
	judges    map[string]*judge            // by component
	workloads []workload.Workload
	evictions []eviction
	keys      keyState
	// autoscalerEvents has, by template, the events of one pod that waits for a node.
	autoscalerEvents map[string][]corev1.Event

	// target is the mode that the service asks for. It is nil if the service cannot run in it.
	target *mode
	// standby is true while another mode keeps the address.
	standby bool
	// specError is why the spec cannot be rolled out.
	specError *deployer.Failure
	// applyErr is what went wrong in writing the plan.
	applyErr error
	// planned is true once the target's plan has been applied. skippedNotes says which of its optional objects were refused.
	planned      bool
	skippedNotes []string
	// externalScaler says whose autoscaler drives a workload, if anyone's does.
	externalScaler string
	// transformerReady lets a new transformer take the address.
	transformerReady bool
	// recheckAfter, unless it is 0, is when another pass is due even if nothing changes.
	recheckAfter time.Duration
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	p := &pass{reconciler: r, isvc: &v1beta1.InferenceService{}, available: r.modes.available()}
	if err := r.client.Get(ctx, request.NamespacedName, p.isvc); err != nil || p.isvc.DeletionTimestamp != nil {
		if client.IgnoreNotFound(err) == nil {
			r.collector.Stop(request.NamespacedName)
			forgetRollouts(request.NamespacedName)
		}
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if unsynced := r.modes.unsynced(p.isvc, p.available); unsynced != nil {
		return ctrl.Result{}, p.awaitMode(ctx, unsynced)
	}
	if err := p.observe(ctx); err != nil {
		return ctrl.Result{}, err
	}
	if err := p.resolve(ctx); err != nil {
		return ctrl.Result{}, err
	}
	if err := p.observePods(ctx); err != nil {
		return ctrl.Result{}, err
	}
	if p.target != nil {
		if err := p.rollOut(ctx); err != nil {
			return ctrl.Result{}, err
		}
	}
	p.dropStaleBudgets(ctx)

	status := p.status(ctx)
	if err := p.writeStatus(ctx, status); err != nil {
		return ctrl.Result{}, err
	}
	wait := p.nextPass(request, status)
	// The service goes with its namespace, and until then every new object is refused.
	if writeErr := p.retryableError(); writeErr != nil && !apierrors.HasStatusCause(writeErr, corev1.NamespaceTerminatingCause) {
		r.requeuer.retryAfter(request, wait)
		return ctrl.Result{}, errors.New(p.redact(writeErr.Error()))
	}
	return ctrl.Result{RequeueAfter: wait}, nil
}

// enqueue asks for a pass from outside one.
func (r *reconciler) enqueue(ctx context.Context, isvc client.Object) {
	select {
	case r.enqueued <- event.GenericEvent{Object: isvc}:
	case <-ctx.Done():
	}
}

// service returns the service as a mode's deployer is to see it.
func (p *pass) service(m *mode) deployer.Service {
	service := deployer.Service{
		Namespace: p.isvc.Namespace, Name: p.isvc.Name,
		Labels: p.isvc.Labels, Annotations: p.isvc.Annotations,
		Standby: p.standby && m == p.target,
	}
	front := p.frontOf(m)
	for _, w := range p.workloads {
		w.Mode, w.Front = m.Mode, w.Component == front
		if p.judges[w.Component].rejected() {
			w.Candidate = *w.Baseline
		}
		// The old mode still runs the baseline, so the new one needs it only for a canary.
		if service.Standby && !w.Canary() && !w.Settled() {
			w.Baseline = nil
		}
		service.Workloads = append(service.Workloads, w)
	}
	return service
}

func (p *pass) report(m *mode) deployer.Report {
	return m.Report(p.service(m), p.observed[m.Mode], p.applyErr)
}

func (p *pass) fail(err error) { p.applyErr = errors.Join(p.applyErr, err) }
