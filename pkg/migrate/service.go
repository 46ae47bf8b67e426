package migrate

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
)

func (c *conversion) service() {
	status := c.root.get("status")
	selected := cmp.Or(status.get("servingRuntimeName").text(), status.get("clusterServingRuntimeName").text())
	c.chooseMode()
	c.forgetCluster()
	c.separateTransformer()
	c.dropBuiltInExplainer()
	c.scaling()
	c.kserveKeys(c.root.get("metadata"), c.components()...)
	for _, component := range c.components() {
		c.kserveKeys(component, component)
		c.pod(component)
		for _, container := range append(component.get("containers").items(), modelOf(component)) {
			if container.exists() {
				c.templates(container, c.GetName())
			}
		}
		if model := modelOf(component); model.exists() && component.key == v1beta1.Predictor {
			c.mergeContainers(component, model)
			c.model(model, selected)
		} else {
			c.ownContainer(component)
		}
	}
	c.handDown()
	c.copyAside()
}

func (c *conversion) components() (all []place) {
	for _, name := range v1beta1.ComponentNames {
		if component := c.root.get("spec", name); component.exists() {
			all = append(all, component)
		}
	}
	return all
}

// separateTransformer gives a transformer that shares the predictor's pod a workload of its own.
func (c *conversion) separateTransformer() {
	transformer := c.root.get("spec", v1beta1.Transformer)
	container := c.root.get("spec", v1beta1.Predictor, "containers").named("transformer-container")
	if !container.exists() || transformer.exists() || len(container.parent.items()) == 1 && !modelOf(*container.parent.parent).exists() {
		return
	}
	container.detach()
	c.dropFlag(container.get("args"), "--predictor_host", "Salver passes the predictor's host")
	transformer.get("containers").put(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{container.node}})
	c.report(Step, container, "moved to spec.transformer, with pods of its own: give it the volumes and the account that it needs")
}

func (c *conversion) dropBuiltInExplainer() {
	explainer := c.root.get("spec", v1beta1.Explainer)
	for _, key := range []string{"alibi", "art", "aix"} {
		if explainer.get(key).exists() {
			c.drop(Step, explainer, "Salver has no %s explainer: write an explainer.py (docs/transformers.md), or call the predictor's own :explain for XGBoost and LightGBM", key)
		}
	}
}

func (c *conversion) pod(component place) {
	if old := component.get("serviceAccount"); component.get("serviceAccountName").exists() {
		c.drop(Note, old, "serviceAccountName goes before it")
	} else if old.exists() {
		old.rename("serviceAccountName")
		c.report(Note, old, "renamed to serviceAccountName")
	}
	if logger := component.get("logger"); logger.exists() && !logger.get("url").exists() {
		c.drop(Step, logger, "Salver has no default sink: add the logger again, with a url")
	}
	if batcher := component.get("batcher"); batcher.exists() && !batcher.get("maxLatency").exists() {
		c.report(Note, batcher, "a batch now waits for 5 ms, and not 5 s: set maxLatency for another time")
	}
}

const kserveContainer = "kserve-container"

// mergeContainers follows KServe, where the container of its own name adds to the model's.
func (c *conversion) mergeContainers(component, model place) {
	for _, container := range component.get("containers").items() {
		if container.get("name").text() != kserveContainer {
			c.dropSidecar(container)
			continue
		}
		for _, field := range container.fields() {
			if model.get(field.key).node != nil && field.key != "name" {
				c.drop(Step, field, "the model has it too: join the two under %s", model.path)
			} else if field.key != "name" {
				_, pair := field.detach()
				model.node.Content = append(model.node.Content, pair...)
			}
		}
		c.drop(Note, container, "its fields are now the model's")
	}
	component.get("containers").remove()
}

// soleContainer returns the one with KServe's name, or else the first, and drops the others.
func (c *conversion) soleContainer(owner place) place {
	main := owner.get("containers").named(kserveContainer)
	for _, container := range owner.get("containers").items() {
		if main.node == nil {
			main = container
		} else if container.node != main.node {
			c.dropSidecar(container)
		}
	}
	return main
}

// commandAdvice is for a container whose command would take the launcher's place.
func commandAdvice(container place) string {
	if container.get("command").exists() {
		return "; then start command with /salver/launcher, launch"
	}
	return ""
}

func (c *conversion) dropSidecar(container place) {
	c.drop(Step, container, "a pod has one container: run %q as a transformer, or as a workload of its own", container.get("name").text())
}

// dropServerFeatures is for a server that is not Salver's.
func (c *conversion) dropServerFeatures(component place) {
	c.drop(Step, component.get("logger"), "only Salver's own server logs payloads: do it in yours, or in a Python transformer with a logger")
	c.drop(Step, component.get("batcher"), "only Salver's own server batches: do it in yours, or in a Python transformer with a batcher")
}

func (c *conversion) ownContainer(component place) {
	main := c.soleContainer(component)
	if main.node == nil {
		c.report(Failure, component, "it has neither a model nor containers, so KServe would refuse it too")
		return
	}
	c.dropServerFeatures(component)
	c.onePort(main)
	if uris := component.get("storageUris"); len(uris.items()) > 0 {
		c.drop(Step, uris, "put the files under one URI, name it in STORAGE_URI, and add the launcher to the image with salver package")
	}
	if uri := main.get("env").named(contract.EnvOwnStorageURI); uri.exists() && contract.Store(uri.get("value").text()) != contract.PVC {
		c.report(Step, uri, "%s: no init container downloads it: add the launcher with salver package --base %s, and name the result as image%s",
			contract.EnvOwnStorageURI, main.get("image").text(), commandAdvice(main))
	}
	c.drop(Step, main.get("env").named("STORAGE_SPEC"), "name the model in %s", contract.EnvOwnStorageURI)
}

func (c *conversion) onePort(container place) {
	for i, port := range container.get("ports").items() {
		if i > 0 {
			c.drop(Step, port, "a container has one port, and the first is kept: check that clients need no other")
		}
	}
}

// copyAside renames the service. The model keeps its name, so that clients change only the host.
func (c *conversion) copyAside() {
	name, moved := c.GetName(), c.Namespace != "" && c.Namespace != cmp.Or(c.GetNamespace(), "default")
	if moved {
		if needs := references(c.root.get("spec")); len(needs) > 0 || c.root.get("metadata", "annotations", kserve+"storageSecretName").exists() {
			c.report(Step, c.root.get("metadata", "namespace"), "copy what it refers to into %s: %s", c.Namespace, cmp.Or(strings.Join(needs, ", "), "its storage Secret"))
		}
	}
	for _, component := range c.components() {
		for _, container := range component.get("containers").items() {
			if component.key == v1beta1.Predictor || !moved && c.Suffix == "" {
				continue
			}
			for _, words := range []place{container.get("command"), container.get("args")} {
				c.dropFlag(words, "--predictor_host", "it names KServe's predictor, and Salver passes the copy's")
			}
			if c.Suffix != "" && len(findFlag(container.get("command"), "--model_name"))+len(findFlag(container.get("args"), "--model_name")) == 0 {
				container.get("args").add("--model_name", name)
			}
		}
	}
	if moved || c.Suffix != "" {
		c.reportOldHosts(c.root.get("spec"))
	}
	if c.Suffix != "" {
		c.root.get("metadata", "name").set(name + c.Suffix)
	}
}

// reportOldHosts finds what would make the copy call the original.
func (c *conversion) reportOldHosts(p place) {
	for _, field := range slices.Concat(p.fields(), p.items()) {
		c.reportOldHosts(field)
	}
	for _, component := range v1beta1.ComponentNames {
		if host := c.GetName() + "-" + component; strings.Contains(p.text(), host) && !slices.Contains([]string{"name", "image", "storageUri"}, p.key) {
			c.report(Step, p, "it names %s, which is KServe's: if that is a host, name the copy's", host)
		}
	}
}

// references returns the paths of the fields that name another object of the namespace.
func references(p place) (paths []string) {
	keys := []string{"serviceAccountName", "imagePullSecrets", "secretRef", "secretKeyRef", "configMapRef", "configMapKeyRef", "secret", "configMap", "persistentVolumeClaim"}
	for _, field := range slices.Concat(p.fields(), p.items()) {
		if slices.Contains(keys, field.key) || contract.Store(field.text()) == contract.PVC {
			paths = append(paths, field.path)
		} else {
			paths = append(paths, references(field)...)
		}
	}
	return paths
}
