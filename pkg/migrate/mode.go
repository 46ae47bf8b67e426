package migrate

import (
	"cmp"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer/knative"
	"github.com/salver-dev/salver/pkg/deployer/raw"
)

var modes = map[string]string{
	"serverless": knative.Mode, knative.Mode: knative.Mode,
	"rawdeployment": raw.Mode, "standard": raw.Mode, raw.Mode: raw.Mode,
}

// chooseMode must come before the status is removed.
func (c *conversion) chooseMode() {
	annotation := c.root.get("metadata", "annotations", kserve+"deploymentMode")
	named := cmp.Or(annotation.text(), c.root.get("status", "deploymentMode").text(), c.KServeMode)
	c.mode = modes[strings.ToLower(strings.TrimSpace(named))]
	switch {
	case strings.EqualFold(named, "ModelMesh"):
		c.drop(Step, annotation, "Salver has no ModelMesh, so this model gets pods of its own: give it resources, and minReplicas: 0 if it is rarely used. "+
			"Or, to share pods, %s", multiModelAdvice)
	case c.mode == "" && named != "":
		c.report(Failure, annotation, "%.64q is none of KServe's modes", named)
	case c.mode == "":
		if sign := c.rawOnlyField(); sign.exists() {
			c.mode = raw.Mode
			c.report(Note, sign, "KServe reads it only in its Standard mode, so the service gets %s: %s", v1beta1.ModeAnnotation, raw.Mode)
		}
	}
	if c.mode == "" {
		c.mode = knative.Mode
		return
	}
	if annotation.node != nil {
		annotation.rename(v1beta1.ModeAnnotation)
	}
	c.root.get("metadata", "annotations", v1beta1.ModeAnnotation).set(c.mode)
	if c.mode == raw.Mode && c.root.get("metadata", "labels", "networking.kserve.io/visibility").text() != "cluster-local" {
		c.report(Note, annotation, "in raw mode Salver creates no ingress: for callers outside the cluster, add one (docs/reference/modes.md)")
	}
}

// rawOnlyField finds a field that has a meaning only without Knative.
func (c *conversion) rawOnlyField() yamlField {
	annotations := c.root.get("metadata", "annotations")
	if class := annotations.get(kserve + "autoscalerClass"); class.exists() && class.text() != "kpa" {
		return class
	}
	for _, component := range c.components() {
		metric := component.get("scaleMetric")
		if (metric.text() == "cpu" || metric.text() == "memory") && !c.annotated(component, knativeClass).exists() {
			return metric
		}
		for _, key := range []string{"deploymentStrategy", "autoScaling"} {
			if field := component.get(key); !field.unset() {
				return field
			}
		}
	}
	return yamlField{}
}
