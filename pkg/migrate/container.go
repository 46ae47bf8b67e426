package migrate

import (
	"regexp"
	"slices"

	"github.com/salver-dev/salver/pkg/contract"
)

const kserveContainer = "kserve-container"

// mergeContainers follows KServe, where the container of its own name adds to the model's.
func (c *conversion) mergeContainers(component, model yamlField) {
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
func (c *conversion) soleContainer(owner yamlField) yamlField {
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
func commandAdvice(container yamlField) string {
	if container.get("command").exists() {
		return "; then start command with /salver/launcher, launch"
	}
	return ""
}

func (c *conversion) dropSidecar(container yamlField) {
	c.drop(Step, container, "a pod has one container: run %q as a transformer, or as a workload of its own", container.get("name").text())
}

// dropServerFeatures is for a server that is not Salver's.
func (c *conversion) dropServerFeatures(component yamlField) {
	c.drop(Step, component.get("logger"), "only Salver's own server logs payloads: do it in yours, or in a Python transformer with a logger")
	c.drop(Step, component.get("batcher"), "only Salver's own server batches: do it in yours, or in a Python transformer with a batcher")
}

func (c *conversion) ownContainer(component yamlField) {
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

func (c *conversion) onePort(container yamlField) {
	for i, port := range container.get("ports").items() {
		if i > 0 {
			c.drop(Step, port, "a container has one port, and the first is kept: check that clients need no other")
		}
	}
}

var (
	nameTemplate = regexp.MustCompile(`\{\{-?\s*\.Name\s*-?\}\}`)
	anyTemplate  = regexp.MustCompile(`\{\{.*?\}\}`)
)

// templates replaces Go templates, which Salver never runs.
func (c *conversion) templates(p yamlField, name string) {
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
