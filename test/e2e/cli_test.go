package e2e

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// asEditor gives a user only Kubernetes' own role edit, in the spec's namespace, and returns the CLI as that user.
func asEditor() func(line string) (string, error) {
	kubectl("create", "rolebinding", "editor", "--clusterrole=edit", "--user=editor")
	return func(line string) (string, error) {
		return try(strings.Fields("salver " + line + " --as=editor -n " + ns.Name)...)
	}
}

func answersAs(m model) OmegaMatcher {
	_, answers := trained()
	return WithTransform(func(out string) []float64 { return predictions([]byte(out[max(strings.Index(out, "{"), 0):])) },
		HaveExactElements(near(answers[m])...))
}

func near(values []float64) (matchers []any) {
	for _, value := range values {
		matchers = append(matchers, BeNumerically("~", value, 1e-5))
	}
	return matchers
}

var requestFile = filepath.Join(built, "models", "request.json")

var _ = Describe("The CLI, for a user with the role edit", func() {
	inEachMode("deploys, predicts by either way, and explains a failure", func(mode string) {
		salver := asEditor()
		Expect(salver("deploy m " + modelA.uri() + " --format xgboost --secret s3-credentials --cpu 10m --mode " + mode)).To(ContainSubstring("m is ready"))
		Eventually(salver).WithArguments("predict m -d " + requestFile).Should(answersAs(modelA))
		Expect(salver("predict m --via port-forward -d " + requestFile)).To(answersAs(modelA))
		Expect(salver("logs m")).To(ContainSubstring(`"msg":"ready"`))

		out, err := salver("deploy m s3://models/absent")
		Expect(err).To(MatchError("exit status 1"))
		Expect(out).To(ContainSubstring("ModelNotFound"))
		Expect(salver("describe m")).To(MatchRegexp(
			`(?s)not ready, but serving.*100% +baseline.*pod \S+ +Ready.*0% +candidate.*s3://models/absent.*Cause: ModelNotFound.*upload the model.*rollout undo m`))
		Expect(salver("predict m --via port-forward -d " + requestFile)).To(answersAs(modelA))

		Expect(salver("delete m")).To(Equal("Deleted m.\n"))
		_, err = salver("describe m")
		Expect(err).To(MatchError("exit status 4"))
	})

	It("needs more rights only to wake a service without its URL", func() {
		salver := asEditor()
		ns.Serve("", modelA.spec(), "minReplicas: 0")
		ns.Await(v1beta1.ReasonAvailable)
		Eventually(pods).Should(BeEmpty())
		Expect(salver("describe m")).To(ContainSubstring("asleep"))
		out, _ := salver("predict m --via port-forward -d " + requestFile)
		Expect(out).To(ContainSubstring("the right to port-forward in knative-serving"))
		Expect(run("salver", "predict", "m", "-n", ns.Name, "--via", "port-forward", "-d", requestFile)).To(And(HavePrefix("Waking m."), answersAs(modelA)))
	})

	It("serves a migrated copy under the model's old name", func() {
		file := filepath.Join(GinkgoT().TempDir(), "kserve.yaml")
		Expect(os.WriteFile(file, []byte(`{apiVersion: serving.kserve.io/v1beta1, kind: InferenceService,
			metadata: {name: m, annotations: {serving.kserve.io/deploymentMode: RawDeployment, serving.kserve.io/storageSecretName: s3-credentials}},
			spec: {predictor: {model: {modelFormat: {name: xgboost}, runtime: kserve-xgbserver, storageUri: "`+modelA.uri()+`"}}}}`), 0o600)).To(Succeed())
		run("bash", "-o", "pipefail", "-c", `salver migrate -f "$0" --suffix -salver | kubectl -n "$1" apply -f -`, file, ns.Name)
		run("salver", "rollout", "status", "m-salver", "-n", ns.Name, "--timeout=2m")
		expectOnly("http://m-salver."+ns.Name+".svc.cluster.local", modelA)
		Expect(asEditor()("predict m-salver -d " + requestFile)).To(answersAs(modelA))
	})
})
