package server

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

//go:embed openapi.yaml
var openAPISource []byte

// maxExample bounds the values of an example.
const maxExample = 4096

// openAPI returns the document with this server's name and version, and with examples that suit its model.
func (s *Server) openAPI(context.Context, target) reply {
	var document fields
	if err := yaml.Unmarshal(openAPISource, &document); err != nil {
		return refuse(http.StatusInternalServerError, "%v", err).reply()
	}
	at := func(path ...string) fields {
		node := document
		for _, key := range path {
			node = node[key].(fields)
		}
		return node
	}
	at("info")["version"] = serverVersion()
	if s.options.Many == nil {
		at("components", "parameters", "name", "schema")["enum"] = []string{s.options.Name}
		maps.DeleteFunc(at("paths"), func(path string, _ any) bool { return strings.HasPrefix(path, "/v2/repository/") })
	}
	if s.keys != nil {
		at("components")["securitySchemes"] = fields{"key": fields{"type": "http", "scheme": "bearer"}}
		document["security"] = []any{fields{"key": []string{}}}
	}
	at("components", "parameters", "version", "schema")["enum"] = []string{s.options.Version}
	if m := s.only(); m != nil {
		if m.metadata.Text == nil {
			maps.DeleteFunc(at("paths"), func(path string, _ any) bool { return isOpenAI(path) })
		}
		inputs, row := examples(m.signature.Inputs)
		if described := m.schema(); described.Count() > 0 && described.Count() <= maxExample {
			inputs, row = columnExamples(described), described.SampleRow(0)
			at("components", "schemas")["row"] = rowSchema(described)
		}
		if inputs != nil {
			at("components", "requestBodies", "infer", "content", "application/json")["example"] = fields{"inputs": inputs}
			at("components", "requestBodies", "instances", "content", "application/json")["example"] = fields{"instances": []any{row}}
		}
	}
	return jsonReply(http.StatusOK, document)
}

// rowSchema describes a row of V1 in each of its forms.
func rowSchema(s *schema.Schema) fields {
	cells, named, required := []any{}, fields{}, []string{}
	for i := range s.Count() {
		c := s.Column(i)
		if cells = append(cells, c.JSONSchema()); c.Name != nil {
			named[c.Label()] = cells[i]
		}
		if c.Name != nil && !c.Optional {
			required = append(required, c.Label())
		}
	}
	forms := []any{fields{"type": "array", "prefixItems": cells, "minItems": len(cells), "maxItems": len(cells)}}
	if len(named) > 0 {
		forms = slices.Insert(forms, 0, any(fields{"type": "object", "properties": named, "required": required, "additionalProperties": false}))
	}
	if len(cells) == 1 && s.Width == 0 {
		forms = append(forms, cells[0])
	}
	return fields{"description": "A row, as the model's schema describes it.", "anyOf": forms}
}

// columnExamples returns one row as V2's inputs. A column of unknown type is shown as a number.
func columnExamples(s *schema.Schema) (inputs []fields) {
	for i, spec := range s.Specs() {
		c := s.Column(i)
		value := c.Sample(0)
		text, _ := json.Marshal(value)
		if c.Nested() {
			value = string(text)
		} else if spec.Datatype == "" && text[0] == '"' {
			spec.Datatype = tensor.Bytes
		}
		spec.Shape[0] = 1
		inputs = append(inputs, fields{
			"name": spec.Name, "datatype": cmp.Or(spec.Datatype, tensor.FP64), "shape": spec.Shape, "data": slices.Repeat([]any{value}, max(1, s.Width)),
		})
	}
	return inputs
}

// examples returns one row as V2's inputs, and as V1's row.
func examples(specs []tensor.Spec) (inputs []fields, row any) {
	named := fields{}
	for _, spec := range specs {
		shape := make([]int, len(spec.Shape))
		for i, size := range spec.Shape {
			shape[i] = max(size, 1)
		}
		if n, ok := tensor.Elements(shape); !ok || n > maxExample || len(shape) == 0 {
			return nil, nil
		}
		row = map[tensor.Datatype]any{tensor.Bytes: "text", tensor.Bool: true}[spec.Datatype]
		if row == nil {
			row = 1
		}
		for _, size := range slices.Backward(shape[1:]) {
			row = slices.Repeat([]any{row}, size)
		}
		named[spec.Name] = row
		inputs = append(inputs, fields{"name": spec.Name, "datatype": spec.Datatype, "shape": shape, "data": slices.Repeat([]any{row}, shape[0])})
	}
	if len(specs) > 1 {
		return inputs, named
	}
	return inputs, row
}
