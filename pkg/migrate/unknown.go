package migrate

import (
	"cmp"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/salver-dev/salver/pkg/offline"
)

// unsupportedFields has specific advice for some of KServe's fields that Salver lacks.
var unsupportedFields = map[string]struct {
	level  Level
	advice string
}{
	"initContainers":                {Step, "a pod has one container: bake their work into the image with salver package, or do it in a model.py's load"},
	"nodeName":                      {Step, "use nodeSelector with kubernetes.io/hostname"},
	"lifecycle":                     {Step, "there are no hooks. Salver's own server drains by itself; yours must finish its requests on SIGTERM"},
	"workerSpec":                    {Failure, "Salver cannot spread one model over several nodes: keep this one on KServe"},
	"confidential":                  {Failure, "Salver cannot decrypt models: keep this one on KServe"},
	"storageContainerName":          {Step, "the serving container downloads the model: check that docs/reference/storage.md has its scheme"},
	"terminationGracePeriodSeconds": {Note, "Salver sets it from the request timeout"},
	"terminationMessagePolicy":      {Note, "Salver reads the termination message for the status"},
	"terminationMessagePath":        {Note, "Salver reads the termination message for the status"},
	"enableServiceLinks":            {Step, "pods get no variables for Services: use their DNS names"},
	"restartPolicy":                 {Note, "it is always Always"},
	"timeout":                       {Note, "a batch has its component's timeout"},
}

// dropUnknown removes all that Salver's schema lacks. As the last pass, it lets no field go unreported.
func (c *conversion) dropUnknown(p yamlField, s *schema.Structural) {
	if s.Items != nil {
		for _, item := range p.items() {
			c.dropUnknown(item, s.Items)
		}
	}
	if len(s.Properties) == 0 {
		return
	}
	for _, field := range p.fields() {
		if known, ok := s.Properties[field.key]; ok {
			c.dropUnknown(field, &known)
			continue
		}
		switch lack, told := unsupportedFields[field.key]; {
		case field.unset():
			c.drop(Note, field, "it was empty")
		case lack.level == Failure:
			c.report(Failure, field, "%s", lack.advice)
		case told:
			c.drop(lack.level, field, "%s", lack.advice)
		default:
			c.drop(Step, field, "Salver has no such field. %s", cmp.Or(c.misspelt(field), "Check that the service works without it"))
		}
	}
}

func (c *conversion) misspelt(field yamlField) string {
	if meant := offline.Meant(c.GetKind(), field.path); meant != "" {
		return strings.ToUpper(meant[:1]) + meant[1:]
	}
	return ""
}
