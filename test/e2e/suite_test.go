// Package e2e tests Salver on the real cluster, with real models. Run it with "make e2e". The specs
// in chaos_*_test.go cause faults: "make chaos" runs those.
package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/harness"
)

var (
	modes   = []string{"knative", "raw"}
	built   = os.Getenv("E2E_DIR")
	cluster client.Client
	// ns is the running spec's namespace.
	ns harness.Namespace
)

func TestE2E(t *testing.T) {
	// It changes Knative's settings and sends load, so it must never reach any other cluster.
	if os.Getenv("SALVER_TEST_CLUSTER") == "" || built == "" {
		t.Fatal("run this suite with make e2e")
	}
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(250 * time.Millisecond)
	ctrl.SetLogger(logr.Discard())
	RunSpecs(t, "End to end")
}

var _ = SynchronizedBeforeSuite(func() {
	run("ctr", "-n", "k8s.io", "images", "import", filepath.Join(built, "echo.tar"))
	for _, m := range models {
		m.uploadTo(m.uri())
	}
	for _, name := range []string{"text", "backwards.py", "words.py", "as-own.py", "as-forest.py"} {
		run("mc", "cp", "--quiet", "--recursive", filepath.Join(built, "models", name), "store/models/e2e/")
	}
	// Every spec runs under Knative's most aggressive garbage collection.
	configureKnative("config-gc", `"min-non-active-revisions": "0", "max-non-active-revisions": "0",
		"retain-since-create-time": "disabled", "retain-since-last-active-time": "disabled"`)
}, func() { cluster = harness.NewClient(ctrl.GetConfigOrDie()) })

var _ = BeforeEach(enterNamespace)

// enterNamespace makes ns a new one. Every pod of the suite has to meet the restricted profile.
func enterNamespace(ctx context.Context) {
	ns = harness.NewNamespace(cluster)
	kubectl("label", "namespace", ns.Name, "pod-security.kubernetes.io/enforce=restricted")
	DeferCleanup(kubectl, "delete", "namespace", ns.Name, "--wait=false", "--ignore-not-found")
	secret := &corev1.Secret{}
	Expect(cluster.Get(ctx, client.ObjectKey{Namespace: "default", Name: "s3-credentials"}, secret)).To(Succeed())
	Expect(ns.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: secret.Name}, Data: secret.Data})).To(Succeed())
	Eventually(ns.Read).WithArguments("default", &corev1.ServiceAccount{}).Should(Succeed())
}

var _ = AfterEach(func() {
	if CurrentSpecReport().Failed() {
		GinkgoWriter.Println(kubectl("get", "isvc,ksvc,route,revision,deploy,hpa,pod,svc", "-o", "wide"),
			kubectl("get", "events", "--sort-by=.lastTimestamp", "--field-selector=involvedObject.kind=InferenceService"))
	}
	_, _ = try("kubectl", "-n", ns.Name, "delete", "isvc", "--all", "--wait=false") // the spec may have uninstalled Salver
})

func try(command ...string) (string, error) {
	out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	return string(out), err
}

func run(command ...string) string {
	GinkgoHelper()
	out, err := try(command...)
	Expect(err).NotTo(HaveOccurred(), "%v: %s", command, out)
	return out
}

func kubectl(args ...string) string {
	GinkgoHelper()
	return run(append([]string{"kubectl", "-n", ns.Name}, args...)...)
}

func rollout(verb string) string {
	GinkgoHelper()
	args := []string{"salver", "rollout", verb, harness.Service, "-n", ns.Name}
	if verb != "history" {
		args = append(args, "--timeout=2m")
	}
	return run(args...)
}

// configureKnative sets keys in one of Knative's ConfigMaps, until the spec or the suite ends.
func configureKnative(name, data string) {
	GinkgoHelper()
	patch := func(kind, text string) {
		run("kubectl", "-n", "knative-serving", "patch", "configmap", name, "--type", kind, "-p", text)
	}
	before := run("kubectl", "-n", "knative-serving", "get", "configmap", name, "-o", "jsonpath={.data}")
	patch("merge", `{"data": {`+data+`}}`)
	DeferCleanup(patch, "json", fmt.Sprintf(`[{"op": "replace", "path": "/data", "value": %s}]`, before))
}

// scaleForSpec scales a Deployment that has one pod, until restore is called or the spec ends.
func scaleForSpec(namespace, name string, replicas int) (restore func()) {
	GinkgoHelper()
	scale := func(replicas int) {
		run("kubectl", "-n", namespace, "scale", "deployment/"+name, fmt.Sprint("--replicas=", replicas))
		run("kubectl", "-n", namespace, "rollout", "status", "deployment/"+name, "--timeout=2m")
	}
	restore = func() { scale(1) }
	DeferCleanup(restore)
	scale(replicas)
	return restore
}

// pods returns the service's pods that are not terminating.
func pods() (live []corev1.Pod) {
	GinkgoHelper()
	var list corev1.PodList
	Expect(ns.List(context.Background(), &list, client.MatchingLabels{v1beta1.ServiceLabel: harness.Service})).To(Succeed())
	for _, pod := range list.Items {
		if pod.DeletionTimestamp == nil {
			live = append(live, pod)
		}
	}
	return live
}

// readyPods returns the names of those that take requests.
func readyPods() (names []string) {
	for _, pod := range pods() {
		for _, c := range pod.Status.Conditions {
			if c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue {
				names = append(names, pod.Name)
			}
		}
	}
	return names
}

// names leaves out kubectl's warnings.
func names(resources string, flags ...string) []string {
	return regexp.MustCompile(`(?m)^\S+/\S+$`).FindAllString(kubectl(append([]string{"get", resources, "-o", "name"}, flags...)...), -1)
}

func count(resources string, flags ...string) int { return len(names(resources, flags...)) }

// children are the kinds that Salver, Knative and Kubernetes make for a service.
const children = "ksvc,route,configuration,revision,kingress,deploy,rs,hpa,pdb,pod,svc,controllerrevision"

func inEachMode(text string, body func(mode string)) {
	GinkgoHelper()
	for _, mode := range modes {
		It(text+", in "+mode+" mode", func() { body(mode) })
	}
}
