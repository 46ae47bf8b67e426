package graph

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// inputs is the union of what the steps read from the request.
type inputs struct {
	columns []input
	places  map[string]int
	reads   int
	// required has the keys of the columns that every row must have.
	required map[string]bool
	// byPlace names a node that reads the request's columns by position, and width is how many it reads.
	byPlace string
	width   int
	// open names a node whose columns are not known. It accepts any columns, so a request cannot be checked before it
	// reaches that node.
	open string
	// partial says that some model's columns are missing from the list. The columns of a service that has not been
	// reached do not count as missing here.
	partial bool
	// tensors are the inputs that the node named by open has declared.
	tensors []tensor.Spec
	// varied says that some node takes more than plain numbers.
	varied bool
}

// input is a column, with the first node that reads it and the answers that this node could have read instead.
type input struct {
	schema.Column
	node    string
	offered []string
	// rank orders the columns by the first node in the spec that reads each. Columns that only services read come last,
	// so a pod that started while a service was unreachable reads a row without column names in the same order as the
	// other pods.
	rank [2]int
}

// read finds a column among the earlier answers, or else adds it to the request's.
func (p planner) read(s *step, node string, column schema.Column, earlier scope) source {
	key := p.spelling.key(column.Label())
	if name, found := earlier.read(key, p.spelling); found {
		return source{name: name, isAnswer: true}
	}
	if !column.Optional {
		s.needs[key] = true
	}
	in, rank := &p.inputs, [2]int{p.spec.Index(node), p.inputs.reads}
	if in.reads++; p.services[node] != nil {
		rank[0] += len(p.spec.Nodes)
	}
	if at, known := in.places[key]; !known {
		in.places[key], in.columns = len(in.columns), append(in.columns, input{column, node, earlier.columns(), rank})
	} else if in.columns[at].Column = merge(in.columns[at].Column, column); rank[0] < in.columns[at].rank[0] {
		in.columns[at].rank = rank
	}
	return source{name: key, optional: column.Optional}
}

// merge returns one column description that lets a client send what both nodes need. Each node still checks the values itself.
func merge(a, b schema.Column) schema.Column {
	merged := mergeTypes(a, b)
	if merged.Dtype == "category" || merged.Datatype() != tensor.Bytes {
		return merged
	}
	// A client uses these categories to tell a string such as the country code NA from a missing value.
	merged.Categories = slices.DeleteFunc(slices.Concat(a.Categories, b.Categories), func(value json.RawMessage) bool { return value[0] != '"' })
	slices.SortFunc(merged.Categories, func(x, y json.RawMessage) int { return bytes.Compare(x, y) })
	merged.Categories = slices.CompactFunc(merged.Categories, func(x, y json.RawMessage) bool { return bytes.Equal(x, y) })
	return merged
}

func mergeTypes(a, b schema.Column) schema.Column {
	name := a.Name
	if a.Label() != b.Label() && strings.Contains(b.Label(), " ") {
		name = b.Name // the other is LightGBM's spelling
	}
	merged := schema.Column{Name: name, Unread: a.Unread && b.Unread, Index: a.Index || b.Index}
	a.Name, a.Unread, a.Index, a.Optional, a.Nullable = name, merged.Unread, merged.Index, false, a.Nullable || b.Nullable
	b.Name, b.Unread, b.Index, b.Optional, b.Nullable = name, merged.Unread, merged.Index, false, a.Nullable
	switch x, y := a.Datatype(), b.Datatype(); {
	case y == "" || a.Dtype == b.Dtype && reflect.DeepEqual(a.Categories, b.Categories) && a.Unseen == b.Unseen:
		return a
	case x == "" || b.Nested() || b.Binary():
		return b
	case a.Nested() || a.Binary():
		return a
	case x == tensor.Bytes && y == tensor.Bytes:
		merged.Dtype = "str"
	case x == tensor.Bytes || y == tensor.Bytes:
	case x == tensor.Bool && y == tensor.Bool:
		merged.Dtype = "boolean"
	case a.Whole() && b.Whole():
		merged.Dtype = "Int64"
	default:
		merged.Dtype = "float64"
	}
	return compiled(merged)
}

// compiled returns the column after schema compilation. The column must have a name, and a dtype that this package chose.
func compiled(c schema.Column) schema.Column {
	s := schema.Schema{Table: schema.Table{Columns: []schema.Column{c}}}
	_ = s.Compile() // such a column cannot fail
	return s.Columns[0]
}

// readByPlace records a node that reads columns by position, because its model stores no column names.
func (in *inputs) readByPlace(node string, width int) error {
	if in.byPlace != "" && in.width != width {
		return fmt.Errorf("it takes %d columns and %q takes %d, and neither stores their names: list them in columns", width, in.byPlace, in.width)
	}
	in.byPlace, in.width = node, width
	return nil
}

func (in *inputs) ordered() []input {
	return slices.SortedFunc(slices.Values(in.columns), func(a, b input) int { return slices.Compare(a.rank[:], b.rank[:]) })
}

// metadata returns what the graph takes.
func (in *inputs) metadata(spelling spelling) (m engine.Metadata, err error) {
	s := &schema.Schema{Source: schema.FromGraph}
	for key, at := range in.places {
		if i, err := strconv.Atoi(key); in.byPlace != "" && (err != nil || i < 0 || i >= in.width) {
			return m, inNode(in.byPlace, fmt.Errorf("its model does not store the names of its %d columns, and %q takes columns by name: list the model's in columns", in.width, in.columns[at].node))
		}
	}
	for i, c := range in.ordered() {
		if c.Optional = !in.required[spelling.key(c.Label())]; in.byPlace != "" {
			c = in.columns[in.places[strconv.Itoa(i)]]
			c.Name, c.Optional = nil, false
		}
		s.Columns = append(s.Columns, c.Column)
	}
	if len(s.Columns) > 1 && in.byPlace != "" && !slices.ContainsFunc(s.Columns, func(c schema.Column) bool { return c.Dtype != s.Columns[0].Dtype || !c.Numeric() }) {
		s.Columns, s.Width = s.Columns[:1], in.width
	}
	if err := s.Compile(); err != nil {
		return m, fmt.Errorf("the models' columns cannot be joined: %w", err)
	}
	// Clients send only the columns that the metadata lists, so it lists none if the list would be incomplete.
	switch {
	case s.Count() == 0:
		m.Declared.Inputs = in.tensors
	case in.open != "":
		m.Warnings = about(in.open, []string{"it has not said which columns it takes, so it gets them all, and the graph's metadata lists none; give the node columns"})
	default:
		m.Schema, m.Columns, m.Encoded = s, engine.ColumnsOf(s), !in.varied
		m.Columns.Underscore(spelling.underscored)
	}
	return m, nil
}

// columnOf describes an input of a model that has no schema.
func columnOf(spec tensor.Spec) schema.Column {
	dtypes := map[tensor.Datatype]string{"": "", tensor.Bytes: "str", tensor.Bool: "bool", tensor.FP16: "float64", tensor.FP32: "float64", tensor.FP64: "float64"}
	dtype, listed := dtypes[spec.Datatype]
	if !listed {
		dtype = "int64"
	}
	return compiled(schema.Column{Name: spec.Name, Dtype: dtype})
}
