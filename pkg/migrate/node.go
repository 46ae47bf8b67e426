package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salver-dev/salver/pkg/manifest"
)

// yamlField is a field of the document, present or not. Editing through it keeps comments and order.
type yamlField struct {
	// node is nil if the field is absent.
	node   *yaml.Node
	parent *yamlField
	key    string
	path   string
}

func (p yamlField) get(keys ...string) yamlField {
	for _, key := range keys {
		parent := p
		p = yamlField{manifest.Child(p.node, key), &parent, key, strings.TrimPrefix(p.path+"."+key, ".")}
	}
	return p
}

// exists is false for null too.
func (p yamlField) exists() bool { return p.node != nil && p.node.ShortTag() != "!!null" }

func (p yamlField) text() string {
	if !p.exists() {
		return ""
	}
	return p.node.Value
}

// unset reports whether the field is absent or has a zero value, which KServe's Go types write out.
func (p yamlField) unset() bool {
	return !p.exists() || len(p.node.Content) == 0 && slices.Contains([]string{"", "0", "false"}, p.text())
}

func (p yamlField) fields() (all []yamlField) {
	for i := 0; p.exists() && p.node.Kind == yaml.MappingNode && i < len(p.node.Content); i += 2 {
		key := p.node.Content[i].Value
		all = append(all, yamlField{p.node.Content[i+1], &p, key, strings.TrimPrefix(p.path+"."+key, ".")})
	}
	return all
}

func (p yamlField) items() (all []yamlField) {
	for i := 0; p.exists() && p.node.Kind == yaml.SequenceNode && i < len(p.node.Content); i++ {
		all = append(all, yamlField{node: p.node.Content[i], parent: &p, path: fmt.Sprintf("%s[%d]", p.path, i)})
	}
	return all
}

// named returns the item of a list that has a name.
func (p yamlField) named(name string) yamlField {
	for _, item := range p.items() {
		if item.get("name").text() == name {
			return item
		}
	}
	return yamlField{}
}

// reload looks the field up again, as an edit may have created it or one of its parents.
func (p yamlField) reload() yamlField {
	if p.parent == nil || p.key == "" {
		return p
	}
	return p.parent.reload().get(p.key)
}

// put sets the field, and makes the mappings that lead to it.
func (p yamlField) put(value *yaml.Node) yamlField {
	if p = p.reload(); p.node != nil {
		value.HeadComment, value.LineComment, value.FootComment, value.Line = p.node.HeadComment, p.node.LineComment, p.node.FootComment, p.node.Line
		*p.node = *value
		return p
	}
	parent := p.parent.as(yaml.MappingNode)
	parent.node.Content = append(parent.node.Content, manifest.Text(p.key), value)
	return parent.get(p.key)
}

// as makes an absent field an empty mapping or list.
func (p yamlField) as(kind yaml.Kind) yamlField {
	if p = p.reload(); !p.exists() {
		return p.put(&yaml.Node{Kind: kind})
	}
	return p
}

func (p yamlField) set(text string) {
	value := manifest.Text(text)
	if p.exists() && value.Style == 0 {
		value.Style = p.node.Style &^ yaml.TaggedStyle
	}
	p.put(value)
}

func (p yamlField) setNumber(text string) { p.put(&yaml.Node{Kind: yaml.ScalarNode, Value: text}) }

func (p yamlField) add(texts ...string) {
	list := p.as(yaml.SequenceNode).node
	for _, text := range texts {
		list.Content = append(list.Content, manifest.Text(text))
	}
}

func (p yamlField) rename(key string) {
	p.parent.node.Content[slices.Index(p.parent.node.Content, p.node)-1].Value = key
}

// detach takes the field out with its comments, and returns the index that it had.
func (p yamlField) detach() (at int, taken []*yaml.Node) {
	parent := p.parent.node
	end := slices.Index(parent.Content, p.node) + 1
	if at = end - 1; parent.Kind == yaml.MappingNode {
		at--
	}
	if end == 0 {
		return 0, nil
	}
	taken = slices.Clone(parent.Content[at:end])
	parent.Content = slices.Delete(parent.Content, at, end)
	return at, taken
}

// remove deletes the field, and its parent if that is a list or metadata and now empty. Its comments pass
// to a neighbour.
func (p yamlField) remove() {
	if p = p.reload(); p.node == nil || p.parent.node == nil {
		return
	}
	at, taken := p.detach()
	parent, said := p.parent.node, comments(taken...)
	if said != "" {
		said = lines("# On "+strconv.Quote(cmp.Or(p.key, p.parent.key))+", which is gone:", said)
	}
	switch {
	case at < len(parent.Content):
		parent.Content[at].HeadComment = lines(said, parent.Content[at].HeadComment)
	case at > 0:
		last := parent.Content[at-1]
		if parent.Kind == yaml.MappingNode {
			last = parent.Content[at-2]
		}
		last.FootComment = lines(last.FootComment, said)
	default:
		parent.FootComment = lines(said, parent.FootComment)
		if parent.Kind == yaml.SequenceNode || p.parent.key == "annotations" || p.parent.key == "labels" {
			p.parent.remove()
		}
	}
}

func comments(nodes ...*yaml.Node) string {
	var all []string
	for _, n := range nodes {
		all = append(all, n.HeadComment, n.LineComment, comments(n.Content...), n.FootComment)
	}
	return lines(all...)
}

func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// expand returns a copy with aliases and merge keys written out, so that an edit reaches one place alone.
func expand(n *yaml.Node, withComments bool) *yaml.Node {
	out := *n
	if n.Kind == yaml.AliasNode {
		out = *expand(n.Alias, false)
		out.HeadComment, out.LineComment, out.FootComment = n.HeadComment, n.LineComment, n.FootComment
		return &out
	}
	if out.Anchor, out.Content = "", nil; !withComments {
		out.HeadComment, out.LineComment, out.FootComment = "", "", ""
	}
	for i := 0; i < len(n.Content); i++ {
		if n.Kind != yaml.MappingNode || i%2 == 1 || n.Content[i].Tag != "!!merge" {
			out.Content = append(out.Content, expand(n.Content[i], withComments))
			continue
		}
		i++
		merged := expand(n.Content[i], withComments)
		out.FootComment = lines(out.FootComment, n.Content[i-1].HeadComment, merged.LineComment)
		sources := []*yaml.Node{merged}
		if merged.Kind == yaml.SequenceNode {
			sources = merged.Content
		}
		for _, source := range sources {
			for pair := range slices.Chunk(source.Content, 2) {
				if manifest.Child(n, pair[0].Value) == nil && manifest.Child(&out, pair[0].Value) == nil {
					out.Content = append(out.Content, pair...)
				}
			}
		}
	}
	return &out
}
