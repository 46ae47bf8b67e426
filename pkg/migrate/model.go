package migrate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/offline"
	"github.com/salver-dev/salver/pkg/runtimes"
)

// replacedRuntimes are KServe's runtimes whose models Salver's own serve.
var replacedRuntimes = []string{"kserve-sklearnserver", "kserve-xgbserver", "kserve-lgbserver", "kserve-mlserver", "kserve-predictiveserver"}

// runtimeDefinitions pairs KServe's runtimes with their definitions in config/runtimes/others.
var runtimeDefinitions = map[string]string{"kserve-tritonserver": "triton", "kserve-tensorflow-serving": "tensorflow-serving", "kserve-vllmserver": "vllm"}

// kserveRuntime has the runtime that KServe selects for the formats that Salver's own cannot take over as they are.
var kserveRuntime = map[string]string{
	"tensorflow": "kserve-tensorflow-serving", "triton": "kserve-tritonserver", "tensorrt": "kserve-tritonserver", "vllm": "kserve-vllmserver",
	"pytorch": "kserve-torchserve", "huggingface": "kserve-huggingfaceserver", "pmml": "kserve-pmmlserver", "paddle": "kserve-paddleserver",
	"autogluon": "kserve-autogluonserver", "openvino": "kserve-openvino",
}

// builtInAlternatives says how a format could run on a runtime of Salver's in place of another project's server.
var builtInAlternatives = map[string]string{
	"tensorflow":  "salver-tensorflow, and name one version's folder",
	"pytorch":     "salver-torch, and save the model with torch.export and not as a .mar",
	"huggingface": "salver-torch, which has OpenAI's routes for embeddings and reranking on a CPU, but not for chat",
}

func comesWithKServe(runtime string) bool {
	return slices.Contains(replacedRuntimes, runtime) || slices.Contains(slices.Collect(maps.Values(kserveRuntime)), runtime) ||
		strings.HasPrefix(runtime, "kserve-huggingfaceserver")
}

// modelOf returns model or a shorthand key.
func modelOf(predictor yamlField) yamlField {
	shape := offline.Schema("InferenceService").Properties["spec"].Properties[v1beta1.Predictor]
	for _, field := range predictor.fields() {
		if _, ok := shape.Properties[field.key].Properties["storageUri"]; ok && field.exists() {
			return field
		}
	}
	return yamlField{}
}

// builtInFor returns the name of Salver's runtime for a format, or "".
func builtInFor(format string) string {
	found, _ := runtimes.Catalog{Cluster: offline.BuiltIn()}.Select(&v1beta1.ModelSpec{ModelFormat: v1beta1.ModelFormat{Name: format}})
	return found.Name
}

// model converts the predictor's model. selected is the runtime in KServe's status, if any.
func (c *conversion) model(model yamlField, selected string) {
	format := strings.ToLower(cmp.Or(model.get("modelFormat", "name").text(), model.key))
	c.drop(Note, model.get("name"), "the runtime names the container")
	c.storage(model)
	c.onePort(model)
	runtime := cmp.Or(model.get("runtime").text(), selected, c.autoSelected(format), kserveRuntime[format])
	builtIn := builtInFor(format)
	onBuiltIn := builtIn != "" && kserveRuntime[format] == "" && (runtime == "" || slices.Contains(replacedRuntimes, runtime) || c.isMeshRuntime(runtime))
	if !model.get("storageUri").exists() && c.Level() < Failure {
		if onBuiltIn {
			c.toMultiModel(model, format)
		} else {
			c.report(Failure, model, "it has no storageUri: give one, or use containers. If TrainedModels gave it its models, "+
				"serve them on Salver's built-in runtimes, in one service with multiModel: true for each format (docs/reference/multi-model.md)")
		}
	}
	if onBuiltIn {
		c.toBuiltIn(model, format, builtIn)
	} else {
		c.toOtherServer(model, format, runtime)
	}
}

// autoSelected returns the user's own runtime among the documents that KServe would select: the namespace's
// before the cluster's, and then by priority.
func (c *conversion) autoSelected(format string) (name string) {
	var best []int
	for _, runtime := range c.runtimes {
		namespace := runtime.get("metadata", "namespace").text()
		if !runtime.get("spec", "disabled").unset() || namespace != "" && namespace != cmp.Or(c.GetNamespace(), namespace) {
			continue
		}
		for _, supported := range runtime.get("spec", "supportedModelFormats").items() {
			priority, _ := strconv.Atoi(supported.get("priority").text())
			rank := []int{slices.Index([]string{"ClusterServingRuntime", "ServingRuntime"}, runtime.get("kind").text()), priority}
			if strings.EqualFold(supported.get("name").text(), format) && !supported.get("autoSelect").unset() && slices.Compare(rank, best) > 0 {
				name, best = runtime.get("metadata", "name").text(), rank
			}
		}
	}
	return name
}

func (c *conversion) storage(model yamlField) {
	uri, storage := model.get("storageUri"), model.get("storage")
	if uris := model.parent.get("storageUris"); len(uris.items()) > 1 {
		c.report(Failure, uris, "a model has one storageUri: put its files under one folder")
	} else if len(uris.items()) == 1 && !uri.exists() {
		uri.set(uris.items()[0].get("uri").text())
		c.drop(Note, uris, "it is now storageUri, which is downloaded to %s", contract.ModelDir)
	}
	if !storage.unset() {
		bucket := storage.get("parameters", "bucket").text()
		if !uri.reload().exists() && bucket != "" {
			uri.set("s3://" + path.Join(bucket, storage.get("path").text()))
		} else if !uri.reload().exists() {
			c.report(Failure, storage, "its bucket is in KServe's Secret storage-config: replace it with a storageUri such as s3://BUCKET/%s", storage.get("path").text())
			return
		}
		c.drop(Step, storage, "Salver does not read the Secret storage-config: check storageUri, and give it credentials (docs/reference/storage.md)")
	}
	if id := findFlag(model.get("args"), "--model_id"); len(id) > 0 && !uri.reload().exists() {
		uri.set("hf://" + flagValue(id))
		c.dropFlag(model.get("args"), "--model_id", "it is now storageUri")
	}
	known := []string{contract.S3, contract.GCS, contract.Azure, contract.HuggingFace, contract.OCI, contract.HTTP, contract.PVC, "file", ""}
	if uri = uri.reload(); !slices.Contains(known, contract.Store(uri.text())) {
		c.report(Step, uri, "Salver cannot download from %.16s://: copy the model to a store that docs/reference/storage.md lists", contract.Store(uri.text()))
	}
}

func (c *conversion) toOtherServer(model yamlField, format, runtime string) {
	field := model.get("runtime")
	var advice string
	switch ours := runtimeDefinitions[runtime]; {
	case runtime == "":
		advice = "no runtime of Salver's loads " + format + ": convert yours with salver migrate, and add the launcher to its image with salver package"
	case ours != "":
		field.set(ours)
		advice = "add the launcher to the server's image with salver package, and apply config/runtimes/others/" + ours + ".yaml with that image"
		if model.get("ports").exists() || strings.HasPrefix(model.get("protocolVersion").text(), "grpc") {
			c.report(Step, model.get("ports"), "%s.yaml serves HTTP on the container's port: for gRPC, change its args", ours)
		}
		if ours == "vllm" && model.key == "model" {
			model.get("modelFormat", "name").set("huggingface")
		}
	default:
		field.set(runtime)
		advice = "convert the runtime " + runtime + " with salver migrate, and add the launcher to its image with salver package"
	}
	if way := builtInAlternatives[format]; way != "" {
		advice += ". Or remove args, set runtime to " + way
	}
	c.report(Step, model, "%s", advice)
	if model.get("image").exists() {
		c.drop(Note, model.get("runtimeVersion"), "image goes before it")
		c.report(Step, model.get("image"), "add the launcher to it with salver package")
	} else if version := model.get("runtimeVersion"); version.exists() {
		c.report(Step, version, "push the packaged image with the tag %s", version.text())
	}
	c.dropServerFeatures(*model.parent)
}
