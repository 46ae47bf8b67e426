// Package conformance checks that a deployer keeps its side of the contract with the core. It needs no
// cluster.
package conformance

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// Settle plays a healthy cluster. It gives the objects the status that they would come to have, and
// returns them with any that would be made from them.
type Settle func(objects []client.Object) []client.Object

// Run checks a deployer, with one subtest for each rule.
func Run(t *testing.T, d deployer.Deployer, settle Settle) {
	t.Helper()
	if err := d.Describe().Check(); err != nil {
		t.Fatalf("Describe: %v", err)
	}
	rules := map[string]func(*world){
		"nothing is claimed before it runs":        nothingIsClaimedEarly,
		"a first deployment serves":                firstDeploymentServes,
		"pods are the workload's":                  podsAreTheWorkloads,
		"a new template is not ready at once":      newTemplateIsNotReadyAtOnce,
		"scaling does not change the pods":         scalingKeepsThePods,
		"standby leaves the address alone":         standbyLeavesTheAddress,
		"an unresolved spec can still be reported": unresolvedSpecIsReported,
	}
	if d.Describe().Canary {
		rules["a canary takes only its share"] = canaryTakesItsShare
	}
	for name, rule := range rules {
		t.Run(name, func(t *testing.T) { rule(newWorld(t, d, settle)) })
	}
}

func nothingIsClaimedEarly(w *world) {
	for _, when := range []string{"with no objects", "before any object has a status"} {
		if r := w.report(); r.CandidateReady || r.UpToDate || r.Serving == deployer.IsServing || r.Failure != nil {
			w.Errorf("%s, the report is %+v", when, r)
		}
		w.apply()
	}
}

func firstDeploymentServes(w *world) {
	w.expectServing(w.converge(), map[string]int32{w.workload().Candidate.Hash: 100})
	if !slices.ContainsFunc(w.objects, func(object client.Object) bool {
		return object.GetName() == w.isvc.Name && hasKind([]client.Object{w.Describe().Address}, object)
	}) {
		w.Errorf("no %T has the service's name", w.Describe().Address)
	}
}

func podsAreTheWorkloads(w *world) {
	want := w.workload().Pod(w.workload().Candidate)
	pods := w.pods()
	if len(pods) == 0 {
		w.Fatal("no planned object has a pod template")
	}
	for _, pod := range pods {
		if !labels.SelectorFromSet(want.Labels).Matches(labels.Set(pod.Labels)) {
			w.Errorf("the pod's labels are %v, and must include %v", pod.Labels, want.Labels)
		}
		if len(pod.Spec.Containers) != 1 || len(pod.Spec.InitContainers) > 0 {
			w.Fatal("the pod must have one container, and no init container")
		}
		for _, variable := range want.Spec.Containers[0].Env {
			if !slices.Contains(pod.Spec.Containers[0].Env, variable) {
				w.Errorf("the container lacks the variable %s", variable.Name)
			}
		}
	}
}

func newTemplateIsNotReadyAtOnce(w *world) {
	w.converge()
	w.predictor().XGBoost.StorageURI = "s3://models/churn/v2"
	for _, when := range []string{"before the change is applied", "before the cluster has acted on the change"} {
		if r := w.report(); r.CandidateReady || r.UpToDate || r.Serving == deployer.NotServing {
			w.Errorf("%s, the old template must serve and the new one not be ready, but the report is %+v", when, r)
		}
		w.apply()
	}
	w.expectServing(w.converge(), map[string]int32{w.workload().Candidate.Hash: 100})
}

func scalingKeepsThePods(w *world) {
	w.converge()
	before := w.pods()
	w.predictor().MinReplicas, w.predictor().MaxReplicas = ptr.To[int32](2), ptr.To[int32](5)
	for _, count := range []*int32{nil, ptr.To[int32](3)} {
		w.predictor().Replicas = count
		want := w.workload().Scaling.Min()
		if r := w.converge(); !r.UpToDate || r.Replicas != want {
			w.Errorf("with %d pods asked for, the report is %+v", want, r)
		}
		if !reflect.DeepEqual(before, w.pods()) {
			w.Error("the pod template changed, which reloads the model")
		}
	}
}

func standbyLeavesTheAddress(w *world) {
	w.standby = true
	if r := w.converge(); !r.CandidateReady || r.Serving == deployer.IsServing {
		w.Errorf("in standby the pods must get ready but not serve, and the report is %+v", r)
	}
	if hasKind(w.objects, w.Describe().Address) {
		w.Errorf("a %T was planned in standby", w.Describe().Address)
	}
	before := w.pods()
	w.standby = false
	w.expectServing(w.converge(), map[string]int32{w.workload().Candidate.Hash: 100})
	if !reflect.DeepEqual(before, w.pods()) {
		w.Error("the pod template changed at the hand-over")
	}
}

func unresolvedSpecIsReported(w *world) {
	w.converge()
	service, observed := w.inputs()
	service.Workloads[0].Candidate = workload.Template{}
	if r := w.Report(service, observed, nil).Components[v1beta1.Predictor]; r.Serving != deployer.IsServing || r.CandidateReady {
		w.Errorf("the baseline must still serve, but the report is %+v", r)
	}
}

func canaryTakesItsShare(w *world) {
	w.converge()
	baseline := w.workload().Candidate.Hash
	w.predictor().CanaryTrafficPercent = ptr.To[int32](20)
	for _, uri := range []string{"s3://models/churn/v2", "s3://models/churn/v3"} {
		w.predictor().XGBoost.StorageURI = uri
		w.expectServing(w.converge(), map[string]int32{baseline: 80, w.workload().Candidate.Hash: 20})
	}
	w.objects = nil
	w.expectServing(w.converge(), map[string]int32{baseline: 80, w.workload().Candidate.Hash: 20})
	w.predictor().CanaryTrafficPercent = nil
	w.expectServing(w.converge(), map[string]int32{w.workload().Candidate.Hash: 100})
}

func (w *world) expectServing(r deployer.ComponentReport, want map[string]int32) {
	w.Helper()
	got := map[string]int32{}
	for _, target := range r.Traffic {
		got[target.Template] += target.Percent
	}
	if !r.UpToDate || !r.CandidateReady || r.Serving != deployer.IsServing || r.Failure != nil || r.URL == "" || !reflect.DeepEqual(got, want) {
		w.Errorf("want it up to date, with a URL and the split %v, but the report is %+v", want, r)
	}
}

// pods returns each spec.template in the plan that has containers.
func (w *world) pods() (pods []corev1.PodTemplateSpec) {
	for _, object := range w.plan().Objects {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			w.Fatal(err)
		}
		spec, _ := content["spec"].(map[string]any)
		text, err := json.Marshal(spec["template"])
		var pod corev1.PodTemplateSpec
		if err == nil && strings.Contains(string(text), `"containers"`) && json.Unmarshal(text, &pod) == nil {
			pods = append(pods, pod)
		}
	}
	return pods
}
