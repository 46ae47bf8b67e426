package controller

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/validation"
)

// mode is a deployer, and whether the cluster can run it.
type mode struct {
	deployer.Deployer
	deployer.Description
	kinds []kind
	// watched is true while the cluster has all the kinds that it needs and the cache holds them.
	watched atomic.Bool
	// absent is true while the cluster is known to lack one of them.
	absent atomic.Bool
	// problem says why the mode is neither watched nor absent, once that has lasted for syncTimeout.
	problem atomic.Pointer[string]
}

type kind struct {
	gvk    schema.GroupVersionKind
	object client.Object
	list   client.ObjectList
	owned  bool
	// An optional kind is observed only while cached is true.
	optional bool
	cached   *atomic.Bool
}

type modes struct {
	all []*mode
	// fallback is the mode of a service with no annotation.
	fallback string
}

func newModes(scheme *runtime.Scheme, fallback string, deployers []deployer.Deployer) (*modes, error) {
	ms := &modes{fallback: strings.ToLower(strings.TrimSpace(fallback))}
	for _, d := range deployers {
		m, err := newMode(scheme, d)
		if err != nil {
			return nil, fmt.Errorf("the deployer of mode %q: %w", d.Describe().Mode, err)
		}
		if ms.find(m.Mode) != nil {
			return nil, fmt.Errorf("two deployers have the mode %q", m.Mode)
		}
		ms.all = append(ms.all, m)
	}
	if ms.find(ms.fallback) == nil {
		return nil, fmt.Errorf("the default mode %q is none of: %s", fallback, modeNames(ms.all, ", "))
	}
	return ms, nil
}

func newMode(scheme *runtime.Scheme, d deployer.Deployer) (*mode, error) {
	m := &mode{Deployer: d, Description: d.Describe()}
	if err := m.Check(); err != nil {
		return nil, err
	}
	for i, object := range slices.Concat(m.Owns, m.MayOwn, m.Observes, m.MayObserve) {
		gvk, err := apiutil.GVKForObject(object, scheme)
		if err != nil {
			return nil, err
		}
		empty, err := scheme.New(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
		list, ok := empty.(client.ObjectList)
		if !ok {
			return nil, errors.Join(fmt.Errorf("%s has no list type", gvk.Kind), err)
		}
		m.kinds = append(m.kinds, kind{
			gvk: gvk, object: object, list: list, owned: i < len(m.Owns)+len(m.MayOwn), cached: &atomic.Bool{},
			optional: !slices.ContainsFunc(slices.Concat(m.Owns, m.Observes), func(needed client.Object) bool { return sameKind(needed, object) }),
		})
	}
	return m, nil
}

func (ms *modes) find(name string) *mode {
	if i := slices.IndexFunc(ms.all, func(m *mode) bool { return m.Mode == name }); i >= 0 {
		return ms.all[i]
	}
	return nil
}

func (ms *modes) available() []*mode {
	return slices.DeleteFunc(slices.Clone(ms.all), func(m *mode) bool { return !m.watched.Load() })
}

// unsynced returns a mode that a service runs in or asks for, and whose objects may exist but cannot be seen.
func (ms *modes) unsynced(isvc *v1beta1.InferenceService, available []*mode) *mode {
	names := []string{validation.Mode(isvc, ms.fallback)}
	if isvc.Status.Address != nil {
		names = append(names, isvc.Status.Mode)
	}
	for _, name := range names {
		if m := ms.find(name); m != nil && !m.absent.Load() && !slices.Contains(available, m) {
			return m
		}
	}
	return nil
}

// pick returns the mode that a service asks for. An unknown one is never taken for the default.
func (ms *modes) pick(isvc *v1beta1.InferenceService, available []*mode) (*mode, *deployer.Failure) {
	name := validation.Mode(isvc, ms.fallback)
	switch m := ms.find(name); {
	case m == nil:
		return nil, &deployer.Failure{
			Reason:  v1beta1.ReasonUnknownMode,
			Message: fmt.Sprintf("The annotation %s is %.64q. The modes are: %s.", v1beta1.ModeAnnotation, name, modeNames(ms.all, ", ")),
		}
	case !slices.Contains(available, m):
		return nil, &deployer.Failure{
			Reason: v1beta1.ReasonModeUnavailable,
			Message: fmt.Sprintf("%s is not installed, and %s mode needs it. Install it, or set the annotation %s: %s.",
				m.requirement(), m.Mode, v1beta1.ModeAnnotation, modeNames(available, " or ")),
		}
	default:
		return m, nil
	}
}

// isOptional reports whether an object is of an optional kind.
func (m *mode) isOptional(object client.Object) bool {
	return slices.ContainsFunc(m.kinds, func(k kind) bool { return k.optional && sameKind(k.object, object) })
}

// lacks reports whether an object is of an optional kind that the manager cannot list.
func (m *mode) lacks(object client.Object) bool {
	return slices.ContainsFunc(m.kinds, func(k kind) bool { return k.optional && !k.cached.Load() && sameKind(k.object, object) })
}

func (m *mode) requirement() string {
	if m.Requires != "" {
		return m.Requires
	}
	return m.kinds[0].gvk.GroupVersion().String()
}

func modeNames(all []*mode, separator string) string {
	names := make([]string, len(all))
	for i, m := range all {
		names[i] = m.Mode
	}
	return strings.Join(names, separator)
}
