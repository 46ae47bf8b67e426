package migrate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/pkg/workload"
)

const (
	autoscaling  = "autoscaling.knative.dev/"
	knativeClass = autoscaling + "class"
	kedaAdvice   = "aim a ScaledObject of KEDA's at the InferenceService, as config/samples/keda/churn.yaml does (docs/operate/scaling.md)"
)

// scalingFields pairs the annotations that stand for a field with it.
var scalingFields = map[string]string{
	kserve + "metrics": "scaleMetric", kserve + "targetUtilizationPercentage": "scaleTarget",
	autoscaling + "min-scale": "minReplicas", autoscaling + "minScale": "minReplicas",
	autoscaling + "max-scale": "maxReplicas", autoscaling + "maxScale": "maxReplicas",
	autoscaling + "metric": "scaleMetric", autoscaling + "target": "scaleTarget",
}

func (c *conversion) scaling() {
	components := c.components()
	for _, component := range components {
		c.autoScaling(component)
		c.scalingAnnotations(component, component)
	}
	c.scalingAnnotations(c.root.get("metadata"), components...)

	class := c.root.get("metadata", "annotations", kserve+"autoscalerClass")
	for _, component := range components {
		if most := component.get("maxReplicas"); most.text() == "0" {
			c.drop(Note, most, "0 stood for no value")
		} else if slices.Contains([]string{"external", "none", "keda"}, class.text()) {
			c.drop(Note, most, "without it Salver makes no autoscaler, as autoscalerClass asks")
		}
		if c.mode == raw.Mode {
			c.fitRaw(component)
		} else {
			c.fitKnative(component)
		}
	}
	if class.text() == "keda" {
		c.drop(Step, class, kedaAdvice)
	} else if class.text() == "external" {
		c.drop(Step, class, "aim your own autoscaler at the InferenceService or its Deployment (docs/operate/scaling.md)")
	} else {
		c.drop(Note, class, "the mode and maxReplicas decide on the autoscaler")
	}
}

// scalingAnnotations turns an owner's annotations into its components' fields. A field wins, as in KServe.
func (c *conversion) scalingAnnotations(owner yamlField, components ...yamlField) {
	for _, annotation := range owner.get("annotations").fields() {
		field, isKnative := scalingFields[annotation.key], workload.IsAutoscalingAnnotation(annotation.key)
		value := strings.TrimSpace(annotation.text())
		_, notWhole := strconv.Atoi(value)
		switch {
		case isKnative && c.mode == raw.Mode, !isKnative && field != "" && c.mode != raw.Mode:
			c.drop(Note, annotation, "it has no effect in this mode, in KServe either")
		case field == "":
		// These say what no field can, and so stay annotations of the components that have no such field.
		case isKnative && (field == "scaleMetric" || field == "scaleTarget" && notWhole != nil):
			if slices.ContainsFunc(components, func(component yamlField) bool { return component.get(field).exists() }) {
				c.drop(Note, annotation, "%s goes before it", field)
				for _, component := range components {
					if !component.get(field).exists() {
						component.get("annotations", annotation.key).set(value)
					}
				}
			}
		default:
			c.drop(Note, annotation, "it is now %s, on each component that had none", field)
			for _, component := range components {
				if !component.get(field).exists() {
					component.get(field).setNumber(value)
				}
			}
		}
	}
}

func (c *conversion) autoScaling(component yamlField) {
	if kind := component.get("scaleMetricType"); kind.text() == "Utilization" {
		c.drop(Note, kind, "scaleTarget is always a utilization")
	}
	spec := component.get("autoScaling")
	if metrics := spec.get("metrics").items(); len(metrics) == 1 && len(spec.fields()) == 1 && metrics[0].get("resource", "target", "averageUtilization").exists() {
		component.get("scaleMetric").set(metrics[0].get("resource", "name").text())
		component.get("scaleTarget").setNumber(metrics[0].get("resource", "target", "averageUtilization").text())
		c.drop(Note, spec, "it is now scaleMetric and scaleTarget")
	} else if !spec.unset() {
		c.drop(Step, spec, "Salver scales on one resource's utilization. For more, "+kedaAdvice)
	}
	if strategy := component.get("deploymentStrategy"); strategy.get("type").text() == "Recreate" || strategy.get("rollingUpdate", "maxSurge").text() == "0" {
		c.drop(Step, strategy, "Salver starts a new pod before it stops an old one: leave room for one more")
	} else {
		c.drop(Note, strategy, "Salver's updates roll, and never drop below the count")
	}
}

func (c *conversion) fitRaw(component yamlField) {
	if least := component.get("minReplicas"); least.text() == "0" {
		least.setNumber("1")
		c.report(Note, least, "now 1: raw mode cannot wake a service. For scale to zero, use Knative mode")
	}
	c.drop(Note, component.get("containerConcurrency"), "it has no effect without Knative, in KServe either")
	if canary := component.get("canaryTrafficPercent"); canary.exists() {
		c.drop(Step, canary, "raw mode has no canary, so this spec takes every request: check that it may, or use Knative mode")
	}
	if metric := component.get("scaleMetric"); metric.text() == "concurrency" || metric.text() == "rps" {
		c.drop(Step, metric, "raw mode scales on cpu or memory: choose one, use Knative mode, or "+kedaAdvice)
		c.drop(Note, component.get("scaleTarget"), "it was a target for %s", metric.text())
	}
	if timeout := component.get("timeout"); timeout.exists() && component.get("containers").exists() {
		c.drop(Note, timeout, "raw mode has no proxy before your own container: set it on your ingress")
	}
}

func (c *conversion) fitKnative(component yamlField) {
	if metric := component.get("scaleMetric"); metric.text() == "cpu" || metric.text() == "memory" {
		component.get("annotations", autoscaling+"metric").set(metric.text())
		if !c.annotated(component, knativeClass).exists() {
			component.get("annotations", knativeClass).set("hpa.autoscaling.knative.dev")
		}
		c.drop(Note, metric, "it is now an annotation, for Knative's HPA autoscaler")
	}
	if canary := component.get("canaryTrafficPercent"); canary.exists() && canary.text() != "100" {
		c.report(Step, canary, "a new service has no baseline, so this spec would take every request: apply the baseline's spec first")
	}
}
