package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/pkg/workload"
)

// description is what describe finds out.
type description struct {
	Name       string               `json:"name"`
	Namespace  string               `json:"namespace"`
	Mode       string               `json:"mode,omitempty"`
	URL        string               `json:"url,omitempty"`
	Ready      bool                 `json:"ready"`
	Serving    bool                 `json:"serving"`
	Stalled    bool                 `json:"stalled"`
	Reason     string               `json:"reason"`
	Message    string               `json:"message"`
	Notes      []string             `json:"notes,omitempty"`
	Next       []string             `json:"next,omitempty"`
	Components []describedComponent `json:"components"`
	// Graph is that of the spec, if it has one.
	Graph *describedNode `json:"graph,omitempty"`
	// Rollout is set while spec.predictor.rollout has a candidate to judge, and after its verdict.
	Rollout *v1beta1.RolloutStatus `json:"rollout,omitempty"`
}

type describedComponent struct {
	Name      string               `json:"name"`
	Runtime   string               `json:"runtime,omitempty"`
	URL       string               `json:"url,omitempty"`
	Revisions []*describedRevision `json:"revisions,omitempty"`
}

// describedRevision is a template that has requests or pods, or is meant to.
type describedRevision struct {
	Template   string         `json:"template"`
	Number     int64          `json:"number,omitempty"`
	Knative    string         `json:"knativeRevision,omitempty"`
	Role       string         `json:"role"`
	Model      string         `json:"model,omitempty"`
	MultiModel bool           `json:"multiModel,omitempty"`
	Percent    int32          `json:"percent"`
	URL        string         `json:"url,omitempty"`
	Pods       []describedPod `json:"pods,omitempty"`
}

const stopping = "Stopping"

type describedPod struct {
	Name     string      `json:"name"`
	State    string      `json:"state"`
	Cause    string      `json:"cause,omitempty"`
	Restarts int32       `json:"restarts"`
	Created  metav1.Time `json:"created"`
}

func (s *service) describe(ctx context.Context) (*description, error) {
	isvc, err := s.get(ctx)
	if err != nil {
		return nil, err
	}
	ready, status := readiness(isvc), &isvc.Status
	d := &description{
		Name: isvc.Name, Namespace: isvc.Namespace, Mode: status.Mode, URL: status.URL, Reason: ready.Reason, Message: ready.Message,
		Ready: ready.Status == metav1.ConditionTrue, Serving: status.IsTrue(v1beta1.ConditionServing),
		Stalled: status.IsTrue(v1beta1.ConditionStalled) && ready.Status == metav1.ConditionFalse,
		Rollout: status.Components[v1beta1.Predictor].Rollout,
	}
	if graph := isvc.Spec.Predictor.Graph; graph != nil {
		d.Graph = new(describeGraph(workload.GraphSpec(isvc, graph), graph.Nodes[0].Name, "", map[string]bool{}))
	}
	if secret := isvc.Spec.KeysSecret(); secret != "" && !status.IsTrue(v1beta1.ConditionUnprotected) {
		d.Notes = append(d.Notes, "Callers need a key from the Secret "+secret+".")
	}
	for _, kind := range []string{v1beta1.ConditionUnprotected, v1beta1.ConditionPinned, v1beta1.ConditionExternallyScaled} {
		if status.IsTrue(kind) {
			d.Notes = append(d.Notes, status.Condition(kind).Message)
		}
	}
	for _, component := range isvc.Spec.Components() {
		h, historyErr := history.Read(ctx, s.client, isvc, component.Name)
		pods, err := s.pods(ctx, component.Name)
		if err = cmp.Or(err, historyErr); err != nil {
			return nil, err
		}
		c := describeComponent(isvc, component, h, pods)
		d.Components = append(d.Components, c)
		d.advise(c, status.Components[c.Name], len(isvc.Spec.Components()) > 1)
	}
	return d, nil
}

func describeComponent(isvc *v1beta1.InferenceService, component v1beta1.Component, h history.History, pods []corev1.Pod) describedComponent {
	status := isvc.Status.Components[component.Name]
	c := describedComponent{Name: component.Name, Runtime: status.Runtime, URL: status.URL}
	revision := func(template, role string) *describedRevision {
		if i := slices.IndexFunc(c.Revisions, func(r *describedRevision) bool { return r.Template == template }); i >= 0 {
			return c.Revisions[i]
		}
		r := &describedRevision{Template: template, Role: role}
		if template != "" {
			c.Revisions = append(c.Revisions, r)
		}
		return r
	}
	revision(status.BaselineTemplate, "baseline")
	if candidate := revision(status.Template, "candidate"); isvc.Status.ObservedGeneration == isvc.Generation {
		candidate.Model, candidate.MultiModel = sourceOf(component), servesMany(component)
	}
	for _, target := range status.Traffic {
		r := revision(target.Template, "retiring")
		r.Percent, r.Knative, r.URL = r.Percent+target.Percent, target.RevisionName, target.URL
	}
	for _, pod := range pods {
		r := revision(pod.Labels[v1beta1.TemplateLabel], "retiring")
		r.Pods = append(r.Pods, describePod(&pod))
	}
	for _, stored := range h {
		entry, err := history.Decode(stored)
		if i := slices.IndexFunc(c.Revisions, func(r *describedRevision) bool { return r.Template == entry.Template.Hash }); err == nil && i >= 0 {
			c.Revisions[i].Number = stored.Revision
			if spec, err := entry.RestoreComponent(&isvc.Spec, c.Name); err == nil {
				then, _ := spec.Component(c.Name)
				c.Revisions[i].Model, c.Revisions[i].MultiModel = sourceOf(then), servesMany(then)
			}
		}
	}
	return c
}

// sourceOf names a component's model, or else its image.
func sourceOf(c v1beta1.Component) string {
	if c.Graph != nil {
		return "graph of " + plural(len(c.Graph.Nodes), "node")
	}
	if c.Model != nil {
		return contract.RedactURI(c.Model.StorageURI)
	}
	return c.Containers[0].Image
}

func servesMany(c v1beta1.Component) bool { return c.Model != nil && c.Model.MultiModel }

func describePod(pod *corev1.Pod) describedPod {
	p := describedPod{Name: pod.Name, State: "Starting", Restarts: diagnosis.ServerStatus(pod).RestartCount, Created: pod.CreationTimestamp}
	switch failure := diagnosis.Pod(pod); {
	case pod.DeletionTimestamp != nil:
		p.State = stopping
	case pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded:
		p.State, p.Cause = cmp.Or(pod.Status.Reason, string(pod.Status.Phase)), pod.Status.Message
	case failure != nil:
		p.State, p.Cause = failure.Reason, failure.Message
	case diagnosis.IsReady(pod):
		p.State = "Ready"
		if restart := diagnosis.LastRestart(pod); restart != nil {
			p.Cause = "Last restart: " + restart.Message
		}
	}
	return p
}

// advise adds the commands that are of use in a component's state.
func (d *description) advise(c describedComponent, status v1beta1.ComponentStatus, several bool) {
	next := func(verb, why string) {
		target := d.Name + " -n " + d.Namespace
		if several {
			target += " -c " + c.Name
		}
		d.Next = append(d.Next, fmt.Sprintf("salver %s %s   # %s", verb, target, why))
	}
	if slices.ContainsFunc(c.Revisions, func(r *describedRevision) bool {
		return slices.ContainsFunc(r.Pods, func(p describedPod) bool { return p.Cause != "" && p.Restarts > 0 })
	}) {
		next("logs --previous", "what the container said before it ended")
	}
	// Undo keeps spec.auth, and so cannot mend its Secret.
	lacksKeys := d.Reason == v1beta1.ReasonMissingReference && strings.HasPrefix(d.Message, "spec.auth:")
	if lacksKeys || status.BaselineTemplate == "" || status.Template == status.BaselineTemplate {
		return
	}
	judged := status.Rollout != nil && status.Rollout.Phase != v1beta1.RolloutStarting
	if d.Reason == v1beta1.ReasonCandidateRejected && judged {
		next("rollout retry", "judge the candidate again")
	}
	if d.Reason == v1beta1.ReasonCanary || judged {
		next("rollout promote", "give the candidate every request")
	}
	if d.Reason == v1beta1.ReasonCanary || judged || d.Stalled {
		next("rollout undo", "put the baseline's spec back")
	}
}
