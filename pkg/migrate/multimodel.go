package migrate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
)

// KServe has two ways to put many models in a pod. A predictor with no storageUri is given its models by
// TrainedModels. ModelMesh puts InferenceServices, and its own Predictors, on runtimes that set multiModel.

const (
	kindTrainedModel  = "TrainedModel"
	kindMeshPredictor = "Predictor"

	// multiModelComment is the comment above a document that names one of many models.
	multiModelComment = "A folder under the storageUri of a service with multiModel replaces this:"
	// multiModelAdvice is the advice for whatever ModelMesh serves.
	multiModelAdvice = "copy the models of one format to FOLDER/NAME/ in a store, and serve FOLDER with one InferenceService that sets multiModel: true (docs/reference/multi-model.md)"
)

// trainedModelsOf returns the TrainedModels among the documents that belong to a service.
func (c *conversion) trainedModelsOf(service string) []yamlField {
	return slices.DeleteFunc(slices.Clone(c.trainedModels), func(model yamlField) bool {
		namespace := model.get("metadata", "namespace").text()
		return model.get("spec", "inferenceService").text() != service || cmp.Or(namespace, c.GetNamespace()) != cmp.Or(c.GetNamespace(), namespace)
	})
}

// sharedFolder returns the folder that has each model under its own name already, or "".
func sharedFolder(models []yamlField) (folder string) {
	for _, model := range models {
		uri, name := strings.TrimRight(model.get("spec", "model", "storageUri").text(), "/"), model.get("metadata", "name").text()
		parent, last := path.Split(uri)
		listable := slices.Contains([]string{contract.S3, contract.GCS, contract.Azure, contract.PVC}, contract.Store(uri))
		if !listable || last != name || strings.HasSuffix(parent, "://") || folder != "" && folder != parent {
			return ""
		}
		folder = parent
	}
	return strings.TrimSuffix(folder, "/")
}

// toMultiModel converts a predictor that has no storageUri.
func (c *conversion) toMultiModel(model yamlField, format string) {
	trained := c.trainedModelsOf(c.GetName())
	if folder := sharedFolder(trained); folder != "" {
		model.get("storageUri").set(folder)
		c.report(Step, model, "it now has multiModel, and serves every folder and file under %s, where its TrainedModels are: move away what is not to be served", contract.RedactURI(folder))
	} else {
		// No bucket can have a name in capitals, so the service fails until the step is done.
		model.get("storageUri").set("s3://BUCKET/" + c.GetName())
		c.report(Step, model, "it had no storageUri, so TrainedModels gave it its models. It now has multiModel: "+
			"copy each TrainedModel to FOLDER/NAME/ in a store, and set storageUri to FOLDER (docs/reference/multi-model.md)")
	}
	model.get("multiModel").setNumber("true")
	for _, other := range trained {
		if framework := other.get("spec", "model", "framework").text(); !strings.EqualFold(cmp.Or(framework, format), format) {
			c.report(Step, model, "it serves only %s: give the TrainedModel %s, which is %.64s, another service", format, other.get("metadata", "name").text(), framework)
		}
	}
}

// trainedModel leaves the document out, as a model is now a folder.
func (c *conversion) trainedModel() {
	c.omitted = multiModelComment
	service, uri := c.root.get("spec", "inferenceService").text(), c.root.get("spec", "model", "storageUri")
	c.report(Step, uri, "left out: Salver has no TrainedModel. Convert the InferenceService %s, and check that this model is in the folder %s/ under its storageUri", service, c.GetName())
}

// meshPredictor leaves the document out.
func (c *conversion) meshPredictor() {
	c.omitted = multiModelComment
	c.report(Step, c.root.get("kind"), "left out: Salver has no ModelMesh: %s", multiModelAdvice)
}

// meshRuntime leaves the document out: its container waits for ModelMesh to tell it what to load.
func (c *conversion) meshRuntime() {
	c.omitted = "This runtime needs ModelMesh. Salver's built-in runtimes serve many models without it:"
	c.report(Step, c.root.get("spec", "multiModel"), "left out: it needs ModelMesh. To serve many models on Salver's built-in runtimes, %s", multiModelAdvice)
}

// isMeshRuntime knows ModelMesh's own MLServer, and the runtimes among the documents.
func (c *conversion) isMeshRuntime(name string) bool {
	return name == "mlserver-0.x" || name == "mlserver-1.x" || slices.ContainsFunc(c.runtimes, func(runtime yamlField) bool {
		return runtime.get("metadata", "name").text() == name && !runtime.get("spec", "multiModel").unset()
	})
}

// ownMultiModelServer reports a container that KServe's agent would have given models to.
func (c *conversion) ownMultiModelServer(component yamlField) {
	for _, container := range component.get("containers").items() {
		if variable := container.get("env").named("MULTI_MODEL_SERVER"); variable.get("value").text() == "true" {
			c.report(Step, variable, "no agent downloads TrainedModels or tells your server to load them: let it load its models itself, "+
				"or serve them on a built-in runtime with multiModel: true (docs/reference/multi-model.md)")
		}
	}
}
