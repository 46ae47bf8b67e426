package migrate

import (
	"slices"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer/knative"
)

const kserve = "serving.kserve.io/"

// notForPods start the keys of deployment tools, and those that Salver reads on the service itself.
var notForPods = append([]string{v1beta1.ModeAnnotation, kserve, autoscaling, "serving.knative.dev/", "networking.knative.dev/"}, toolMarks...)

var toolMarks = []string{
	"argocd.argoproj.io/", "helm.sh/", "meta.helm.sh/", "kustomize.toolkit.fluxcd.io/", "helm.toolkit.fluxcd.io/",
	"app.kubernetes.io/managed-by", "app.kubernetes.io/instance", "kubectl.kubernetes.io/", "kubernetes.io/change-cause",
}

// harmlessAnnotations has KServe's annotations that a service runs the same without.
var harmlessAnnotations = map[string]string{
	kserve + "enable-prometheus-scraping": "Salver's server has /metrics on its serving port: see docs/operate/observability.md",
	kserve + "enable-metric-aggregation":  "Salver's server has /metrics on its serving port, apart from Knative's",
	kserve + "enable-tag-routing":         "each side of a canary always has a URL",
	kserve + "storage-initializer-uid":    "there is no init container",
	kserve + "server-type":                "only KServe reads it",
	"modelFormat":                         "KServe writes it",
}

func hasPrefix(key string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// dropStoredFields removes what kubectl get shows of the stored object, and moves the rest.
func (c *conversion) dropStoredFields() {
	meta := c.root.get("metadata")
	var removed []string
	for _, field := range slices.Concat([]yamlField{c.root.get("status"), meta.get("annotations", "kubectl.kubernetes.io/last-applied-configuration")}, meta.fields()) {
		if field.node != nil && !slices.Contains([]string{"name", "namespace", "labels", "annotations", "generateName"}, field.key) {
			removed = append(removed, field.path)
			field.remove()
		}
	}
	// On a stored object these say whose it is, and that tool would prune a copy that it does not know.
	for _, field := range slices.Concat(meta.get("labels").fields(), meta.get("annotations").fields()) {
		if c.GetUID() != "" && hasPrefix(field.key, toolMarks...) {
			removed = append(removed, field.path)
			field.remove()
		}
	}
	if len(removed) > 0 {
		c.report(Note, meta, "removed, as they belong to KServe's stored object: %s", strings.Join(removed, ", "))
	}
	if c.Namespace != "" && c.GetKind() != "ClusterServingRuntime" {
		meta.get("namespace").set(c.Namespace)
	}
}

// annotated returns a component's annotation, or else the service's.
func (c *conversion) annotated(component yamlField, key string) yamlField {
	if own := component.get("annotations", key); own.exists() {
		return own
	}
	return c.root.get("metadata", "annotations", key)
}

// kserveKeys handles what is left of KServe's own labels and annotations, for the components that they reach.
func (c *conversion) kserveKeys(owner yamlField, components ...yamlField) {
	for _, field := range slices.Concat(owner.get("labels").fields(), owner.get("annotations").fields()) {
		switch key := field.key; {
		case key == kserve+"storageSecretName":
		case key == "networking.kserve.io/visibility" && field.text() == "cluster-local" && c.mode == knative.Mode:
			field.remove()
			c.root.get("metadata", "labels", "networking.knative.dev/visibility").set("cluster-local")
		case key == "networking.kserve.io/visibility" && field.text() == "cluster-local":
			c.drop(Note, field, "raw mode has only an address inside the cluster")
		case key == kserve+"gke-accelerator" && len(components) > 0:
			for _, component := range components {
				component.get("nodeSelector", "cloud.google.com/gke-accelerator").set(field.text())
			}
			c.drop(Note, field, "it is now a nodeSelector")
		case key == kserve+"stop" && strings.EqualFold(field.text(), "true"):
			c.root.get("spec", "predictor", "replicas").setNumber("0")
			c.drop(Step, field, "the predictor now has replicas: 0. That stops no other component, and in Knative mode a request wakes it (docs/operate/scaling.md)")
		case harmlessAnnotations[key] != "":
			c.drop(Note, field, "%s", harmlessAnnotations[key])
		case hasPrefix(key, "internal."+kserve, "prometheus.kserve.io/") || key == kserve+"stop":
			c.drop(Note, field, "only KServe reads it")
		case strings.HasSuffix(key, "/enable-auth") && !field.unset():
			c.drop(Step, field, "Salver's credentials are keys of its own: set spec.auth (docs/reference/keys.md), or put an ingress that checks callers before it")
		case strings.Contains(key, "kserve.io/") || strings.HasPrefix(key, "serving.kubeflow.org/"):
			c.drop(Step, field, "Salver does not read it: check that the service works without it")
		case hasPrefix(key, "serving.knative.dev/") && key != "serving.knative.dev/progress-deadline":
			c.drop(Note, field, "Salver steers Knative's routes and revisions itself")
		}
	}
}

// copyMetadataToComponents copies the service's labels and annotations to the components, as KServe gives them to the pods.
func (c *conversion) copyMetadataToComponents() {
	for _, kind := range []string{"labels", "annotations"} {
		var copied []string
		from := c.root.get("metadata", kind)
		for _, field := range from.fields() {
			if !hasPrefix(field.key, notForPods...) && !knative.IsRouteAnnotation(field.key) {
				copied = append(copied, field.key)
				for _, component := range c.components() {
					if own := component.get(kind, field.key); !own.exists() {
						own.set(field.text())
					}
				}
			}
		}
		if len(copied) > 0 {
			c.report(Note, from, "copied to each component, as Salver's pods get only those: %s", strings.Join(copied, ", "))
		}
	}
}
