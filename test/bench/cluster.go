package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

const (
	bare = "Without Salver"
	// withinAQuarter is the ratio of a time that is 1.25 times the peer's.
	withinAQuarter = 0.8
	pollReady      = 20 * time.Millisecond
)

// testCluster is one namespace of the cluster that hack/cluster runs.
type testCluster struct {
	harness.Namespace
	model *model
}

func run(words ...string) {
	if out, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput(); err != nil {
		panic(fmt.Errorf("%v: %w: %s", words, err, out))
	}
}

func benchCluster() []*result {
	if os.Getenv("SALVER_TEST_CLUSTER") == "" {
		panic("this part runs only on the test cluster")
	}
	whole := newClient(must(config.GetConfig()))
	c := testCluster{harness.NewNamespace(whole), readModel("xgboost")}
	defer run("kubectl", "delete", "namespace", c.Name, "--wait=false")
	run("ctr", "-n", "k8s.io", "images", "import", filepath.Join(*outDir, "echo.tar"))
	run("mc", "cp", "--quiet", c.model.path(), "store/models/bench/model.ubj")
	var secret corev1.Secret
	check(whole.Get(ctx, client.ObjectKey{Namespace: "default", Name: "s3-credentials"}, &secret))
	check(c.Create(ctx, &corev1.Secret{ObjectMeta: meta(c.Name, secret.Name), Data: secret.Data}))
	await("the namespace's account", pollReady, func() bool { return c.Read("default", &corev1.ServiceAccount{}) == nil })
	results := []*result{c.applyToReady(modes[0]), c.applyToReady(modes[1])}
	report("stages", c.stages())
	return append(results, c.fromZero())
}

// stages says when each part of a new service in Knative mode is first seen. It has rounds of its own, as the looking costs time.
func (c testCluster) stages() (results []*result) {
	var (
		ksvc     servingv1.Service
		revision servingv1.Revision
		route    servingv1.Route
		isvc     v1beta1.InferenceService
	)
	stages := []struct {
		title   string
		reached func(name string) bool
	}{
		{"The Knative Service exists", func(name string) bool { return c.Read(name+"-predictor", &ksvc) == nil }},
		{"Its revision is ready", func(name string) bool { return c.Read(name+"-predictor-00001", &revision) == nil && revision.IsReady() }},
		{"The service's own Route exists", func(name string) bool { return c.Read(name, &route) == nil }},
		{"The Knative Service is ready", func(name string) bool { return c.Read(name+"-predictor", &ksvc) == nil && ksvc.IsReady() }},
		{"The Route is ready", func(name string) bool { return c.Read(name, &route) == nil && route.IsReady() }},
		{"The address has answered, and the service is Ready", func(name string) bool { return c.Read(name, &isvc) == nil && isReady(&isvc) }},
	}
	for _, stage := range stages {
		results = append(results, &result{Work: stage.title, Unit: seconds})
	}
	for round := range 2 * *repeats {
		service, begin := newService(c.Name, fmt.Sprint("stages", round), modes[0]), time.Now()
		check(c.Create(ctx, service))
		for i, stage := range stages {
			await(stage.title, pollReady, func() bool { return stage.reached(service.Name) })
			results[i].add("Since the apply", time.Since(begin).Seconds())
		}
		c.remove(service)
	}
	return results
}

// remove waits after a deletion, which keeps the node busy, so that every measurement starts equally long after one.
func (c testCluster) remove(object client.Object) {
	check(c.Delete(ctx, object))
	time.Sleep(3 * time.Second)
}

// create returns the seconds until an object is ready.
func (c testCluster) create(object client.Object) float64 {
	return await(object.GetName(), pollReady, func() bool {
		if object.GetUID() == "" {
			check(c.Create(ctx, object))
		}
		check(c.Read(object.GetName(), object))
		switch object := object.(type) {
		case *appsv1.Deployment:
			return object.Status.ReadyReplicas > 0
		case *servingv1.Service:
			return object.IsReady()
		default:
			return isReady(object.(*v1beta1.InferenceService))
		}
	})
}

// applyToReady gives the bare object the very pod that Salver made, so that only the controller differs.
func (c testCluster) applyToReady(mode string) *result {
	r := &result{Work: "Apply to Ready, " + mode + " mode", Unit: seconds, Target: withinAQuarter}
	for round := range 2 * *repeats {
		isvc := newService(c.Name, fmt.Sprint(mode, round), mode)
		r.add(salver, c.create(isvc))
		labels := map[string]string{"app": "bare-" + isvc.Name}
		var plain client.Object
		if d := (&appsv1.Deployment{}); c.Read(isvc.Name+"-predictor", d) == nil {
			d.Spec.Selector, d.Spec.Template.Labels = &metav1.LabelSelector{MatchLabels: labels}, labels
			plain = &appsv1.Deployment{ObjectMeta: meta(c.Name, labels["app"]), Spec: d.Spec}
		} else {
			ksvc := &servingv1.Service{}
			check(c.Read(isvc.Name+"-predictor", ksvc))
			ksvc.Spec.Template.ObjectMeta, ksvc.Spec.Traffic = metav1.ObjectMeta{}, nil
			plain = &servingv1.Service{ObjectMeta: meta(c.Name, labels["app"]), Spec: ksvc.Spec}
		}
		c.remove(isvc)
		r.add(bare, c.create(plain))
		c.remove(plain)
	}
	return r
}

// fromZero wakes several services of each side in a round, as the wait for them to sleep is long.
func (c testCluster) fromZero() *result {
	const each, rounds = 5, 2
	r := &result{Work: "A request from zero pods, model in S3", Unit: seconds, Target: withinAQuarter}
	for i := range each {
		isvc := newService(c.Name, fmt.Sprint("model", i), modes[0])
		isvc.Spec.Predictor.MinReplicas = ptr.To[int32](0)
		c.create(isvc)
		trivial := &servingv1.Service{ObjectMeta: meta(c.Name, fmt.Sprint("trivial", i))}
		trivial.Spec.Template.Spec.Containers = []corev1.Container{{Image: "dev.local/echo:local"}}
		c.create(trivial)
	}
	for range rounds {
		await("no pods", time.Second, func() bool {
			var pods corev1.PodList
			return c.List(ctx, &pods) == nil && len(pods.Items) == 0
		})
		for i := range each {
			took, answer := c.ask(fmt.Sprint("model", i))
			check(c.model.verify(0, 1, must(decode(v1JSON, answer, ""))))
			r.add(salver, took)
			took, _ = c.ask(fmt.Sprint("trivial", i))
			r.add(bare, took)
		}
	}
	return r
}

func (c testCluster) ask(name string) (took float64, answer []byte) {
	time.Sleep(2 * time.Second)
	body, begin := must(json.Marshal(object{"instances": c.model.Rows[:1]})), time.Now()
	response, err := http.Post(fmt.Sprintf("http://%s.%s.svc.cluster.local/v1/models/%[1]s:predict", name, c.Name), "application/json", bytes.NewReader(body))
	check(err)
	defer func() { _ = response.Body.Close() }()
	if answer = must(io.ReadAll(response.Body)); response.StatusCode != http.StatusOK {
		panic(fmt.Errorf("%s: %s: %s", name, response.Status, answer))
	}
	return time.Since(begin).Seconds(), answer
}
