package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/config"
)

// definition judges objects of one kind, with the API server's own code and in its order.
type definition struct {
	namespaced bool
	structural *schema.Structural
	values     validation.SchemaValidator
	rules      func() *cel.Validator
}

// must is for what is embedded, which only a broken build can fail to read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var definitions = sync.OnceValue(func() map[string]*definition {
	all := map[string]*definition{}
	for _, file := range must(fs.Glob(config.Files, "crd/serving.*.yaml")) {
		var (
			crd   apiextensionsv1.CustomResourceDefinition
			props apiextensions.JSONSchemaProps
		)
		err := yaml.Unmarshal(must(config.Files.ReadFile(file)), &crd)
		err = errors.Join(err, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil))
		structural := must(schema.NewStructural(must(&props, err)))
		values, _, err := validation.NewSchemaValidator(&props)
		all[crd.Spec.Names.Kind] = &definition{
			namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped, structural: structural, values: must(values, err),
			rules: sync.OnceValue(func() *cel.Validator { return cel.NewValidator(structural, true, celconfig.PerCallLimit) }),
		}
	}
	return all
})

// Schema returns the schema of one of Salver's kinds, or nil.
func Schema(kind string) *schema.Structural {
	if d := definitions()[kind]; d != nil {
		return d.structural
	}
	return nil
}

// admit leaves the object as the API server would store it.
func (d *definition) admit(object map[string]any) (problems []Problem) {
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return append(problems, unreadableMetadata(object, err))
	}
	unknown = append(unknown, pruning.PruneWithOptions(object, d.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	for _, path := range unknown {
		problems = append(problems, Problem{Field: path, Message: "unknown field: " + cmp.Or(Meant(object["kind"].(string), path), "remove it")})
	}
	// The later checks would only report the misspelt fields as missing.
	if len(problems) > 0 {
		return problems
	}
	delete(object, "status")
	// This drops an empty key, such as annotations with its last line commented out.
	if err := objectmeta.SetObjectMeta(object, meta); err != nil {
		return []Problem{unreadableMetadata(object, err)}
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, d.structural)
	defaulting.Default(object, d.structural)

	errs := validation.ValidateCustomResource(nil, object, d.values)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, d.structural, object)...)
	errs = append(errs, d.checkMetadata(meta)...)
	if len(errs) == 0 {
		errs, _ = d.rules().Validate(context.Background(), nil, d.structural, object, nil, celconfig.RuntimeCELCostBudget)
	}
	for _, err := range errs {
		problems = append(problems, problemOf(err))
	}
	return problems
}

func (d *definition) checkMetadata(meta *metav1.ObjectMeta) field.ErrorList {
	if meta == nil {
		meta = &metav1.ObjectMeta{}
	}
	if !d.namespaced {
		meta.Namespace = ""
	}
	meta.GenerateName = "" // kubectl apply needs a name
	errs := metavalidation.ValidateObjectMeta(meta, meta.Namespace != "", metavalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if meta.Name == "" {
		return field.ErrorList{field.Required(field.NewPath("metadata", "name"), "give it a name")}
	}
	return errs
}

// unreadableMetadata names the usual cause, which the decoder's error does not.
func unreadableMetadata(object map[string]any, err error) Problem {
	meta, _ := object["metadata"].(map[string]any)
	for _, name := range []string{"name", "namespace"} {
		if _, ok := meta[name].(string); !ok && meta[name] != nil {
			return Problem{Field: "metadata." + name, Message: "must be a string: put the value in quotes"}
		}
	}
	for _, name := range []string{"labels", "annotations"} {
		values, _ := meta[name].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if _, ok := values[key].(string); !ok && values[key] != nil {
				return Problem{Field: "metadata." + name + "." + key, Message: "must be a string: put the value in quotes"}
			}
		}
	}
	return Problem{Field: "metadata", Message: err.Error()}
}

const (
	quantityAdvice = "write memory as 512Mi or 2Gi, and CPU as 500m, 0.5 or 2"
	// wrongQuantityType follows the field's path in quotes. Only the schema of a quantity has a "not".
	wrongQuantityType = " must not validate the schema (not)"
)

func problemOf(err *field.Error) Problem {
	p := Problem{Field: strings.TrimPrefix(err.Field, "<nil>"), Message: strings.Replace(err.Detail, err.Field+" in body ", "", 1)}
	switch value, isText := err.BadValue.(string); {
	case err.Type == field.ErrorTypeNotSupported && isText:
		var allowed []string
		for word := range strings.SplitSeq(strings.TrimPrefix(err.Detail, "supported values: "), ", ") {
			allowed = append(allowed, strings.Trim(word, `"`))
		}
		p.Message = fmt.Sprintf("%.64q is none of %s%s", value, strings.Join(allowed, ", "), didYouMean(value, allowed))
	case strings.Contains(err.Detail, v1beta1.QuantityPattern):
		p.Message = fmt.Sprintf("%.64q is not a quantity: %s", value, quantityAdvice)
	case strings.HasSuffix(err.Detail, wrongQuantityType):
		p.Field, p.Message = strings.Trim(strings.TrimSuffix(err.Detail, wrongQuantityType), `"`), "must be a number or a string: "+quantityAdvice
	case err.Type != field.ErrorTypeInvalid && err.Type != field.ErrorTypeTypeInvalid:
		p.Message = err.ErrorBody()
	}
	if path, rest, _ := strings.Cut(p.Message, " "); p.Field == "" && path == "metadata.name" {
		p.Field, p.Message = path, strings.TrimPrefix(rest, "becomes a host name, so it ")
	}
	return p
}
