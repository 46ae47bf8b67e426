package steps

import (
	"fmt"
	"slices"

	"github.com/salver-dev/salver/predictors/internal/pipeline/table"
)

// Origin says where a column between two steps comes from.
type Origin struct {
	// Column is the request's, or the first of several. It is -1 for a constant.
	Column int32
	// mixer is above 0 if the column combines several of the request's, and then counts into Build.mixers.
	mixer int32
	// inexact is above 0 if the column has passed such a step, and then counts into Build.Inexact.
	inexact int32
	// Raw says that the values are still the request's, apart from gaps that have been filled.
	Raw bool
}

// Constant is the origin of what depends on no column.
var Constant = Origin{Column: -1}

// Computed returns the origin of a column that is computed from this one alone.
func (o Origin) Computed() Origin {
	o.Raw = false
	return o
}

// Layout has the origin of each column. A step must not change the one it is given.
type Layout []Origin

// Computed returns the layout after a step that changes each column by itself.
func (l Layout) Computed() Layout {
	out := make(Layout, len(l))
	for i, o := range l {
		out[i] = o.Computed()
	}
	return out
}

// Pick returns the layout of some columns.
func (l Layout) Pick(columns []int) Layout {
	out := make(Layout, len(columns))
	for i, column := range columns {
		out[i] = l[column]
	}
	return out
}

func (l Layout) columns() []int32 {
	columns := make([]int32, len(l))
	for i, o := range l {
		columns[i] = o.Column
	}
	return columns
}

// Mix returns the origin of a column that this step computes from several.
func (n Node) Mix(from ...Origin) Origin {
	mixed := n.mix(from)
	for _, o := range from {
		mixed.inexact = max(mixed.inexact, o.inexact)
	}
	return mixed
}

func (n Node) mix(from []Origin) Origin {
	mixed := Constant
	for _, o := range from {
		switch {
		case o.mixer > 0:
			return o
		case mixed.Column < 0:
			mixed = o.Computed()
		case o.Column >= 0 && o.Column != mixed.Column:
			if name := n.Text("name"); len(n.mixers) == 0 || n.mixers[len(n.mixers)-1] != name {
				n.mixers = append(n.mixers, name)
			}
			return Origin{Column: mixed.Column, mixer: int32(len(n.mixers))}
		}
	}
	return mixed
}

// Repeat returns the layout of count columns of one origin, and fails if that is too many.
func (n Node) Repeat(o Origin, count int) Layout {
	n.Check(count >= 0 && count <= MaxWidth, "it gives too many columns")
	n.count(count)
	return slices.Repeat(Layout{o}, count)
}

// Explains completes a model's explanation, which is refused if a column of its input combines several of the request's.
func (n Node) Explains(in Layout, e Explanation) *Explanation {
	if i := slices.IndexFunc(in, func(o Origin) bool { return o.mixer > 0 }); i >= 0 {
		e.WhyNot = fmt.Sprintf("%s combines several columns, so their contributions cannot be told apart", n.mixers[in[i].mixer-1])
	}
	return &e
}

// maxHints bounds each kind of hint for one column.
const maxHints = 4096

// Hints are what the steps know of a column of the request. The check makes up its rows from them.
type Hints struct {
	// Categories are all the values that a step knows.
	Categories []table.Value
	// Typical numbers are like those of training, and Edges are where a step's result jumps.
	Typical, Edges []float64
	// Words occur in a vocabulary.
	Words []string
	// Read says that some step is given the column. It is not set by Suggest.
	Read bool
}

// Suggest adds to the hints of a column, if that is still Raw.
func (n Node) Suggest(o Origin, h Hints) {
	if o.Raw {
		all := &n.Hints[o.Column]
		all.Categories, all.Words = addSome(all.Categories, h.Categories), addSome(all.Words, h.Words)
		all.Typical, all.Edges = addSome(all.Typical, h.Typical), addSome(all.Edges, h.Edges)
	}
}

// addSome takes evenly from a list that is too long.
func addSome[T any](to, from []T) []T {
	room := min(len(from), maxHints-len(to))
	for i := range room {
		to = append(to, from[i*len(from)/room])
	}
	return to
}
