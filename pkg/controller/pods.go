package controller

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

const (
	// sandboxWait is how long a pod may wait for its sandbox before its events are read.
	sandboxWait = 3 * time.Second
	// evictionMemory is how long an eviction counts as a cause. The evicted pod itself may stay for months.
	evictionMemory = 10 * time.Minute
)

// eviction is a recent eviction, with the labels of its pod.
type eviction struct {
	*diagnosis.Eviction
	labels map[string]string
}

// observePods adds the diagnosed pods to each mode, in an order that does not change from pass to pass.
func (p *pass) observePods(ctx context.Context) error {
	var list corev1.PodList
	if err := p.list(ctx, &list); err != nil {
		return err
	}
	slices.SortFunc(list.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	p.autoscalerEvents = map[string][]corev1.Event{}
	for i := range list.Items {
		pod := &list.Items[i]
		mode := pod.Labels[v1beta1.ModeLabel]
		observed, available := p.observed[mode]
		switch evicted := diagnosis.Evicted(pod); {
		// A pod that is older than the service belongs to a deleted service of the same name.
		case !available || pod.CreationTimestamp.Before(&p.isvc.CreationTimestamp):
			continue
		case evicted != nil && time.Since(evicted.Time) < evictionMemory:
			p.evictions = append(p.evictions, eviction{evicted, pod.Labels})
			p.recheckWithin(evictionMemory - time.Since(evicted.Time))
		case pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded:
		case pod.DeletionTimestamp == nil:
			observed.Pods = append(observed.Pods, p.diagnose(ctx, pod))
			if j := p.judges[pod.Labels[v1beta1.ComponentLabel]]; j != nil {
				j.observePod(pod)
			}
		case diagnosis.ServerStatus(pod).State.Running != nil:
			observed.Terminating = append(observed.Terminating, deployer.TerminatingPod{Labels: pod.Labels, Since: terminationStart(pod)})
		}
		p.observed[mode] = observed
	}
	return nil
}

func terminationStart(pod *corev1.Pod) time.Time {
	return pod.DeletionTimestamp.Add(-time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second)
}

func (p *pass) diagnose(ctx context.Context, pod *corev1.Pod) deployer.Pod {
	if diagnosis.OnProbation(pod, time.Now()) != nil {
		p.recheckWithin(time.Second)
	}
	diagnosed := deployer.Pod{Labels: pod.Labels, Ready: diagnosis.IsReady(pod), Failure: diagnosis.Pod(pod)}
	if !diagnosed.Ready {
		diagnosed.UnreadySince = diagnosis.ReadinessChanged(pod)
	}
	age := time.Since(pod.CreationTimestamp.Time)
	switch {
	case diagnosis.AwaitsNode(pod):
		// The pods of one template get one answer, so the events of one are enough.
		template := pod.Labels[v1beta1.TemplateLabel]
		if _, read := p.autoscalerEvents[template]; !read {
			p.autoscalerEvents[template] = p.eventsOf(ctx, pod)
		}
		said, refused := diagnosis.NodeAutoscaler(p.autoscalerEvents[template])
		diagnosed.Failure.Message = sentences(diagnosed.Failure.Message, said)
		if left := p.deadlineOf(pod) - age; left > 0 && !refused {
			diagnosed.Failure, diagnosed.Delay = nil, diagnosed.Failure
			p.recheckWithin(left)
		}
	case diagnosed.Failure == nil && diagnosis.AwaitsVolumes(pod) && age >= sandboxWait:
		diagnosed.Failure = diagnosis.Events(p.eventsOf(ctx, pod))
	}
	return diagnosed
}

func (p *pass) deadlineOf(pod *corev1.Pod) time.Duration {
	var seconds *int32
	for _, w := range p.workloads {
		switch template := pod.Labels[v1beta1.TemplateLabel]; {
		case template == w.Candidate.Hash:
			seconds = w.Candidate.ProgressDeadlineSeconds
		case w.Baseline != nil && template == w.Baseline.Hash:
			seconds = w.Baseline.ProgressDeadlineSeconds
		}
	}
	return time.Duration(ptr.Deref(seconds, workload.DefaultProgressDeadlineSeconds)) * time.Second
}

// eventsOf asks the API server. Events have no labels to filter a cache by, and only a pod that is stuck needs them.
func (p *pass) eventsOf(ctx context.Context, pod *corev1.Pod) []corev1.Event {
	var events corev1.EventList
	if err := p.live.List(ctx, &events, client.InNamespace(pod.Namespace), client.MatchingFields{"involvedObject.uid": string(pod.UID)}); err != nil {
		log.FromContext(ctx).Error(err, "reading a pod's events", "pod", pod.Name)
	}
	return events.Items
}
