package server

import (
	_ "embed"
	"net/http"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/salver-dev/salver/predictors/tensor"
)

//go:embed openapi.yaml
var openAPISource []byte

// maxExample bounds the values of an example.
const maxExample = 4096

// openAPI returns the document with this server's name and version, and with examples that suit its model.
func (s *Server) openAPI() reply {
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
	at("components", "parameters", "name", "schema")["enum"] = []string{s.options.Name}
	at("components", "parameters", "version", "schema")["enum"] = []string{s.options.Version}
	if m := s.model.Load(); m != nil {
		if inputs, row := examples(m.metadata.Signature().Inputs); inputs != nil {
			at("components", "requestBodies", "infer", "content", "application/json")["example"] = fields{"inputs": inputs}
			at("components", "requestBodies", "instances", "content", "application/json")["example"] = fields{"instances": []any{row}}
		}
	}
	return jsonReply(http.StatusOK, document)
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
