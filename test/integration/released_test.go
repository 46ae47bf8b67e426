package integration

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/test/harness"
)

// release is a folder of testdata/released: what users applied, and what one release stored and ran for it.
// Its files are never edited. docs/design/development.md says how to add a folder.
type release string

func (r release) read(file string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(string(r), file))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func (r release) write(file string, content any) {
	GinkgoHelper()
	Expect(os.WriteFile(filepath.Join(string(r), file), []byte(asYAML(content)), 0o644)).To(Succeed())
}

func asYAML(content any) string {
	GinkgoHelper()
	text, err := yaml.Marshal(content)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// enter gives the spec a namespace of a fixed name, as that is part of a pod's template.
func (r release) enter() {
	name := "released-" + filepath.Base(string(r))
	Expect(full.Create(context.Background(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})).To(Succeed())
	ns = harness.Namespace{Client: client.NewNamespacedClient(full, name), Name: name}
	world = simulate(ns)
	DeferCleanup(full.kubectl, "-n", name, "delete", "-f", filepath.Join(string(r), "objects.yaml"))
}

// applyAll returns the services once they are all ready.
func applyAll(documents string) []v1beta1.InferenceService {
	GinkgoHelper()
	for document := range strings.SplitSeq(documents, "\n---\n") {
		ns.ApplyYAML(document)
	}
	var list v1beta1.InferenceServiceList
	Eventually(func(g Gomega) {
		g.Expect(ns.List(context.Background(), &list)).To(Succeed())
		for _, isvc := range list.Items {
			g.Expect(isvc.Status.ObservedGeneration).To(Equal(isvc.Generation))
			g.Expect(isvc.Status.IsTrue(v1beta1.ConditionReady)).To(BeTrue(), "%s: %v", isvc.Name, isvc.Status.Conditions)
		}
	}).Should(Succeed())
	for _, isvc := range list.Items {
		for name, status := range isvc.Status.Components {
			Expect(status.BaselineTemplate == status.Template).To(Equal(len(status.Traffic) == 1), "%s is ready before its %s is in the history", isvc.Name, name)
		}
	}
	return list.Items
}

// running returns all that would restart a pod, or be refused, if it changed.
func running(services []v1beta1.InferenceService) map[string]any {
	templates := map[string]any{}
	var deployments appsv1.DeploymentList
	Expect(ns.List(context.Background(), &deployments)).To(Succeed())
	for _, d := range deployments.Items {
		templates["Deployment "+d.Name] = map[string]any{"selector": d.Spec.Selector, "template": d.Spec.Template}
	}
	for _, isvc := range services {
		for name, component := range isvc.Status.Components {
			for _, r := range ns.Revisions() {
				if i := slices.IndexFunc(component.Traffic, func(t v1beta1.TrafficTarget) bool { return t.RevisionName == r.Name }); i >= 0 {
					delete(r.Labels, serving.ServiceUIDLabelKey)
					delete(r.Labels, serving.ConfigurationGenerationLabelKey)
					maps.DeleteFunc(r.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, "standin/") })
					templates[fmt.Sprintf("Revision of %s-%s at %d%%", isvc.Name, name, component.Traffic[i].Percent)] =
						map[string]any{"labels": r.Labels, "annotations": r.Annotations, "spec": r.Spec}
				}
			}
		}
	}
	return templates
}

// dropResponseStart makes Knative's objects those of a release that set no responseStartTimeoutSeconds. A new revision
// gets one, but adding one to a Knative Service that exists would restart its pods.
func dropResponseStart(ctx context.Context) {
	GinkgoHelper()
	remove := func(object client.Object, path string) {
		patch := fmt.Appendf(nil, `[{"op": "remove", "path": "%s/responseStartTimeoutSeconds"}]`, path)
		Expect(ns.Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch))).To(Succeed())
	}
	var list servingv1.ServiceList
	Expect(ns.List(ctx, &list)).To(Succeed())
	for _, ksvc := range list.Items {
		if ksvc.Spec.Template.Spec.ResponseStartTimeoutSeconds == nil {
			continue
		}
		remove(&ksvc, "/spec/template/spec")
		stored := ksvc.DeepCopy()
		Eventually(func(g Gomega) {
			var now servingv1.Service
			g.Expect(ns.Get(ctx, client.ObjectKeyFromObject(stored), &now)).To(Succeed())
			g.Expect(now.Spec.Template).To(BeComparableTo(stored.Spec.Template), "an upgrade would restart users' pods")
			g.Expect(now.Annotations).NotTo(Equal(stored.Annotations), "the manager has not applied %s again", now.Name)
		}).Should(Succeed())
	}
	// These come last. An edited revision is not ready for a moment, so the manager applies a canary's traffic
	// again, and with a cache that is behind it would bring the field back.
	for _, r := range ns.Revisions() {
		if r.Spec.ResponseStartTimeoutSeconds != nil {
			remove(&r, "/spec")
		}
	}
}

func storedHistory() []appsv1.ControllerRevision {
	var list appsv1.ControllerRevisionList
	Expect(ns.List(context.Background(), &list)).To(Succeed())
	for i, r := range list.Items {
		list.Items[i].ObjectMeta = metav1.ObjectMeta{Name: r.Name, Labels: r.Labels, Annotations: r.Annotations}
	}
	return list.Items
}

func (r release) record() {
	applyAll(strings.ReplaceAll(r.read("objects.yaml"), "/v2", "/v1"))
	services := applyAll(r.read("objects.yaml"))
	statuses := map[string]v1beta1.InferenceServiceStatus{}
	for _, isvc := range services {
		statuses[isvc.Name] = isvc.Status
	}
	r.write("statuses.yaml", statuses)
	r.write("history.yaml", storedHistory())
	r.write("pods.yaml", running(services))
}

var _ = Describe("What a release stored", func() {
	folders, _ := filepath.Glob("testdata/released/*")
	It("is there to be tested", func() { Expect(folders).NotTo(BeEmpty()) })

	for _, folder := range folders {
		It("opens whole, and runs the very same pods: "+folder, func(ctx context.Context) {
			r := release(folder)
			r.enter()
			if _, err := os.Stat(filepath.Join(folder, "pods.yaml")); os.IsNotExist(err) {
				r.record()
				Fail("The folder was new, and has been recorded. Commit it.")
			}
			var (
				revisions []appsv1.ControllerRevision
				statuses  map[string]v1beta1.InferenceServiceStatus
			)
			Expect(yaml.UnmarshalStrict([]byte(r.read("history.yaml")), &revisions)).To(Succeed())
			Expect(yaml.UnmarshalStrict([]byte(r.read("statuses.yaml")), &statuses)).To(Succeed())
			for _, revision := range revisions {
				Expect(yaml.UnmarshalStrict(revision.Data.Raw, &history.Entry{})).To(Succeed(), revision.Name)
				Expect(ns.Create(ctx, &revision)).To(Succeed())
			}

			services := applyAll(r.read("objects.yaml"))
			if !strings.Contains(r.read("pods.yaml"), "responseStartTimeoutSeconds") {
				dropResponseStart(ctx)
			}
			Expect(asYAML(running(services))).To(BeComparableTo(r.read("pods.yaml")), "an upgrade would restart users' pods")
			Expect(asYAML(storedHistory())).To(BeComparableTo(r.read("history.yaml")))
			Expect(services).To(HaveLen(len(statuses)))
			for _, isvc := range services {
				was := statuses[isvc.Name]
				if isvc.Labels["networking.knative.dev/visibility"] == "cluster-local" {
					// The domain is the stand-in's choice, and some folders were recorded with the external one.
					was.URL = strings.Replace(was.URL, ".example.test", ".svc.cluster.local", 1)
				}
				Expect([]string{isvc.Status.Mode, isvc.Status.URL, isvc.Status.TrafficSummary}).To(Equal([]string{was.Mode, was.URL, was.TrafficSummary}))
				for _, component := range isvc.Spec.Components() {
					for _, revision := range history.Of(&isvc, component.Name, revisions) {
						entry, err := history.Decode(revision)
						Expect(err).NotTo(HaveOccurred())
						undone, err := entry.RestoreComponent(&isvc.Spec, component.Name)
						Expect(err).NotTo(HaveOccurred())
						Expect(entry.MatchesComponent(undone, component.Name)).To(BeTrue(), "undo to %s loses a field", revision.Name)
					}
				}
			}
		})
	}
})
