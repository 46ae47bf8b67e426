// Command apidocs writes the API reference from the CRDs, and so from the Go types: apidocs PAGE CRD...
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

const preface = `<!-- Generated from apis/ by make generate. DO NOT EDIT. -->

# Fields

The API version is ` + "`serving.salver.dev/v1beta1`" + `. A ClusterServingRuntime has a ServingRuntime's fields. [Modes](modes.md#what-is-refused)
lists the rules between fields. ` + "`kubectl explain sisvc.spec`" + ` shows the same text, and the fields of Kubernetes' own types.
`

// borrowed are the fields whose types Kubernetes documents.
var borrowed = map[string]string{
	"env": "EnvVar", "envFrom": "EnvFromSource", "volumeMounts": "VolumeMount", "tolerations": "Toleration",
	"imagePullSecrets": "LocalObjectReference", "conditions": "Condition",
}

type schema = apiextensionsv1.JSONSchemaProps

func main() {
	page := preface
	for _, path := range os.Args[2:] {
		var crd apiextensionsv1.CustomResourceDefinition
		text, err := os.ReadFile(path)
		if err = cmp.Or(err, yaml.Unmarshal(text, &crd)); err != nil {
			log.Fatal(err)
		}
		root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		page += fmt.Sprintf("\n## %s\n\n%s\n", crd.Spec.Names.Kind, root.Description)
		for _, name := range []string{"spec", "status"} {
			page += sections(crd.Spec.Names.Kind+"."+name, root.Properties[name])
		}
	}
	if err := os.WriteFile(os.Args[1], []byte(page), 0o644); err != nil {
		log.Fatal(err)
	}
}

// sections returns an object's table, and those of the objects in it. Fields that repeat another object's
// have no description, and are left out.
func sections(path string, object schema) string {
	var rows, below string
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field := object.Properties[name]
		if field.Description == "" {
			continue
		}
		inner, kind := element(field)
		kind += cmp.Or(borrowed[name], typeOf(inner))
		if more := sections(path+"."+name, inner); more != "" && borrowed[name] == "" {
			kind = fmt.Sprintf("[%s](#%s)", kind, strings.ToLower(strings.ReplaceAll(path, ".", "")+name))
			below += more
		}
		if slices.Contains(object.Required, name) {
			kind += ", required"
		}
		rows += fmt.Sprintf("| `%s` | %s | %s |\n", name, kind, strings.ReplaceAll(field.Description, "|", `\|`))
	}
	if rows == "" {
		return ""
	}
	return fmt.Sprintf("\n### %s\n\n| Field | Type | Meaning |\n|---|---|---|\n%s%s", path, rows, below)
}

// element returns what a list or a map holds, and the words that go before its type.
func element(field schema) (schema, string) {
	switch {
	case field.Items != nil:
		return *field.Items.Schema, "list of "
	case field.AdditionalProperties != nil:
		return *field.AdditionalProperties.Schema, "map of "
	}
	return field, ""
}

func typeOf(field schema) string {
	if field.Pattern == v1beta1.QuantityPattern {
		return "quantity"
	}
	var values []string
	for _, value := range field.Enum {
		values = append(values, "`"+strings.Trim(string(value.Raw), `"`)+"`")
	}
	text := cmp.Or(strings.Join(values, ", "), field.Type)
	if field.Minimum != nil && *field.Minimum > math.MinInt32 {
		text += fmt.Sprintf(" from %.0f", *field.Minimum)
	}
	if field.Maximum != nil && *field.Maximum < math.MaxInt32 {
		text += fmt.Sprintf(" to %.0f", *field.Maximum)
	}
	return text
}
