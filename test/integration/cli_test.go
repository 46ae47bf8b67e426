package integration

import (
	"bytes"
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/cli"
	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/test/harness"
)

func execute(input string, args ...string) (string, error) {
	var out bytes.Buffer
	cmd := cli.New()
	cmd.SetArgs(args)
	cmd.SetIn(strings.NewReader(input))
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	err := cmd.Execute()
	return out.String(), err
}

// salver runs a command in the spec's namespace.
func salver(line string) (string, error) {
	return execute("", append(strings.Fields(line), "--kubeconfig", full.kubeconfig, "-n", ns.Name)...)
}

// expectRefused holds salver validate to the API server's verdict.
func expectRefused(document string, want OmegaMatcher) {
	GinkgoHelper()
	Expect(ns.TryApply(document)).To(MatchError(want))
	out, err := execute(document, "validate", "-f", "-")
	Expect(err).To(HaveOccurred())
	Expect(out).To(want)
}

var _ = Describe("The CLI", func() {
	It("refuses offline what the policy refuses, in its words", func() {
		for _, rule := range modeRules {
			document := harness.Manifest("m", rule.mode, rule.fields...)
			_, words, _ := strings.Cut(ns.TryApply(document).Error(), "denied request: ")
			Expect(words).To(ContainSubstring(rule.path))
			expectRefused(document, ContainSubstring(words))
		}
	})

	inEachMode("renders what the controller creates", func(mode string) {
		document := harness.Manifest("m", mode, model("slow"), "maxReplicas: 3", "labels: {team: risk}")
		out, err := execute(document, "render", "-f", "-", "-n", ns.Name)
		Expect(err).NotTo(HaveOccurred(), out)
		ns.ApplyYAML(document)
		rendered := manifest.Parse("", []byte(out))
		Expect(rendered).To(HaveLen(map[string]int{"knative": 1, "raw": 4}[mode]))
		for _, d := range rendered {
			live := &unstructured.Unstructured{}
			live.SetGroupVersionKind(d.GroupVersionKind())
			Eventually(ns.Read).WithArguments(d.GetName(), live).Should(Succeed())
			// The API server adds defaults, so the test is whether applying it would change anything.
			text, _ := json.Marshal(d.Object)
			ns.ApplyYAML(string(text))
			after := live.DeepCopy()
			Expect(ns.Read(d.GetName(), after)).To(Succeed())
			Expect(after.Object["spec"]).To(BeComparableTo(live.Object["spec"]))
			Expect(after.GetLabels()).To(Equal(live.GetLabels()))
		}
	})

	It("deploys, keeps what is not given, and deletes", func() {
		Expect(salver("deploy m " + uri("a") + " --format XGBoost --max-replicas 3 --memory 1Gi")).To(And(HavePrefix("Created m.\n"), ContainSubstring("m is ready at http")))
		Expect(salver("deploy m " + uri("a"))).To(ContainSubstring("unchanged"))
		Expect(salver("deploy isvc/m " + uri("b") + " --canary 10")).To(ContainSubstring("canary with 10%"))
		predictor := ns.Current().Spec.Predictor
		Expect(*predictor.MaxReplicas).To(BeEquivalentTo(3))
		Expect(predictor.Model.Resources.Limits.Memory().String()).To(Equal("1Gi"))
		Expect(salver("get")).To(MatchRegexp(`m +http\S+ +True +Canary +knative +90% prev, 10% latest`))
		Expect(salver("get m -o json")).To(ContainSubstring(`"kind": "InferenceService"`))
		Expect(salver("describe m")).To(MatchRegexp(`(?s)90% +baseline +revision 1 \S+ +s3://models/a.*10% +candidate +template \w+ +s3://models/b.*rollout promote m`))
		Expect(execute("", "__complete", "describe", "--kubeconfig", full.kubeconfig, "-n", ns.Name, "")).To(HavePrefix("m\n"))

		Expect(salver("delete m")).To(Equal("Deleted m.\n"))
		_, err := salver("delete m")
		Expect(err).To(MatchError(ContainSubstring("not found")))
		Expect(salver("delete m --ignore-not-found")).To(BeEmpty())
	})

	It("keeps a shorthand key until the format changes", func() {
		serveReady("raw", model("a"))
		Expect(salver("deploy m " + uri("b"))).To(ContainSubstring("ready"))
		Expect(ns.Current().Spec.Predictor.XGBoost.StorageURI).To(Equal(uri("b")))
		Expect(salver("deploy m " + uri("c") + " --format lightgbm")).To(ContainSubstring("ready"))
		Expect(ns.Current().Spec.Predictor.Model.ModelFormat).To(Equal(v1beta1.ModelFormat{Name: "lightgbm"}))
	})
})
