package migrate_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/pkg/migrate"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func convert(g Gomega, text string, options migrate.Options) (output, findings string, level migrate.Level) {
	results, err := migrate.Convert(manifest.Parse("in.yaml", []byte(text)), options)
	g.Expect(err).NotTo(HaveOccurred())
	var outputs []string
	for _, r := range results {
		outputs, level = append(outputs, r.Output), max(level, r.Level())
		for _, f := range r.Findings {
			findings += fmt.Sprintf("%s %s\n", f.Level, f.Problem)
		}
	}
	return strings.Join(outputs, "---\n"), findings, level
}

func TestCommentsOrderAndOtherDocumentsAreKept(t *testing.T) {
	g := NewWithT(t)
	input, err := os.ReadFile("testdata/kserve.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	output, findings, level := convert(g, string(input), migrate.Options{Suffix: "-salver"})
	g.Expect(level).To(Equal(migrate.Note), findings)
	for _, comment := range regexp.MustCompile(`# .*`).FindAllString(string(input), -1) {
		g.Expect(strings.Count(output, comment)).To(Equal(1), comment)
	}
	if *update {
		g.Expect(os.WriteFile("testdata/salver.golden.yaml", []byte(output), 0o644)).To(Succeed())
	}
	want, err := os.ReadFile("testdata/salver.golden.yaml")
	g.Expect(output, err).To(BeComparableTo(string(want)))
}

func service(annotations, spec string) string {
	return fmt.Sprintf("{apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, metadata: {name: m, annotations: {%s}}, spec: {%s}}", annotations, spec)
}

func predictor(annotations, fields string) string {
	return service(annotations, "predictor: {"+fields+"}")
}

func runtime(name, spec string) string {
	return fmt.Sprintf("{apiVersion: serving.kserve.io/v1alpha1, kind: ClusterServingRuntime, metadata: {name: %s}, spec: {%s}}", name, spec)
}

func trainedModel(name, service, framework, uri string) string {
	return fmt.Sprintf("{apiVersion: serving.kserve.io/v1alpha1, kind: TrainedModel, metadata: {name: %s}, "+
		"spec: {inferenceService: %s, model: {framework: %s, storageUri: %q, memory: 1Gi}}}", name, service, framework, uri)
}

const (
	trees    = "xgboost: {storageUri: s3://b/m}"
	standard = "serving.kserve.io/deploymentMode: Standard"
)

var cases = map[string]struct {
	input string
	level migrate.Level
	// spec is the result's, and finding is part of the report.
	spec, finding string
}{
	"kubeflow's group": {strings.Replace(predictor("", trees), "kserve.io", "kubeflow.org", 1), migrate.Note, "predictor: {" + trees + "}", ""},
	"a built-in runtime": {predictor("", "model: {modelFormat: {name: lightgbm, version: '4'}, runtime: kserve-lgbserver, storageUri: s3://b/m, args: [--model_name, x, --nthread=2]}"), migrate.Note,
		"predictor: {model: {modelFormat: {name: lightgbm, version: '4'}, runtime: salver-trees, storageUri: s3://b/m, args: [--name=x]}}", "note spec.predictor.model.args[2]: removed"},
	"an unknown argument": {predictor("", "xgboost: {storageUri: s3://b/m, args: [--secret-sauce]}"), migrate.Step, "predictor: {" + trees + "}", "step spec.predictor.xgboost.args[0]"},
	"Knative's annotations": {predictor("autoscaling.knative.dev/target: '5', autoscaling.knative.dev/minScale: '0', autoscaling.knative.dev/max-scale: '9'", trees+", maxReplicas: 3"), migrate.Note,
		"predictor: {" + trees + ", scaleTarget: 5, minReplicas: 0, maxReplicas: 3}", "it is now scaleTarget"},
	"what raw mode cannot do": {predictor(standard+", autoscaling.knative.dev/target: '5'", trees+", minReplicas: 0, containerConcurrency: 2, maxReplicas: 0"), migrate.Note,
		"predictor: {" + trees + ", minReplicas: 1}", "note spec.predictor.containerConcurrency: removed"},
	"a sign of raw mode": {predictor("", trees+", autoScaling: {metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 70}}}]}"), migrate.Note,
		"predictor: {" + trees + ", scaleMetric: memory, scaleTarget: 70}", "serving.mode: raw"},
	"KEDA": {predictor("serving.kserve.io/autoscalerClass: keda", trees+", maxReplicas: 3"), migrate.Step, "predictor: {" + trees + "}", "config/samples/keda/churn.yaml"},
	"spread by KServe's label": {predictor("", trees+", topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: isvc.m-predictor}}}]"), migrate.Note,
		"predictor: {" + trees + ", topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway}]}", "spreads the component's own pods"},
	"spread by one's own label": {predictor("", trees+", labels: {app: a}, topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: a}}}]"), migrate.Note,
		"predictor: {" + trees + ", labels: {app: a}, topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: a}}}]}", ""},
	"a canary": {predictor("", trees+", canaryTrafficPercent: 10"), migrate.Step, "predictor: {" + trees + ", canaryTrafficPercent: 10}", "baseline"},
	"Triton":   {predictor("", "triton: {storageUri: s3://b/m}"), migrate.Step, "predictor: {triton: {storageUri: s3://b/m, runtime: triton}}", "salver package"},
	"a hub's id": {predictor("", "huggingface: {args: [--model_id=a/b]}"), migrate.Step,
		"predictor: {huggingface: {storageUri: hf://a/b, runtime: kserve-huggingfaceserver}}", "salver-torch"},
	"STORAGE_URI": {predictor("", "containers: [{image: a, env: [{name: STORAGE_URI, value: gs://b/m}]}]"), migrate.Step,
		"predictor: {containers: [{image: a, env: [{name: STORAGE_URI, value: gs://b/m}]}]}", "salver package --base a"},
	"STORAGE_URI on a claim": {predictor("", "containers: [{image: a, env: [{name: STORAGE_URI, value: pvc://b/m}]}]"), migrate.Note,
		"predictor: {containers: [{image: a, env: [{name: STORAGE_URI, value: pvc://b/m}]}]}", ""},
	"a GPU": {predictor("", "onnx: {storageUri: s3://b/m, resources: {limits: {nvidia.com/gpu: 1}}}"), migrate.Step,
		"predictor: {onnx: {storageUri: s3://b/m, resources: {limits: {nvidia.com/gpu: 1}}}}", "only the CPU"},
	"a template": {predictor("", "containers: [{image: a, args: ['{{.Name}}']}]"), migrate.Note, "predictor: {containers: [{image: a, args: [m]}]}", ""},
	"a sidecar": {predictor("", "containers: [{name: proxy, image: p}, {name: kserve-container, image: a}]"), migrate.Step,
		"predictor: {containers: [{name: kserve-container, image: a}]}", `step spec.predictor.containers[0]: removed`},
	"a shared pod": {predictor("", trees+", containers: [{name: kserve-container, env: [{name: A, value: b}]}, {name: transformer-container, image: t}]"), migrate.Step,
		"predictor: {xgboost: {storageUri: s3://b/m, env: [{name: A, value: b}]}}, transformer: {containers: [{name: transformer-container, image: t}]}", "moved to spec.transformer"},
	"a field that Salver lacks": {predictor("", trees+", hostNetwork: true, minReplica: 2"), migrate.Step, "predictor: {" + trees + "}", `spec.predictor.minReplica: removed: Salver has no such field. Did you mean "minReplicas"?`},
	"authentication":            {predictor("security.opendatahub.io/enable-auth: 'true'", trees), migrate.Step, "predictor: {" + trees + "}", "credentials"},
	"a storage key":             {predictor("", "xgboost: {storage: {key: k, path: m, parameters: {bucket: b}}}"), migrate.Step, "predictor: {" + trees + "}", "storage-config"},
	"kubectl get": {`{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "serving.kserve.io/v1beta1", "kind": "InferenceService",
		"metadata": {"name": "m", "uid": "1", "finalizers": ["inferenceservice.finalizers"], "labels": {"on": "yes", "app.kubernetes.io/instance": "a"}},
		"spec": {"predictor": {"xgboost": {"name": "", "storageUri": "s3://b/m"}, "minReplicas": 0}}, "status": {"deploymentMode": "Standard"}}]}`, migrate.Note,
		"predictor: {" + trees + ", minReplicas: 1, labels: {'on': 'yes'}}", "status, metadata.uid, metadata.finalizers, metadata.labels.app.kubernetes.io/instance"},
	"a runtime": {runtime("mine", "supportedModelFormats: [{name: sklearn, autoSelect: true, priority: 1}], containers: [{image: a, args: ['--name={{.Name}}']}], tolerations: [{key: a}]"), migrate.Step,
		"supportedModelFormats: [{name: sklearn, autoSelect: false, priority: 1}], containers: [{image: a, args: [--name=$(SALVER_MODEL_NAME)]}]", "step spec.tolerations"},
	"a runtime's sidecar": {runtime("mine", "supportedModelFormats: [{name: pmml}], containers: [{image: a, command: [serve]}, {name: proxy, image: p}]"), migrate.Step,
		"supportedModelFormats: [{name: pmml}], containers: [{image: a, command: [serve]}]", "here; then start command with /salver/launcher, launch. Only pvc://"},
	"a multi-model server": {predictor("", "sklearn: {name: x}"), migrate.Step,
		"predictor: {sklearn: {storageUri: s3://BUCKET/m, multiModel: true}}", "copy each TrainedModel to FOLDER/NAME/"},
	"your own multi-model server": {predictor("", "containers: [{image: a, env: [{name: MULTI_MODEL_SERVER, value: 'true'}]}]"), migrate.Step,
		"predictor: {containers: [{image: a, env: [{name: MULTI_MODEL_SERVER, value: 'true'}]}]}", "no agent"},
	"a multi-model server with a transformer": {service("", "predictor: {sklearn: {}}, transformer: {containers: [{image: a}]}"), migrate.Failure, "", "beside a transformer"},
	"a model on ModelMesh": {predictor("serving.kserve.io/deploymentMode: ModelMesh", "xgboost: {storageUri: s3://b/m, runtime: mlserver-1.x}"), migrate.Step,
		"predictor: {xgboost: {storageUri: s3://b/m, runtime: salver-trees}}", "multiModel: true"},
	"a runtime for ModelMesh": {runtime("mine", "multiModel: true, supportedModelFormats: [{name: sklearn}], containers: [{image: a}]"), migrate.Step, "", "step spec.multiModel: left out"},
	"ModelMesh's Predictor":   {"{apiVersion: serving.kserve.io/v1alpha1, kind: Predictor, metadata: {name: m}}", migrate.Step, "", "multiModel: true"},
	"a TrainedModel":          {trainedModel("berlin", "m", "xgboost", "s3://b/x"), migrate.Step, "", "in the folder berlin/"},
	"a replaced runtime":      {runtime("kserve-xgbserver", ""), migrate.Note, "", "left out"},
	"several nodes":           {predictor("", trees+", workerSpec: {pipelineParallelSize: 2}"), migrate.Failure, "", "error spec.predictor.workerSpec"},
	"no model":                {predictor("", "triton: {name: x}"), migrate.Failure, "", "no storageUri"},
	"a graph": {"{apiVersion: serving.kserve.io/v1alpha1, kind: InferenceGraph, metadata: {name: g}, spec: {nodes: {root: " +
		"{routerType: Ensemble, steps: [{serviceName: a}, {nodeName: b}]}}}}", migrate.Step, "", "step spec.nodes.root: write ensemble: {of: [a, b], combine: all}"},
	"an unknown kind":   {"{apiVersion: serving.kserve.io/v1alpha1, kind: LocalModelCache}", migrate.Failure, "", "error kind"},
	"an invalid result": {predictor("", "containers: [{image: a, ports: [{containerPort: 9090}]}]"), migrate.Failure, "", "reserved"},
	"broken YAML":       {"a: [b\nc: d", migrate.Failure, "", "not valid YAML"},
}

func TestEachFieldIsCarriedOrReported(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			output, findings, level := convert(g, c.input, migrate.Options{})
			g.Expect(level).To(Equal(c.level), findings)
			g.Expect(findings).To(ContainSubstring(c.finding))
			var got struct{ Spec any }
			g.Expect(yaml.Unmarshal([]byte(output), &got)).To(Succeed())
			if c.spec == "" {
				g.Expect(output).To(MatchRegexp(`^(# .*\n){2,}$`))
				return
			}
			g.Expect(yaml.Marshal(got.Spec)).To(MatchYAML("{" + c.spec + "}"))
		})
	}
}

func TestAServiceNamesTheUsersRuntimeThatKServeSelected(t *testing.T) {
	offer := func(name string, priority int) string {
		return runtime(name, fmt.Sprintf("supportedModelFormats: [{name: pmml, autoSelect: true, priority: %d}], containers: [{image: a}]", priority))
	}
	for name, runtimes := range map[string][]string{
		"beside KServe's own": {offer("kserve-pmmlserver", 0), offer("wanted", 0)},
		"by priority":         {offer("a", 2), offer("wanted", 4), offer("z", 3)},
		"in the namespace":    {offer("a", 2), strings.Replace(offer("wanted", 1), "Cluster", "", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			output, _, _ := convert(g, strings.Join(append(runtimes, predictor("", "pmml: {storageUri: s3://b/m}")), "\n---\n"), migrate.Options{})
			g.Expect(output).To(ContainSubstring("runtime: wanted"))
		})
	}
}

func TestAMultiModelServerGetsTheFolderOfItsTrainedModels(t *testing.T) {
	const placeholder = "s3://BUCKET/m"
	berlin := trainedModel("berlin", "m", "xgboost", "s3://b/stores/berlin/")
	for name, c := range map[string]struct{ other, uri, finding string }{
		"side by side":         {trainedModel("lyon", "m", "xgboost", "s3://b/stores/lyon"), "s3://b/stores", "every folder and file under s3://b/stores"},
		"another service's":    {trainedModel("lyon", "other", "xgboost", "s3://c/d"), "s3://b/stores", "Convert the InferenceService other"},
		"in another folder":    {trainedModel("lyon", "m", "xgboost", "s3://b/more/lyon"), placeholder, "copy each TrainedModel"},
		"under another name":   {trainedModel("lyon", "m", "xgboost", "s3://b/stores/v2"), placeholder, "copy each TrainedModel"},
		"of another framework": {trainedModel("lyon", "m", "sklearn", "s3://b/stores/lyon"), "s3://b/stores", "lyon, which is sklearn, another service"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			output, findings, level := convert(g, strings.Join([]string{predictor("", "xgboost: {}"), berlin, c.other}, "\n---\n"), migrate.Options{Suffix: "-b"})
			g.Expect(level).To(Equal(migrate.Step), findings)
			g.Expect(findings).To(ContainSubstring(c.finding))
			var got struct{ Spec any }
			g.Expect(yaml.Unmarshal([]byte(output), &got)).To(Succeed())
			g.Expect(yaml.Marshal(got.Spec)).To(MatchYAML("predictor: {xgboost: {multiModel: true, storageUri: " + c.uri + "}}"))
		})
	}
}

func TestAServiceLeavesARuntimeThatNeedsModelMesh(t *testing.T) {
	g := NewWithT(t)
	mesh := runtime("mine", "multiModel: true, supportedModelFormats: [{name: xgboost, autoSelect: true, priority: 2}], containers: [{image: a}]")
	output, _, _ := convert(g, mesh+"\n---\n"+predictor("", "xgboost: {storageUri: s3://b/m, runtime: mine}"), migrate.Options{})
	g.Expect(output).To(ContainSubstring("runtime: salver-trees"))
}

func TestACopyInAnotherNamespaceNamesWhatItNeeds(t *testing.T) {
	g := NewWithT(t)
	output, findings, level := convert(g, predictor("", trees+", serviceAccountName: models"), migrate.Options{Namespace: "trial"})
	g.Expect(output).To(ContainSubstring("namespace: trial"))
	g.Expect(level).To(Equal(migrate.Step))
	g.Expect(findings).To(ContainSubstring("into trial: spec.predictor.serviceAccountName"))
}

func TestACopyNeitherCallsTheOriginalNorReplacesAnother(t *testing.T) {
	g := NewWithT(t)
	_, findings, _ := convert(g, service("", "predictor: {"+trees+"}, transformer: {containers: [{image: m-predictor, env: [{name: H, value: m-predictor.a}]}]}"), migrate.Options{Suffix: "-b"})
	g.Expect(regexp.MustCompile(`step \S+`).FindAllString(findings, -1)).To(ConsistOf("step spec.transformer.containers[0].env[0].value:"))
	in := func(namespace string) string {
		return strings.Replace(predictor("", trees), "name: m", "name: m, namespace: "+namespace, 1)
	}
	_, findings, _ = convert(g, in("a")+"\n---\n"+in("b"), migrate.Options{Namespace: "c"})
	g.Expect(findings).To(HavePrefix("error metadata.name"))
}

// Whatever comes in, what comes out can be read, and has nothing left to convert.
func FuzzConvert(f *testing.F) {
	for _, c := range cases {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		if output, _, level := convert(g, text, migrate.Options{Suffix: "-b", Namespace: "b"}); level < migrate.Failure {
			_, findings, _ := convert(g, output, migrate.Options{})
			g.Expect(findings).To(BeEmpty(), output)
		}
	})
}
