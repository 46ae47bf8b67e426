package migrate

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

func (c *conversion) service() {
	status := c.root.get("status")
	selected := cmp.Or(status.get("servingRuntimeName").text(), status.get("clusterServingRuntimeName").text())
	c.chooseMode()
	c.dropStoredFields()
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
			c.ownMultiModelServer(component)
			c.ownContainer(component)
		}
	}
	c.copyMetadataToComponents()
	c.renameCopy()
}

func (c *conversion) components() (all []yamlField) {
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
			c.drop(Step, explainer, "Salver has no %s explainer: write an explainer.py (docs/reference/transformers.md), or call the predictor's own :explain for XGBoost and LightGBM", key)
		}
	}
}

func (c *conversion) pod(component yamlField) {
	if old := component.get("serviceAccount"); component.get("serviceAccountName").exists() {
		c.drop(Note, old, "serviceAccountName goes before it")
	} else if old.exists() {
		old.rename("serviceAccountName")
		c.report(Note, old, "renamed to serviceAccountName")
	}
	for _, constraint := range component.get("topologySpreadConstraints").items() {
		c.spread(constraint, component)
	}
	if logger := component.get("logger"); logger.exists() && !logger.get("url").exists() {
		c.drop(Step, logger, "Salver has no default sink: add the logger again, with a url")
	}
	if batcher := component.get("batcher"); batcher.exists() && !batcher.get("maxLatency").exists() {
		c.report(Note, batcher, "a batch now waits for 5 ms, and not 5 s: set maxLatency for another time")
	}
}

// spread drops a selector that needs a label of KServe's, as it would select none of Salver's pods.
func (c *conversion) spread(constraint, component yamlField) {
	selector := constraint.get("labelSelector")
	var keys []string
	for _, label := range selector.get("matchLabels").fields() {
		keys = append(keys, label.key)
	}
	for _, expression := range selector.get("matchExpressions").items() {
		keys = append(keys, expression.get("key").text())
	}
	if slices.ContainsFunc(keys, func(key string) bool {
		return (strings.HasPrefix(key, kserve) || key == "app" || key == "component") &&
			!component.get("labels", key).exists() && !c.root.get("metadata", "labels", key).exists()
	}) {
		c.drop(Note, selector, "it needs a label that KServe gives its pods. With no selector, Salver spreads the component's own pods")
	}
}
