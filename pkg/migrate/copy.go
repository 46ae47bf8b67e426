package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
)

// renameCopy renames the service. The model keeps its name, so that clients change only the host.
func (c *conversion) renameCopy() {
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
			for _, words := range []yamlField{container.get("command"), container.get("args")} {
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
func (c *conversion) reportOldHosts(p yamlField) {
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
func references(p yamlField) (paths []string) {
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
