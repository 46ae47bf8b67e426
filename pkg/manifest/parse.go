package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"
)

// maxDepth is far beyond any manifest's, and keeps the cost of paths and indentation small.
const maxDepth = 100

var (
	separator = regexp.MustCompile(`^(---|\.\.\.)(\s|$)`)
	errorLine = regexp.MustCompile(`^yaml: (line (\d+): )?`)
)

// Parse splits YAML, or JSON values, into documents. One that cannot be read has an Err, and spoils no other.
func Parse(file string, text []byte) (documents []*Document) {
	index := 0
	for _, d := range split(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))) {
		d.File, d.Err = file, d.parse()
		if !d.Empty() {
			index++
		}
		d.Index = index
		documents = append(documents, d.items()...)
	}
	return documents
}

func split(text []byte) (documents []*Document) {
	values, line, start := json.NewDecoder(bytes.NewReader(text)), 1, 0
	for values.Decode(&json.RawMessage{}) == nil {
		part := text[start:values.InputOffset()]
		documents = append(documents, &Document{Line: line, Text: string(part)})
		line, start = line+bytes.Count(part, []byte("\n")), start+len(part)
	}
	if len(bytes.TrimSpace(text[start:])) == 0 {
		return documents
	}

	documents, line, start = nil, 1, 0
	first, offset := 1, 0
	for current := range bytes.Lines(text) {
		if separator.Match(current) {
			documents = append(documents, &Document{Line: first, Text: string(text[start:offset])})
			first, start = line, offset+len("---")
		}
		line, offset = line+1, offset+len(current)
	}
	return append(documents, &Document{Line: first, Text: string(text[start:])})
}

// parse takes the values as kubectl does, in YAML 1.1, and the comments and lines from a second reading.
func (d *Document) parse() (err error) {
	data := []byte(d.Text)
	if json.Valid(data) {
		d.Node = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{(&jsonReader{text: data, line: 1}).read()}}
	} else {
		d.Node = &yaml.Node{}
		nodes := yaml.NewDecoder(bytes.NewReader(data))
		if err = nodes.Decode(d.Node); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			if err = nodes.Decode(&yaml.Node{}); errors.Is(err, io.EOF) {
				data, err = kubeyaml.YAMLToJSON(data)
			}
		}
	}
	if err != nil {
		message := err.Error()
		if found := errorLine.FindStringSubmatch(message); found != nil {
			line, _ := strconv.Atoi(found[2])
			d.Line, message = d.Line+max(line-1, 0), message[len(found[0]):]
		}
		if strings.HasPrefix(message, "invalid map key") {
			message = "a value starts with {, as a placeholder does: fill it in, or quote it"
		}
		return fmt.Errorf("not valid YAML or JSON: %s", message)
	}
	if err := d.examine(d.Node, d.Line-1, 0); err != nil {
		return err
	}
	if utiljson.Unmarshal(data, &d.Object) != nil {
		d.Object = nil
		return errors.New("not a Kubernetes object: it must be a mapping with apiVersion and kind")
	}
	return nil
}

// examine turns the nodes' lines into the file's, and refuses a key that is given twice, as one would be lost.
func (d *Document) examine(node *yaml.Node, offset, depth int) error {
	if node.Line += offset; depth > maxDepth {
		return fmt.Errorf("nested more than %d deep", maxDepth)
	}
	keys := map[string]int{}
	for i, child := range node.Content {
		if err := d.examine(child, offset, depth+1); err != nil {
			return err
		}
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Tag != "!!merge" {
			if before, twice := keys[child.Value]; twice {
				d.Line = child.Line
				return fmt.Errorf("the key %q is also on line %d: remove one, or part two documents with ---", child.Value, before)
			}
			keys[child.Value] = child.Line
		}
	}
	return nil
}

// items returns a List's items, and any other document itself.
func (d *Document) items() (items []*Document) {
	list, _ := d.Object["items"].([]any)
	if !strings.HasSuffix(d.GetKind(), "List") || len(list) == 0 {
		return []*Document{d}
	}
	nodes := Child(d.Root(), "items")
	if nodes == nil || len(nodes.Content) != len(list) {
		return []*Document{d}
	}
	for i, value := range list {
		node := nodes.Content[i]
		item := &Document{File: d.File, Index: d.Index, Item: i + 1, Line: node.Line, Node: &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{node}}}
		if item.Object, _ = value.(map[string]any); item.Object == nil {
			return []*Document{d}
		}
		items = append(items, item)
	}
	items[0].Node.HeadComment = strings.TrimSpace(d.Node.HeadComment + "\n" + d.Root().Content[0].HeadComment)
	return items
}

// Child returns the value of a key in a mapping, or nil.
func Child(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node != nil && node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}
