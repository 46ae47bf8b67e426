package controller

import (
	"context"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/pkg/deployer"
)

// volumePatience is how long a pod may wait for its sandbox before its events are read.
const volumePatience = 3 * time.Second

// observe reads what exists of the service, in every mode that the cluster can run.
func (p *pass) observe(ctx context.Context) error {
	var revisions appsv1.ControllerRevisionList
	if err := p.list(ctx, &revisions); err != nil {
		return err
	}
	p.histories = map[string]history.History{}
	for _, component := range v1beta1.ComponentNames {
		p.histories[component] = history.Of(p.isvc, component, revisions.Items)
	}

	pods, err := p.observePods(ctx)
	if err != nil {
		return err
	}
	p.observed = map[string]deployer.Observed{}
	for _, m := range p.available {
		p.observed[m.Mode] = deployer.Observed{Pods: pods[m.Mode], Now: time.Now()}
		if err := p.observeObjects(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) list(ctx context.Context, list client.ObjectList) error {
	return p.client.List(ctx, list, client.InNamespace(p.isvc.Namespace), client.MatchingFields{serviceIndex: p.isvc.Name})
}

func (p *pass) observeObjects(ctx context.Context, m *mode) error {
	observed := p.observed[m.Mode]
	observed.Objects = nil
	for _, kind := range m.kinds {
		list := kind.list.DeepCopyObject().(client.ObjectList)
		if err := p.list(ctx, list); err != nil {
			return err
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			object := item.(client.Object)
			if object.GetLabels()[v1beta1.ModeLabel] == m.Mode && (!kind.owned || metav1.IsControlledBy(object, p.isvc)) {
				observed.Objects = append(observed.Objects, object)
			}
			return nil
		}); err != nil {
			return err
		}
	}
	p.observed[m.Mode] = observed
	return nil
}

// owned returns a mode's objects, without those that others made from them.
func (p *pass) owned(m *mode) []client.Object {
	return slices.DeleteFunc(slices.Clone(p.observed[m.Mode].Objects), func(object client.Object) bool {
		return !metav1.IsControlledBy(object, p.isvc)
	})
}

// observePods returns the diagnosed pods by mode, in an order that does not change from pass to pass.
func (p *pass) observePods(ctx context.Context) (map[string][]deployer.Pod, error) {
	var list corev1.PodList
	if err := p.list(ctx, &list); err != nil {
		return nil, err
	}
	slices.SortFunc(list.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	pods := map[string][]deployer.Pod{}
	for i := range list.Items {
		pod := &list.Items[i]
		// A pod that has ended, such as an evicted one, has been replaced, and one that is older than the
		// service belongs to a deleted service of the same name.
		if pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded ||
			pod.CreationTimestamp.Before(&p.isvc.CreationTimestamp) {
			continue
		}
		if diagnosis.OnProbation(pod, time.Now()) != nil {
			p.recheckWithin(time.Second)
		}
		mode := pod.Labels[v1beta1.ModeLabel]
		pods[mode] = append(pods[mode], deployer.Pod{Labels: pod.Labels, Ready: diagnosis.IsReady(pod), Failure: p.diagnose(ctx, pod)})
	}
	return pods, nil
}

func (p *pass) diagnose(ctx context.Context, pod *corev1.Pod) *deployer.Failure {
	if failure := diagnosis.Pod(pod); failure != nil {
		return failure
	}
	if !diagnosis.AwaitsVolumes(pod) || time.Since(pod.CreationTimestamp.Time) < volumePatience {
		return nil
	}
	// Events have no labels to filter a cache by, and are needed only for the rare pod that is stuck.
	var events corev1.EventList
	if err := p.live.List(ctx, &events, client.InNamespace(pod.Namespace), client.MatchingFields{"involvedObject.uid": string(pod.UID)}); err != nil {
		log.FromContext(ctx).Error(err, "reading a pod's events", "pod", pod.Name)
	}
	return diagnosis.Events(events.Items)
}
