package cli

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/cli/internal/local"
	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/test/toolbox"
)

// TestMain lets the test binary stand in for salver, which run starts again for each component.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && (os.Args[1] == local.ContainerCommand || os.Args[1] == "run") {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt)
		os.Exit(Main(ctx, os.Args))
	}
	m.Run()
}

func salver(input string, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	root := New()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(input))
	root.SetOut(&out)
	root.SetErr(&errs)
	code = exitCode(root.ExecuteC())
	return out.String(), errs.String(), code
}

const head = "apiVersion: serving.salver.dev/v1beta1\nkind: InferenceService\nmetadata: {name: m}\nspec:\n  predictor:\n"

func TestValidateNamesThePlaceAndTheFieldThatWasMeant(t *testing.T) {
	const model = "    xgboost: {storageUri: s3://b/x}\n"
	for text, want := range map[string]string{
		head + "    xgboost:\n      storageURI: x":                                        `stdin:9: document 2 (InferenceService m): error: spec.predictor.xgboost.storageURI: unknown field: did you mean "storageUri"?`,
		head + "    xgboost: {storageUri: s3://b/x, resources: {limits: {memory: 1GB}}}":  `memory: "1GB" is not a quantity: write memory as 512Mi`,
		head + "    xgboost: {storageUri: s3://b/x, resources: {limits: {cpu: [1]}}}":     `stdin:8: document 2 (InferenceService m): error: spec.predictor.xgboost.resources.limits.cpu: must be a number or a string`,
		head + "    xgboost: {storageUri: s3://b/x, resources: {limits: {memory: 512m}}}": "resources.limits.memory: 512m is 0.512 bytes: write megabytes as 512Mi",
		head + "    containers: [{image: a, resources: {requests: {memroy: 1Gi}}}]":       `did you mean "memory"?`,
		head + "    xgboost: {storageUri: s3://b/x, args: [--wrokers=2]}":                 "xgboost.args: unknown flag: --wrokers",
		head + "    sklearn: {storageUri: ./model.joblib}":                                "sklearn.storageUri: no pod can read a path on your machine",
		head + "    sklearn: {storageUri: gcs://b/x}":                                     `did you mean "gs"?`,
		head + "    sklearn: {storageUri: 'models:/churn@champion'}":                      "write its version, as in models:/churn/3",
		head + "    sklearn: {storageUri: 'models:/churn/Production'}":                    "an alias or a stage moves",
		head + "    sklearn: {storageUri: 'models://churn/3'}":                            "with one slash after the colon",
		head + "    scikit-learn: {storageUri: s3://b/x}":                                 `did you mean "sklearn"?`,
		head + model + "    rollout:":                                                     "write rollout: {} for the defaults",
		head + model + "    min_replica: 1":                                               `did you mean "minReplicas"?`,
		head + model + "    storageUri: s3://b/x":                                         "it belongs under spec.predictor.model",
		head + model + "  minReplicas: 1":                                                 "it belongs under spec.predictor\n",
		head + model + "    scaleMetric: RPS":                                             `did you mean "rps"?`,
		head + model + "    scaleMetric: cpu":                                             "knative mode cannot scale on cpu",
		head + "    xgboost: {storageUri: s3://b/x, readinessProbe: {httpget: {}}}":       `readinessProbe.httpget: unknown field: did you mean "httpGet"?`,
		strings.Replace(head, "m}", "m, annotations: {serving.mode: rwa}}", 1) + model:    `"rwa" is none of the modes knative, raw`,
		strings.Replace(head, "m}", "m, annotations: {a/b: 1}}", 1) + model:               "metadata.annotations.a/b: must be a string",
		strings.Replace(head, "Service", "service", 1):                                    `did you mean "InferenceService"?`,
		strings.Replace(head, "salver.dev", "kserve.io", 1):                               "salver migrate",
		strings.Replace(head, "kind", "Kind", 1):                                          `did you mean "kind"?`,
	} {
		g := NewWithT(t)
		out, _, code := salver("{apiVersion: v1, kind: Pod}\n---\n"+text, "validate", "-f", "-")
		g.Expect(out).To(And(ContainSubstring(want), HaveSuffix("0 valid, 1 invalid, 1 of other kinds and not checked.\n")))
		g.Expect(code).To(Equal(exitFailed))
	}
}

func TestValidateTakesWhatAPodCanRun(t *testing.T) {
	for _, model := range []string{
		"storageUri: 'models:/churn/3'", "storageUri: 'runs:/0a1b/model'", "storageUri: /opt/model, image: mine",
		"storageUri: s3://b/x, args: [--workers=2, $(MORE)]", "storageUri: s3://b/x, resources: {limits: {cpu: 100m, nvidia.com/gpu: 1, memory: 1G}}",
	} {
		out, _, code := salver(head+"    sklearn: {"+model+"}", "validate", "-f", "-")
		NewWithT(t).Expect(code).To(BeZero(), out)
	}
}

func TestAQuantityOfTheWrongTypeIsOneError(t *testing.T) {
	for _, value := range []string{"true", "[1]", "{value: 1}"} {
		out, _, _ := salver(head+"    xgboost: {storageUri: s3://b/x, resources: {limits: {cpu: "+value+"}}}", "validate", "-f", "-")
		NewWithT(t).Expect(strings.Count(out, "error:")).To(Equal(1), out)
	}
}

func TestAFractionNeedsNoQuotes(t *testing.T) {
	g := NewWithT(t)
	service := func(cpu string) string {
		return head + "    xgboost: {storageUri: s3://b/m, resources: {limits: {cpu: " + cpu + "}}}"
	}
	want, _, _ := salver(service("500m"), "render", "-f", "-")
	g.Expect(want).To(ContainSubstring("cpu: 500m"))
	for _, cpu := range []string{"0.5", ".5", "0.50", "5e-1", `"0.5"`} {
		migrated, report, code := salver(strings.Replace(service(cpu), "salver.dev", "kserve.io", 1), "migrate", "-f", "-")
		g.Expect(code).To(BeZero(), report)
		for _, document := range []string{service(cpu), migrated} {
			out, errs, _ := salver(document, "render", "-f", "-")
			g.Expect(out).To(Equal(want), "%s: %s", cpu, errs)
		}
	}
}

func TestExitCodesTellCausesApart(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	kserve := strings.Replace(head, "salver.dev", "kserve.io", 1)
	for _, c := range []struct {
		input, line string
		code        int
	}{
		{head + "    pmml: {storageUri: s3://b/x}", "validate -f - -o json", 0},
		{head + "    pmml: {storageUri: s3://b/x}", "render -f -", exitFailed},
		{"# nothing", "validate -f -", exitFailed},
		{"", "validate", exitUsage},
		{"", "frobnicate", exitUsage},
		{"", "get -o xml", exitUsage},
		{"", "deploy m ./model.onnx --dry-run", exitUsage},
		{"", "deploy m s3://b/model.onnx --dry-run --mode raw --min-replicas 0", exitFailed},
		{"", "install", exitUsage},
		{"", "install --registry https://r.example", exitUsage},
		{"", "get", exitNoAccess},
		{"", "rollout status m", exitFailed},
		{kserve + "    xgboost: {storageUri: s3://b/m}", "migrate -f -", 0},
		{kserve + "    triton: {storageUri: s3://b/m}", "migrate -f -", exitNeedsStep},
		{kserve + "    triton: {}", "migrate -f -", exitFailed},
	} {
		out, errs, code := salver(c.input, strings.Fields(c.line)...)
		NewWithT(t).Expect(code).To(Equal(c.code), c.line+out+errs)
	}
}

func TestDeployNamesTheRuntimeThatHasTheModelsLibrary(t *testing.T) {
	for line, want := range map[string]OmegaMatcher{
		"s3://b/model.pt2":                            ContainSubstring("runtime: salver-torch"),
		"s3://b/m --format TensorFlow":                ContainSubstring("runtime: salver-tensorflow"),
		"s3://b/m --format huggingface":               ContainSubstring("runtime: salver-torch"),
		"hf://HuggingFaceTB/SmolLM2-135M-Instruct":    ContainSubstring("runtime: salver-torch"),
		"hf://Xenova/all-MiniLM-L6-v2":                Not(ContainSubstring("runtime:")),
		"s3://b/model.pt2 --image mine":               Not(ContainSubstring("runtime:")),
		"hf://me/m/q4.gguf:v1 --arg=--ctx-size=16384": And(ContainSubstring("name: gguf"), Not(ContainSubstring("runtime:"))),
	} {
		out, errs, code := salver("", strings.Fields("deploy m --dry-run "+line)...)
		NewWithT(t).Expect(code).To(BeZero(), errs)
		NewWithT(t).Expect(out).To(want, line)
		_, errs, code = salver(out, "validate", "-f", "-")
		NewWithT(t).Expect(code).To(BeZero(), line+errs)
	}
}

func TestTheThreeWaysToInstallGiveTheSameObjects(t *testing.T) {
	g, root := NewWithT(t), toolbox.Root(t)
	objects := func(text string) (all []map[string]any) {
		for _, d := range manifest.Parse("", []byte(text)) {
			if g.Expect(d.Err).NotTo(HaveOccurred()); !d.Empty() {
				all = append(all, d.Object)
			}
		}
		return all
	}
	from := func(env, program string, args ...string) []map[string]any {
		out, err := exec.Command(toolbox.Program(t, env, program), args...).CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), string(out))
		return objects(string(out))
	}
	for _, c := range []struct{ flags, values, folder string }{
		{"", "", "default"},
		{"--watch-namespaces default", "watchNamespaces={default}", "confined"},
		{"--registry r.example/a/ --tag v1 --default-mode raw --watch-namespaces a,b", "registry=r.example/a/,tag=v1,defaultMode=raw,watchNamespaces={a,b}", ""},
	} {
		out, errs, _ := salver("", strings.Fields("install --dry-run "+c.flags)...)
		want := objects(out)
		g.Expect(len(want)).To(BeNumerically(">", 15), errs)
		g.Expect(from("helm", "helm", "template", "--include-crds", "--set", c.values, filepath.Join(root, "charts/salver"))).To(ConsistOf(want))
		if c.folder != "" {
			g.Expect(from("kube", "kubectl", "kustomize", filepath.Join(root, "config", c.folder))).To(Equal(want))
		}
	}
}

func TestRunServesEveryComponentAndPredictReachesIt(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	script := filepath.Join(dir, "transformer.py")
	g.Expect(os.WriteFile(script, []byte("import os\ndef postprocess(y):\n    return [f\"{v} {os.environ['UNIT']}\" for v in y]\n"), 0o644)).To(Succeed())
	run := exec.Command(os.Args[0], "run", "-f", "-", "--port=0", "--storage-uri", "../../predictors/testdata/stump.txt")
	run.Stdin = strings.NewReader(head + "    lightgbm: {storageUri: pvc://models/m}\n    maxReplicas: 3\n" +
		"  transformer: {python: {storageUri: " + script + ", envFrom: [{secretRef: {name: s}}], env: [{name: UNIT, value: $(A)$$(A)}]}}\n" +
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {A: kg}}")
	var log bytes.Buffer
	temp := t.TempDir()
	run.Stderr, run.Env = &log, append(os.Environ(), "SALVER_PYTHON="+toolbox.Program(t, "python", "python"), "TMPDIR="+temp)
	stdout, err := run.StdoutPipe()
	g.Expect(run.Start(), err).To(Succeed())
	defer func() { _ = run.Process.Kill() }()
	url, _ := bufio.NewReader(stdout).ReadString('\n')
	url = strings.TrimSpace(url)

	out, errs, _ := salver("40;0\r\n41;0\r\n", "predict", "m", "--url", url, "-d", "-")
	g.Expect(run.Process.Signal(os.Interrupt)).To(Succeed())
	g.Expect(run.Wait()).To(Succeed(), log.String())
	g.Expect(out).To(MatchJSON(`{"predictions": ["1.5 kg$(A)", "2.5 kg$(A)"]}`), errs)
	g.Expect(log.String()).To(ContainSubstring("no effect on this machine, in spec.predictor: maxReplicas"))
	g.Expect(os.ReadDir(temp)).To(BeEmpty())
	_, _, code := salver("[[1]]", "predict", "m", "--url", url, "-d", "-")
	g.Expect(code).To(Equal(exitNoAccess))
}

func TestAnEmptyKeyIsValid(t *testing.T) {
	for _, metadata := range []string{"annotations: null", "labels: null", "annotations: {note: null}", "annotations: {serving.mode: raw}, labels: null"} {
		text := strings.Replace(head, "m}", "m, "+metadata+"}", 1) + "    annotations:\n    labels:\n    xgboost: {storageUri: s3://models/m}"
		stdout, stderr, code := salver(text, "validate", "-f", "-")
		NewWithT(t).Expect(code).To(BeZero(), "%s: %s%s", metadata, stdout, stderr)
	}
}
