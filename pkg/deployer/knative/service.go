package knative

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"
	"knative.dev/serving/pkg/apis/autoscaling"
	"knative.dev/serving/pkg/apis/config"
	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/workload"
)

func (c *component) makeService() *servingv1.Service {
	ksvc := &servingv1.Service{ObjectMeta: c.routeMeta(c.Name)}
	ksvc.Spec.Template = c.makeTemplate(c.nextTemplate())
	ksvc.Spec.Traffic = c.traffic()

	c.list(ksvc, failedAnnotation, func(r *revision) bool { return r.crashed && (r.routed || r.preserved()) })
	c.list(ksvc, retiredAnnotation, func(r *revision) bool { return r.preserved() && !c.needs(r) })
	return ksvc
}

// list records the matching revisions in an annotation of the Knative Service. Annotating a revision itself would restart
// its pods.
func (c *component) list(ksvc *servingv1.Service, annotation string, belongs func(*revision) bool) {
	var names []string
	for _, r := range c.revisions {
		if belongs(r) {
			names = append(names, r.Name)
		}
	}
	if len(names) > 0 {
		ksvc.Annotations[annotation] = strings.Join(names, ",")
	}
}

// nextTemplate picks what the Knative Service's one template slot holds. Every change of it makes a
// revision, so it changes only when a revision is needed, and the baseline's need comes first.
func (c *component) nextTemplate() (workload.Template, int) {
	wanted := []workload.Template{c.Candidate}
	if c.Baseline != nil {
		wanted = []workload.Template{*c.Baseline, c.Candidate}
	}
	current, attempt := c.slot()
	for _, t := range wanted {
		switch r := c.revisionFor(t.Hash); {
		case r != nil && !r.retryDue(c.now):
		case t.Hash == current && !c.slotHasRevision():
			return t, attempt
		case t.Hash == current:
			return t, attempt + 1
		case r != nil:
			return t, r.attempt + 1
		default:
			return t, 0
		}
	}
	for _, t := range wanted {
		if t.Hash == current {
			return t, attempt
		}
	}
	return c.Candidate, 0
}

// slot returns the template that the Knative Service holds, and which attempt at it that is.
func (c *component) slot() (template string, attempt int) {
	if c.ksvc == nil {
		return "", 0
	}
	t := c.ksvc.Spec.Template
	return t.Labels[v1beta1.TemplateLabel], number(t.Annotations[attemptAnnotation])
}

func (c *component) slotHolds(t workload.Template, attempt int) bool {
	template, slotAttempt := c.slot()
	return template == t.Hash && slotAttempt == attempt
}

// slotHasRevision reports whether Knative has made the revision that the slot asks for.
func (c *component) slotHasRevision() bool {
	template, attempt := c.slot()
	return len(c.revisions) > 0 && c.revisions[0].template == template && c.revisions[0].attempt == attempt
}

func (c *component) makeTemplate(t workload.Template, attempt int) servingv1.RevisionTemplateSpec {
	pod := c.Pod(t)
	// Knative takes only false, or nothing. Nothing leaves it to the ServiceAccount, whose default is true.
	if ptr.Deref(pod.Spec.AutomountServiceAccountToken, false) {
		pod.Spec.AutomountServiceAccountToken = nil
	}
	if port := &pod.Spec.Containers[0].Ports[0]; port.Name != "h2c" {
		port.Name = "http1"
	}

	// A candidate is not routed until it is ready, so nothing else would keep it from being collected.
	pod.Annotations[serving.RevisionPreservedAnnotationKey] = "true"
	// A server that streams answers at once. Without full duplex, Knative's proxies then sometimes cut the stream.
	if streams := workload.HasEnv(&pod.Spec.Containers[0], contract.EnvLaunchDrain); streams && pod.Annotations[fullDuplexAnnotation] == "" {
		pod.Annotations[fullDuplexAnnotation] = "Enabled"
	}
	if attempt > 0 {
		pod.Annotations[attemptAnnotation] = strconv.Itoa(attempt)
	}
	if t.ProgressDeadlineSeconds != nil {
		pod.Annotations[serving.ProgressDeadlineAnnotationKey] = fmt.Sprintf("%ds", *t.ProgressDeadlineSeconds)
	}
	// New bounds go to the live revisions. Here they would make another revision, and reload the model.
	if c.slotHolds(t, attempt) {
		maps.Copy(pod.Annotations, scalingOf(c.ksvc.Spec.Template.Annotations))
	} else {
		maps.Copy(pod.Annotations, c.scaling(t.Annotations))
		if c.revisionFor(t.Hash).healthy() {
			// This revision only clears the slot of an abandoned candidate, and takes no request.
			pod.Annotations[autoscaling.MinScaleAnnotationKey] = "0"
		}
	}

	return servingv1.RevisionTemplateSpec{
		ObjectMeta: pod.ObjectMeta,
		Spec: servingv1.RevisionSpec{
			PodSpec:                     pod.Spec,
			ContainerConcurrency:        t.ContainerConcurrency,
			TimeoutSeconds:              t.TimeoutSeconds,
			ResponseStartTimeoutSeconds: c.responseStart(t, attempt),
		},
	}
}

// responseStart lifts Knative's limit on the wait for an answer's first byte, where that would end a request
// before its timeout. A prediction sends nothing until it is done. Setting it makes a revision, so a
// template that has served keeps what it has.
func (c *component) responseStart(t workload.Template, attempt int) *int64 {
	if t.TimeoutSeconds == nil {
		return nil
	}
	lift := *t.TimeoutSeconds > config.DefaultRevisionResponseStartTimeoutSeconds
	if c.slotHolds(t, attempt) {
		// Knative's webhook fills the limit in where the cluster's is lower than the timeout.
		limit, r := c.ksvc.Spec.Template.Spec.ResponseStartTimeoutSeconds, c.revisionFor(t.Hash)
		lift = ptr.Equal(limit, t.TimeoutSeconds) || limit != nil && *limit < *t.TimeoutSeconds && (r == nil || !r.routed && !r.serves && !r.IsReady())
	}
	if lift {
		return t.TimeoutSeconds
	}
	return nil
}
