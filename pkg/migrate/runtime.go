package migrate

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/salver-dev/salver/pkg/contract"
)

var nameTemplate = regexp.MustCompile(`\{\{-?\s*\.Name\s*-?\}\}`)
var anyTemplate = regexp.MustCompile(`\{\{.*?\}\}`)

func (c *conversion) runtime() {
	spec := c.root.get("spec")
	if c.omitted = slices.Contains(replaced, c.GetName()); c.omitted {
		c.report(Note, c.root.get("metadata", "name"), "left out: Salver's built-in runtimes serve its formats")
		return
	}
	if !spec.get("multiModel").unset() {
		c.report(Failure, spec.get("multiModel"), "Salver has no ModelMesh: write a runtime that serves one model")
	}
	c.forgetCluster()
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
func (c *conversion) formats(spec place) {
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

// templates replaces Go templates, which Salver never runs.
func (c *conversion) templates(p place, name string) {
	for _, field := range slices.Concat(p.fields(), p.items()) {
		c.templates(field, name)
	}
	text := p.text()
	expanded := p.parent.key == "args" || p.parent.key == "command" || p.key == "value" && p.parent.parent.key == "env"
	if expanded && nameTemplate.MatchString(text) {
		text = nameTemplate.ReplaceAllLiteralString(text, name)
		p.set(text)
	}
	if left := anyTemplate.FindString(text); left != "" {
		c.report(Step, p, "Salver fills in no template: replace %.64s with a value, or with $(VARIABLE) in args and env", left)
	}
}
