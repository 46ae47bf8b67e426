package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

const (
	// discoveryPeriod is how soon a mode is noticed once its kinds are installed.
	discoveryPeriod = 3 * time.Second
	// syncTimeout ends the wait for a kind that cannot be listed, as when the role lacks it or it has just gone.
	syncTimeout = time.Minute
)

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// modeWatcher is the source of events for the deployers' kinds. It watches each mode's kinds while the
// cluster has them, so that a mode is unavailable without them, and not fatal.
type modeWatcher struct {
	*reconciler
	cache   cache.Cache
	apis    discovery.DiscoveryInterface
	watched map[schema.GroupVersionKind]bool
	// checked is closed once every mode is known to be available or not.
	checked chan struct{}
}

var _ source.SyncingSource = (*modeWatcher)(nil)

func newModeWatcher(r *reconciler, c cache.Cache, apis discovery.DiscoveryInterface) *modeWatcher {
	return &modeWatcher{reconciler: r, cache: c, apis: apis, watched: map[schema.GroupVersionKind]bool{}, checked: make(chan struct{})}
}

func (w *modeWatcher) String() string { return "the deployers' kinds" }

func (w *modeWatcher) Start(ctx context.Context, q queue) error {
	first := true
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		var errs error
		for _, m := range w.modes.all {
			errs = errors.Join(errs, w.follow(ctx, m, q))
		}
		if errs != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(errs, "finding out which modes the cluster can run")
		} else if first {
			first = false
			close(w.checked)
		}
	}, discoveryPeriod)
	return nil
}

// WaitForSync holds the first pass back. Otherwise a restart would report every mode as unavailable.
func (w *modeWatcher) WaitForSync(ctx context.Context) error {
	select {
	case <-w.checked:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *modeWatcher) follow(ctx context.Context, m *mode, q queue) error {
	missing, err := w.missing(m)
	if err != nil {
		return err
	}
	available := len(missing) == 0
	if available {
		for _, k := range m.kinds {
			if err := w.watch(ctx, k, q); err != nil {
				return err
			}
		}
	}
	if m.watched.Swap(available) != available {
		log.FromContext(ctx).Info("a mode's availability changed", "mode", m.Mode, "available", available)
		for _, request := range w.servicesIn(ctx, "") {
			q.Add(request)
		}
	}
	// Kinds go one by one, so some may be missed only after the mode has become unavailable.
	for _, k := range missing {
		if w.watched[k.gvk] {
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

// watch returns once the cache holds the kind.
func (w *modeWatcher) watch(ctx context.Context, k kind, q queue) error {
	if w.watched[k.gvk] {
		return nil
	}
	filling, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	if _, err := w.cache.GetInformer(filling, k.object); err != nil {
		return errors.Join(err, w.cache.RemoveInformer(ctx, k.object))
	}
	if err := w.cache.IndexField(ctx, k.object, serviceIndex, serviceOf); err != nil {
		return err
	}
	w.watched[k.gvk] = true
	return source.Kind(w.cache, k.object, byLabel).Start(ctx, q)
}
