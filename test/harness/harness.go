// Package harness is what the envtest and the end-to-end suites share: a namespace of one's own, and
// ways to apply services to it and wait for them. Its functions fail the running Ginkgo spec.
package harness

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/deployer/knative"
)

// NewClient returns an uncached client that refuses unknown fields, as kubectl does.
func NewClient(config *rest.Config) client.Client {
	scheme, err := deployer.NewScheme(knative.Deployer{})
	Expect(err).NotTo(HaveOccurred())
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	c, err := client.New(config, client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())
	return client.WithFieldValidation(c, metav1.FieldValidationStrict)
}

// Namespace is one spec's namespace. Its methods act on the service called "m".
type Namespace struct {
	client.Client
	Name string
}

// Service is the name of the service under test.
const Service = "m"

// NewNamespace creates a namespace.
func NewNamespace(c client.Client) Namespace {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Expect(c.Create(context.Background(), namespace)).To(Succeed())
	return Namespace{Client: client.NewNamespacedClient(c, namespace.Name), Name: namespace.Name}
}

// Manifest returns an InferenceService. An empty mode leaves the annotation out. Each of fields is part
// of the predictor, in YAML's flow style.
func Manifest(name, mode string, fields ...string) string {
	annotations := ""
	if mode != "" {
		annotations = fmt.Sprintf(", annotations: {serving.mode: %q}", mode)
	}
	return fmt.Sprintf("{apiVersion: serving.salver.dev/v1beta1, kind: InferenceService, metadata: {name: %q%s}, spec: {predictor: {%s}}}",
		name, annotations, strings.Join(fields, ", "))
}

// TryApply applies one YAML document, server-side.
func (n Namespace) TryApply(document string) error {
	object := &unstructured.Unstructured{}
	ExpectWithOffset(1, yaml.Unmarshal([]byte(document), object)).To(Succeed(), document)
	return n.Patch(context.Background(), object, client.Apply, client.FieldOwner("user"), client.ForceOwnership)
}

// ApplyYAML is TryApply that must succeed.
func (n Namespace) ApplyYAML(document string) {
	GinkgoHelper()
	Expect(n.TryApply(document)).To(Succeed())
}

// Serve applies the service.
func (n Namespace) Serve(mode string, fields ...string) {
	GinkgoHelper()
	n.ApplyYAML(Manifest(Service, mode, fields...))
}

// ServeWith applies the service with other components, each as "NAME: {…}".
func (n Namespace) ServeWith(mode, predictor string, components ...string) {
	GinkgoHelper()
	n.ApplyYAML(strings.TrimSuffix(Manifest(Service, mode, predictor), "}}") + ", " + strings.Join(components, ", ") + "}}")
}

// Read fills in the object of a name.
func (n Namespace) Read(name string, object client.Object) error {
	return n.Get(context.Background(), client.ObjectKey{Name: name}, object)
}

// Remove deletes the object of a name.
func (n Namespace) Remove(name string, object client.Object) {
	GinkgoHelper()
	object.SetName(name)
	Expect(n.Delete(context.Background(), object)).To(Succeed())
}

// Merge patches the object of a name, as "kubectl patch --type=merge" would.
func (n Namespace) Merge(name string, object client.Object, patch string) {
	GinkgoHelper()
	text, err := yaml.YAMLToJSON([]byte(patch))
	Expect(err).NotTo(HaveOccurred())
	object.SetName(name)
	Expect(n.Patch(context.Background(), object, client.RawPatch(types.MergePatchType, text), client.FieldOwner("someone"))).To(Succeed())
}

// Current returns the service.
func (n Namespace) Current() *v1beta1.InferenceService {
	GinkgoHelper()
	isvc := &v1beta1.InferenceService{}
	Expect(n.Read(Service, isvc)).To(Succeed())
	return isvc
}

// Status returns the service's status.
func (n Namespace) Status() *v1beta1.InferenceServiceStatus { return &n.Current().Status }

// WipeStatus empties the service's status.
func (n Namespace) WipeStatus() {
	GinkgoHelper()
	wipe := client.RawPatch(types.JSONPatchType, []byte(`[{"op": "replace", "path": "/status", "value": {}}]`))
	Expect(n.Client.Status().Patch(context.Background(), n.Current(), wipe)).To(Succeed())
}

// Await waits until the current generation's Ready condition has a reason, and a message with each of
// words. It returns the status.
func (n Namespace) Await(reason string, words ...string) *v1beta1.InferenceServiceStatus {
	GinkgoHelper()
	var isvc *v1beta1.InferenceService
	Eventually(func(g Gomega) {
		isvc = n.Current()
		ready := isvc.Status.Condition(v1beta1.ConditionReady)
		g.Expect(ready).NotTo(BeNil())
		g.Expect(ready.ObservedGeneration).To(Equal(isvc.Generation))
		g.Expect(ready.Reason).To(Equal(reason), ready.Message)
		for _, word := range words {
			g.Expect(ready.Message).To(ContainSubstring(word))
		}
	}).Should(Succeed())
	return &isvc.Status
}

// AwaitMode waits until the service is ready in a mode.
func (n Namespace) AwaitMode(mode string) {
	GinkgoHelper()
	Eventually(n.Status).Should(HaveField("Mode", mode))
	n.Await(v1beta1.ReasonAvailable)
}

// IsServing reports the Serving condition.
func (n Namespace) IsServing() bool { return n.Status().IsTrue(v1beta1.ConditionServing) }

// History returns the storage URIs in the history, oldest first.
func (n Namespace) History() (uris []string) {
	GinkgoHelper()
	h, err := history.Read(context.Background(), n, n.Current(), v1beta1.Predictor)
	Expect(err).NotTo(HaveOccurred())
	for _, revision := range h {
		entry, err := history.Decode(revision)
		Expect(err).NotTo(HaveOccurred())
		spec, err := entry.Restore(&v1beta1.PredictorSpec{})
		Expect(err).NotTo(HaveOccurred())
		model, _ := spec.ResolvedModel()
		uris = append(uris, model.StorageURI)
	}
	return uris
}

// Deployment returns the predictor's Deployment, in raw mode.
func (n Namespace) Deployment() *appsv1.Deployment {
	GinkgoHelper()
	d := &appsv1.Deployment{}
	Expect(n.Read(Service+"-predictor", d)).To(Succeed())
	return d
}

// Revisions returns the namespace's Knative Revisions.
func (n Namespace) Revisions() []servingv1.Revision {
	GinkgoHelper()
	var list servingv1.RevisionList
	Expect(n.List(context.Background(), &list)).To(Succeed())
	return list.Items
}

// Warnings returns the reasons of the service's Warning events.
func (n Namespace) Warnings() (reasons []string) {
	GinkgoHelper()
	var list corev1.EventList
	Expect(n.List(context.Background(), &list, client.MatchingFields{"involvedObject.kind": "InferenceService", "type": "Warning"})).To(Succeed())
	for _, event := range list.Items {
		reasons = append(reasons, event.Reason)
	}
	return reasons
}
