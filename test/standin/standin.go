// Package standin plays Knative's and Kubernetes' own controllers, for tests that have no kubelet. It
// keeps the habits of theirs that Salver must cope with; test/e2e checks the same things on the real ones.
package standin

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"knative.dev/pkg/apis"
	duckv1 "knative.dev/pkg/apis/duck/v1"
	"knative.dev/serving/pkg/apis/autoscaling"
	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/deployer"
)

// Outcome is what becomes of a model's pods.
type Outcome int

// Fate is the released name of Outcome.
type Fate = Outcome

// The values of Outcome.
const (
	Ready Outcome = iota
	Loading
	Failed
)

// madeFrom records which template a Revision was made from, as its generation label does in Knative.
const madeFrom = "standin/template"

// URI returns the model that a pod loads.
func URI(pod corev1.PodSpec) string {
	for _, v := range pod.Containers[0].Env {
		if v.Name == contract.EnvStorageURI {
			return v.Value
		}
	}
	return ""
}

// Settle is Step with every model ready.
func Settle(objects []client.Object) []client.Object {
	return Step(objects, func(string) Outcome { return Ready })
}

// Step sets the status of one namespace's objects in place, and returns those that should then exist.
func Step(objects []client.Object, outcome func(uri string) Outcome) []client.Object {
	all := deployer.Observed{Objects: objects}
	for _, d := range deployer.All[*appsv1.Deployment](all) {
		stepDeployment(d, outcome(URI(d.Spec.Template.Spec)))
	}
	services := deployer.All[*servingv1.Service](all)
	all.Objects = slices.DeleteFunc(slices.Clone(objects), func(object client.Object) bool {
		r, ok := object.(*servingv1.Revision)
		return ok && collected(r, services)
	})
	for _, ksvc := range services {
		if r := nextRevision(ksvc, all); r != nil {
			all.Objects = append(all.Objects, r)
		}
	}
	for _, r := range deployer.All[*servingv1.Revision](all) {
		stepRevision(r, outcome(URI(r.Spec.PodSpec)))
	}
	for _, ksvc := range services {
		stepService(ksvc, all)
	}
	for _, route := range deployer.All[*servingv1.Route](all) {
		ready := program(route.Spec.Traffic, &route.Status.RouteStatusFields, route, all, "")
		route.Status.Status = status(route, ready)
	}
	return all.Objects
}

func stepDeployment(d *appsv1.Deployment, outcome Outcome) {
	count := ptr.Deref(d.Spec.Replicas, 1)
	next := appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Replicas: count, UpdatedReplicas: count, ReadyReplicas: count}
	if outcome != Ready && count > 0 {
		// The old pods stay.
		next.ReadyReplicas, next.UpdatedReplicas = min(d.Status.ReadyReplicas, count), 1
		next.Replicas = next.ReadyReplicas + 1
	}
	if outcome == Failed {
		next.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"}}
	}
	next.AvailableReplicas = next.ReadyReplicas
	d.Status = next
}

// collected is Knative's garbage collector at its most aggressive.
func collected(r *servingv1.Revision, services []*servingv1.Service) bool {
	i := slices.IndexFunc(services, func(ksvc *servingv1.Service) bool { return string(ksvc.UID) == r.Labels[serving.ServiceUIDLabelKey] })
	if i < 0 {
		return true
	}
	ksvc := services[i]
	return r.Annotations[serving.RevisionPreservedAnnotationKey] != "true" && r.Name != ksvc.Status.LatestReadyRevisionName &&
		!slices.ContainsFunc(slices.Concat(ksvc.Spec.Traffic, ksvc.Status.Traffic), func(t servingv1.TrafficTarget) bool { return t.RevisionName == r.Name })
}

// nextRevision makes a revision for a changed template, and makes the latest one again if it has gone.
func nextRevision(ksvc *servingv1.Service, all deployer.Observed) *servingv1.Revision {
	template := ksvc.Spec.Template.DeepCopy()
	identity := fmt.Sprint(template.Labels, template.Annotations)
	number, _ := strconv.Atoi(ksvc.Status.Annotations["generation"])
	last := ksvc.Status.Annotations[madeFrom]
	// The status lags if its write failed after the revision was made.
	for _, r := range deployer.All[*servingv1.Revision](all) {
		if n, _ := strconv.Atoi(r.Labels[serving.ConfigurationGenerationLabelKey]); n > number && r.Labels[serving.ServiceUIDLabelKey] == string(ksvc.UID) {
			number, last = n, r.Annotations[madeFrom]
		}
	}
	if last != identity {
		number++
	}
	ksvc.Status.Annotations = map[string]string{madeFrom: identity, "generation": strconv.Itoa(number)}
	ksvc.Status.LatestCreatedRevisionName = fmt.Sprintf("%s-%05d", ksvc.Name, number)
	if deployer.Find[*servingv1.Revision](all, ksvc.Status.LatestCreatedRevisionName) != nil {
		return nil
	}
	r := &servingv1.Revision{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	r.Namespace, r.Name = ksvc.Namespace, ksvc.Status.LatestCreatedRevisionName
	r.Annotations[madeFrom] = identity
	maps.Copy(r.Labels, map[string]string{
		serving.ServiceUIDLabelKey:              string(ksvc.UID),
		serving.ConfigurationGenerationLabelKey: strconv.Itoa(number),
	})
	return r
}

func stepRevision(r *servingv1.Revision, outcome Outcome) {
	// A revision that was never ready does not come back from failing.
	if r.IsFailed() && r.Status.ActualReplicas == nil {
		return
	}
	ready := apis.Condition{Type: apis.ConditionReady, Status: corev1.ConditionUnknown}
	switch outcome {
	case Ready:
		pods, _ := strconv.Atoi(r.Annotations[autoscaling.MinScaleAnnotationKey])
		ready.Status, r.Status.ActualReplicas = corev1.ConditionTrue, ptr.To(int32(pods))
	case Failed:
		told := &contract.Failure{Reason: contract.ModelNotFound, Message: "nothing is stored at " + URI(r.Spec.PodSpec)}
		ready.Status, ready.Reason, ready.Message = corev1.ConditionFalse, "ExitCode1", servingv1.RevisionContainerExitingMessage(told.Error())
	case Loading:
	}
	r.Status.Status = status(r, ready)
}

func stepService(ksvc *servingv1.Service, all deployer.Observed) {
	if latest := deployer.Find[*servingv1.Revision](all, ksvc.Status.LatestCreatedRevisionName); latest.IsReady() {
		ksvc.Status.LatestReadyRevisionName = latest.Name
	}
	ready := program(ksvc.Spec.Traffic, &ksvc.Status.RouteStatusFields, ksvc, all, ksvc.Status.LatestReadyRevisionName)
	ready.Type = servingv1.ServiceConditionRoutesReady
	ksvc.Status.ObservedGeneration, ksvc.Status.Conditions = ksvc.Generation, duckv1.Conditions{ready}
}

// program leaves a route as it was if any of its targets is not ready.
func program(spec []servingv1.TrafficTarget, out *servingv1.RouteStatusFields, route metav1.Object, all deployer.Observed, latest string) apis.Condition {
	domain := "example.test"
	if route.GetLabels()["networking.knative.dev/visibility"] == "cluster-local" {
		domain = "svc.cluster.local"
	}
	url := func(prefix string) *apis.URL {
		return apis.HTTP(fmt.Sprintf("%s%s.%s.%s", prefix, route.GetName(), route.GetNamespace(), domain))
	}
	out.URL = url("")
	traffic := slices.Clone(spec)
	for i := range traffic {
		t := &traffic[i]
		if t.RevisionName == "" {
			t.RevisionName = latest
		}
		if r := deployer.Find[*servingv1.Revision](all, t.RevisionName); r == nil || !r.IsReady() {
			return apis.Condition{Type: apis.ConditionReady, Status: corev1.ConditionFalse, Reason: "RevisionMissing"}
		}
		if t.Tag != "" {
			t.URL = url(t.Tag + "-")
		}
	}
	out.Traffic = traffic
	return apis.Condition{Type: apis.ConditionReady, Status: corev1.ConditionTrue}
}

func status(object metav1.Object, ready apis.Condition) duckv1.Status {
	return duckv1.Status{ObservedGeneration: object.GetGeneration(), Conditions: duckv1.Conditions{ready}}
}
