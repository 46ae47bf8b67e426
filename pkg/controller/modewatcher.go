package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

const (
	// discoveryPeriod is how soon a mode is noticed once its kinds are installed.
	discoveryPeriod = 3 * time.Second
	// syncWait is how long one round waits for a mode's kinds, and so the longest that one mode holds up another.
	syncWait = 2 * time.Second
	// syncTimeout is how long a mode's kinds may take to sync before its services report it, as when the role lacks a kind.
	syncTimeout = 20 * time.Second
)

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// modeWatcher is the source of events for the deployers' kinds. It watches a mode's kinds only while the cluster has them,
// so that a missing CRD makes the mode unavailable and does not stop the manager.
type modeWatcher struct {
	*reconciler
	cache cache.Cache
	apis  discovery.DiscoveryInterface
	// informers has the kinds that the cache is asked to hold, and watched those that it does hold.
	informers map[schema.GroupVersionKind]cache.Informer
	watched   map[schema.GroupVersionKind]bool
	// unsyncedSince is when each mode was first neither available nor absent.
	unsyncedSince map[*mode]time.Time
	// checked is closed after the first round.
	checked chan struct{}
}

var _ source.SyncingSource = (*modeWatcher)(nil)

func newModeWatcher(r *reconciler, c cache.Cache, apis discovery.DiscoveryInterface) *modeWatcher {
	return &modeWatcher{
		reconciler: r, cache: c, apis: apis, checked: make(chan struct{}), unsyncedSince: map[*mode]time.Time{},
		informers: map[schema.GroupVersionKind]cache.Informer{}, watched: map[schema.GroupVersionKind]bool{},
	}
}

func (w *modeWatcher) String() string { return "the deployers' kinds" }

func (w *modeWatcher) Start(ctx context.Context, q queue) error {
	checked := sync.OnceFunc(func() { close(w.checked) })
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		for _, m := range w.modes.all {
			w.follow(ctx, m, q)
		}
		checked()
	}, discoveryPeriod)
	return nil
}

// WaitForSync holds the first pass back, so that it sees what a service has in every mode that works.
func (w *modeWatcher) WaitForSync(ctx context.Context) error {
	select {
	case <-w.checked:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// follow brings a mode's state up to date, and looks at every service again if it has changed.
func (w *modeWatcher) follow(ctx context.Context, m *mode, q queue) {
	describe := func() string { return fmt.Sprint(m.watched.Load(), m.absent.Load(), m.problem.Load() != nil) }
	before := describe()
	missing, err := w.missing(m)
	switch {
	case err != nil: // what is cached stays in use
	case slices.ContainsFunc(missing, func(k kind) bool { return !k.optional }):
		m.absent.Store(true)
		m.watched.Store(false)
		err = w.forget(ctx, missing)
	default:
		m.absent.Store(false)
		err = errors.Join(w.forget(ctx, missing), w.watch(ctx, m, missing, q))
		m.watched.Store(err == nil)
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		log.FromContext(ctx).Error(err, "finding out whether the cluster can run a mode", "mode", m.Mode)
	}
	w.updateProblem(m, err)
	if describe() != before {
		log.FromContext(ctx).Info("a mode's availability changed", "mode", m.Mode, "available", m.watched.Load())
		for _, request := range w.servicesIn(ctx, "") {
			q.Add(request)
		}
	}
}

func (w *modeWatcher) updateProblem(m *mode, err error) {
	since, known := w.unsyncedSince[m]
	switch {
	case m.watched.Load() || m.absent.Load():
		delete(w.unsyncedSince, m)
		m.problem.Store(nil)
	case !known:
		w.unsyncedSince[m] = time.Now()
	case time.Since(since) >= syncTimeout && m.problem.Load() == nil:
		m.problem.Store(ptr.To(fmt.Sprintf("The manager cannot read what %s mode needs (%v), and leaves this service as it is. "+
			"Check its role, and its log: kubectl -n salver-system logs deployment/salver-manager.", m.Mode, err)))
	}
}

// forget stops watching kinds that the cluster no longer has. CRDs are deleted one by one, so it also runs for a mode that
// is already absent.
func (w *modeWatcher) forget(ctx context.Context, missing []kind) (err error) {
	for _, k := range missing {
		k.cached.Store(false)
		if w.informers[k.gvk] != nil {
			delete(w.informers, k.gvk)
			delete(w.watched, k.gvk)
			err = errors.Join(err, w.cache.RemoveInformer(ctx, k.object))
		}
	}
	return err
}

func (w *modeWatcher) missing(m *mode) (missing []kind, err error) {
	served := map[schema.GroupVersion][]metav1.APIResource{}
	for _, k := range m.kinds {
		gv := k.gvk.GroupVersion()
		if _, asked := served[gv]; !asked {
			switch list, err := w.apis.ServerResourcesForGroupVersion(gv.String()); {
			case apierrors.IsNotFound(err):
				served[gv] = nil
			case err != nil:
				return nil, err
			default:
				served[gv] = list.APIResources
			}
		}
		if !slices.ContainsFunc(served[gv], func(r metav1.APIResource) bool { return r.Kind == k.gvk.Kind }) {
			missing = append(missing, k)
		}
	}
	return missing, nil
}

// watch fails unless the cache holds all the kinds that a mode needs. One that cannot be listed keeps trying by itself.
func (w *modeWatcher) watch(ctx context.Context, m *mode, missing []kind, q queue) error {
	kinds := slices.DeleteFunc(slices.Clone(m.kinds), func(k kind) bool { return slices.Contains(missing, k) })
	for _, k := range kinds {
		if w.informers[k.gvk] == nil {
			informer, err := w.cache.GetInformer(ctx, k.object, cache.BlockUntilSynced(false))
			if err != nil {
				return err
			}
			w.informers[k.gvk] = informer
		}
	}
	filling, cancel := context.WithTimeout(ctx, syncWait)
	defer cancel()
	for _, k := range kinds {
		switch informer := w.informers[k.gvk]; {
		case w.watched[k.gvk]:
		case toolscache.WaitForCacheSync(filling.Done(), informer.HasSynced):
			w.watched[k.gvk] = true
			if err := w.cache.IndexField(ctx, k.object, serviceIndex, serviceOf); err != nil {
				return err
			}
			k.cached.Store(true) // before the first event
			var events source.Source = &source.Informer{Informer: informer, Handler: byLabel}
			if isBudget(k.object) {
				events = w.budgetEvents(informer)
			}
			if err := events.Start(ctx, q); err != nil {
				return err
			}
		case !k.optional:
			return fmt.Errorf("it cannot list the kind %s", k.gvk.GroupKind())
		}
		k.cached.Store(w.watched[k.gvk])
	}
	return nil
}
