package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Document is one of a file's documents, or an item of a List.
type Document struct {
	File string
	// Index counts the file's documents from 1, without the empty ones. Item counts a List's, and is 0 elsewhere.
	Index, Item int
	// Line is the first of Text in the file.
	Line int
	// Text is the document as it was written. An item of a List has none.
	Text string
	// Node is a yaml.DocumentNode with the comments, and with the file's line numbers.
	Node *yaml.Node
	// Unstructured is what kubectl would send. Its Object is nil if the document is empty or has an Err.
	unstructured.Unstructured
	// Err is why the document cannot be read.
	Err error
}

// Empty reports whether there is nothing but comments.
func (d *Document) Empty() bool { return d.Object == nil && d.Err == nil }

// Root returns the top mapping.
func (d *Document) Root() *yaml.Node { return d.Node.Content[0] }

// At names the place of a field, such as spec.containers[0].name, as "FILE:LINE: document 2 (KIND NAME)". A field
// that is absent gets the line of what should hold it.
func (d *Document) At(path string) string {
	place := fmt.Sprintf("%s:%d: document %d", d.File, d.LineOf(path), d.Index)
	if d.Item > 0 {
		place += fmt.Sprintf(", item %d", d.Item)
	}
	if what := strings.TrimSpace(d.GetKind() + " " + d.GetName()); what != "" {
		quoted := strconv.Quote(what)
		place += " (" + quoted[1:len(quoted)-1] + ")"
	}
	return place
}

// LineOf returns the line that At names.
func (d *Document) LineOf(path string) int {
	if d.Object == nil {
		return d.Line
	}
	return lineOf(d.Root(), path)
}

func lineOf(node *yaml.Node, path string) int {
	line := node.Line
	for found := true; found && path != ""; {
		found = false
		for i, child := range node.Content {
			steps, next := []string{fmt.Sprintf("[%d]", i)}, child
			if node.Kind == yaml.MappingNode {
				if i%2 == 1 {
					continue
				}
				steps, next = []string{child.Value, "[" + child.Value + "]"}, node.Content[i+1]
			}
			for _, step := range steps {
				if rest, ok := strings.CutPrefix(path, step); ok && !found && (rest == "" || rest[0] == '.' || rest[0] == '[') {
					found, line, node, path = true, child.Line, next, strings.TrimPrefix(rest, ".")
				}
			}
			if found {
				break
			}
		}
	}
	return line
}
