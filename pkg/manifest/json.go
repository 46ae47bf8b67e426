package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// jsonReader turns valid JSON into nodes. The YAML parser refuses some of it, such as surrogate pairs.
type jsonReader struct {
	text   []byte
	tokens *json.Decoder
	// line is that of offset.
	line   int
	offset int64
}

func (r *jsonReader) read() *yaml.Node {
	if r.tokens == nil {
		r.tokens = json.NewDecoder(bytes.NewReader(r.text))
		r.tokens.UseNumber()
	}
	token, _ := r.tokens.Token()
	r.line += bytes.Count(r.text[r.offset:r.tokens.InputOffset()], []byte("\n"))
	r.offset = r.tokens.InputOffset()
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
	line := r.line
	switch token := token.(type) {
	case json.Delim:
		if node = (&yaml.Node{Kind: yaml.SequenceNode}); token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.tokens.More() {
			node.Content = append(node.Content, r.read())
		}
		_, _ = r.tokens.Token()
	case string:
		node = Text(token)
	case nil:
		node.Value = "null"
	}
	node.Line = line
	return node
}

// Text returns a node that is a string to kubectl too, which reads yes and on as booleans.
func Text(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if len(value) <= len("yes") {
		_ = node.Encode(value)
	}
	return node
}
