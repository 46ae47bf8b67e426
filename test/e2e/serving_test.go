package e2e

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// restricted is what a user's own container needs for that profile.
const restricted = "securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}"

// echo is a user's own server.
func echo(greeting string) []string {
	return []string{
		"volumes: [{name: state, emptyDir: {}}]",
		"containers: [{image: dev.local/echo:local, ports: [{containerPort: 7000}], " + small + ", " + restricted +
			", env: [{name: GREETING, value: " + greeting + "}], volumeMounts: [{name: state, mountPath: /state}]}]",
	}
}

func greeting(url string) (string, error) {
	_, text, err := post(fresh, url, nil)
	return string(text), err
}

var _ = Describe("Serving", func() {
	inEachMode("gives the training libraries' answers from one restricted container, and leaves nothing behind", func(mode string) {
		ns.ApplyYAML("{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}")
		for _, m := range []model{modelA, modelC} {
			ns.Serve(mode, m.spec(), "serviceAccountName: reader")
			kubectl("wait", "isvc/m", "--for=condition=Ready", "--timeout=2m")
			status := ns.Status()
			Expect(status.Components[v1beta1.Predictor].BaselineTemplate).To(Equal(status.Components[v1beta1.Predictor].Template),
				"kubectl wait returned for the old generation")
			Expect(status.Address.URL).To(Equal(address()))
			Expect(strings.HasSuffix(status.URL, ".example.test")).To(Equal(mode == "knative"), "only Knative has an ingress")
			for _, url := range []string{address(), status.URL, status.Components[v1beta1.Predictor].URL} {
				expectOnly(url, m)
			}
		}
		Expect(kubectl("get", "sisvc")).To(MatchRegexp(`URL +READY +REASON +MODE +TRAFFIC +AGE\nm +http\S+ +True +Available +` + mode + ` +100% latest`))

		code, text, err := post(fresh, address()+"/v1/models/m:predict", []byte(`{"instances": [[1, 2, 3], [1, 2]]}`))
		Expect(code, err).To(Equal(http.StatusBadRequest))
		Expect(string(text)).To(MatchRegexp(`^\{"error":"row 1 has 2 values; the model takes 3`))

		Expect(pods()).NotTo(BeEmpty())
		for _, pod := range pods() {
			Expect(pod.Spec.InitContainers).To(BeEmpty())
			Expect(pod.Spec.Containers[1:]).To(HaveLen(map[string]int{"knative": 1}[mode]), "only Knative's proxy may stand beside ours")
			Expect(*pod.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem).To(BeTrue())
			Expect(pod.Spec.Containers[0].Resources.Requests.Cpu().String()).To(Equal("10m"))
			Expect(pod.Spec.ServiceAccountName).To(Equal("reader"))
			Expect(*pod.Spec.AutomountServiceAccountToken).To(BeFalse())
		}
		Expect(count("ingresses.networking.k8s.io,hpa")).To(BeZero())

		kubectl("delete", "isvc", "m")
		Eventually(count).WithArguments(children).Should(BeZero())
	})

	inEachMode("downloads over HTTP", func(mode string) {
		modelA.uploadTo(privateURI())
		shared := run("mc", "share", "download", "--json", inStore(privateURI())+"/model.ubj")
		_, signed, _ := strings.Cut(shared, `"share":"`)
		signed, _, _ = strings.Cut(signed, `"`)
		ns.Serve(mode, "xgboost: {storageUri: \""+signed+"\", "+small+"}")
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelA)
		Expect(kubectl("logs", pods()[0].Name)).To(And(ContainSubstring("sha256:"), Not(ContainSubstring("Signature"))))
	})

	inEachMode("runs your own image, and stops being ready when it only crashes", func(mode string) {
		ns.Serve(mode, echo("hello")...)
		ns.Await(v1beta1.ReasonAvailable)
		Eventually(greeting).WithArguments(address()).Should(Equal("hello"))

		_, _ = greeting(address() + "/poison") // it dies before it answers
		status := ns.Await(v1beta1.ReasonContainerFailed, "exited with code 1")
		Expect(status.Condition(v1beta1.ConditionReady).Message).NotTo(ContainSubstring("hunter2"))
		Eventually(ns.IsServing).Should(BeFalse())
		Consistently(func() bool { return ns.IsServing() || ns.Status().IsTrue(v1beta1.ConditionReady) }, "15s").Should(BeFalse())

		kubectl("delete", "pod", "--all", "--wait=false")
		ns.Await(v1beta1.ReasonAvailable)
		Eventually(greeting).WithArguments(address()).Should(Equal("hello"))
	})

	It("is healthy while asleep, and wakes on a request", func() {
		ns.Serve("", modelA.spec(), "minReplicas: 0")
		ns.Await(v1beta1.ReasonAvailable)
		end := always("Ready", func() bool { return ns.Status().IsTrue(v1beta1.ConditionReady) })
		Eventually(pods).Should(BeEmpty())
		Eventually(ns.Status).Should(HaveField("Replicas", BeZero()))
		Expect(ns.Status().Conditions).To(HaveEach(HaveField("Status", metav1.ConditionTrue)))
		Expect(ask(fresh, address())).To(Equal(modelA))
		end()
	})

	It("keeps a cluster-local service off the ingress", func() {
		ns.Serve("", modelA.spec())
		external := ns.Await(v1beta1.ReasonAvailable).URL
		expectOnly(external, modelA)
		kubectl("label", "isvc", "m", "networking.knative.dev/visibility=cluster-local")
		Eventually(ns.Status).Should(HaveField("URL", address()))
		Eventually(kubectl).WithArguments("get", "ksvc").ShouldNot(ContainSubstring("example.test"))
		Eventually(func() error { _, err := ask(fresh, external); return err }).Should(MatchError(ContainSubstring("404")))
		Expect(ns.Await(v1beta1.ReasonAvailable).Components[v1beta1.Predictor].URL).To(HaveSuffix(".svc.cluster.local"))
		expectOnly(address(), modelA)
	})

	inEachMode("leaves someone else's Service alone, and names it", func(mode string) {
		ns.ApplyYAML("{apiVersion: v1, kind: Service, metadata: {name: m}, spec: {ports: [{port: 1234}]}}")
		ns.Serve(mode, modelA.spec())
		ns.Await(v1beta1.ReasonNotOwned, `"m"`, "Service")
		theirs := &corev1.Service{}
		Expect(ns.Read("m", theirs)).To(Succeed())
		Expect(theirs.OwnerReferences).To(BeEmpty())
		Expect(theirs.Spec.Ports).To(ConsistOf(HaveField("Port", int32(1234))))

		ns.Remove("m", theirs)
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelA)
	})
})
