package migrate

import (
	"slices"
	"strconv"

	"github.com/salver-dev/salver/pkg/contract"
)

func (c *conversion) runtime() {
	spec := c.root.get("spec")
	if slices.Contains(replacedRuntimes, c.GetName()) {
		c.omitted = "Salver's built-in runtimes replace this one:"
		c.report(Note, c.root.get("metadata", "name"), "left out: Salver's built-in runtimes serve its formats")
		return
	}
	if !spec.get("multiModel").unset() {
		c.meshRuntime()
		return
	}
	c.dropStoredFields()
	c.kserveKeys(c.root.get("metadata"))
	c.kserveKeys(spec)
	c.formats(spec)
	for _, key := range []string{"labels", "annotations", "volumes", "nodeSelector", "affinity", "tolerations", "imagePullSecrets"} {
		if field := spec.get(key); !field.unset() {
			c.drop(Step, field, "a runtime is only a container: put this in spec.predictor of each InferenceService that uses it")
		}
	}
	if container := c.soleContainer(spec); container.node != nil {
		c.onePort(container)
		c.templates(container, "$("+contract.EnvModelName+")")
		c.report(Step, container.get("image"), "no init container downloads the model: add the launcher with salver package, and name the result here%s. "+
			"Only pvc:// works without it", commandAdvice(container))
	}
}

// formats keeps a runtime from being selected where it was not, or in a tie with a built-in one.
func (c *conversion) formats(spec yamlField) {
	disabled := spec.get("disabled")
	for _, format := range spec.get("supportedModelFormats").items() {
		priority, _ := strconv.Atoi(format.get("priority").text())
		builtIn := builtInFor(format.get("name").text())
		yields := builtIn != "" && c.GetKind() == "ClusterServingRuntime" && (priority == 1 || comesWithKServe(c.GetName()))
		if auto := format.get("autoSelect"); !auto.unset() && (yields || !disabled.unset()) {
			auto.setNumber("false")
			if yields {
				c.report(Note, auto, "now false, as %s has this format: converted services name their runtime", builtIn)
			}
		}
	}
	if !disabled.unset() {
		c.drop(Step, disabled, "autoSelect is now false, but a service can still name it: delete the runtime to bar that")
	}
}
