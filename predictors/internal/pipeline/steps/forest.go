package steps

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/salver-dev/salver/predictors/internal/forest"
	"github.com/salver-dev/salver/predictors/internal/pipeline/stored"
	"github.com/salver-dev/salver/predictors/internal/pipeline/table"
)

// This file is what the steps of the three tree libraries share.

const (
	// edgesOfColumn is how many of a column's thresholds are suggested.
	edgesOfColumn = 384
	// explainedCells is how many contributions are worked out at a time, and mostExplainedCells bounds those of one row.
	explainedCells, mostExplainedCells = 1 << 18, 1 << 24
)

// gathered has blocks for the columns that a forest reads, which from a sparse table are most of a request's garbage.
var gathered = sync.Pool{New: func() any { return new([]float64) }}

// forestStep runs a forest on the columns that it reads.
type forestStep struct {
	forest *forest.Forest
	// convert checks a table as the library does, and returns it Dense or Sparse.
	convert func(*table.Table) (*table.Table, error)
	// absent is what the library reads where a sparse matrix stores nothing.
	absent float64
	// features has the columns that are read. places has where each column is among those, counted from 1, or else 0.
	features []int
	places   []int32
	// These are the model's.
	sums, outputs       int
	link, probabilities func([]float64)
	dtype               table.Dtype
	explanation         *Explanation
}

func loadForest(n Node, in Layout, m *forest.Model, absent float64, convert func(*table.Table) (*table.Table, error)) *forestStep {
	if m.Columns.Count != len(in) {
		n.Fail("it takes %d columns, and is given %d", m.Columns.Count, len(in))
	}
	n.count(len(m.Base))
	s := &forestStep{
		convert: convert, absent: absent, places: make([]int32, len(in)),
		sums: len(m.Base), outputs: m.Outputs, link: m.Link, probabilities: m.Probabilities, dtype: table.Float64,
	}
	if m.Arithmetic.Single {
		s.dtype = table.Float32
	}
	edges := watchThresholds(m, in)
	var err error
	if s.forest, s.features, err = forest.CompileNarrow(m); err != nil {
		n.Fail("the file is corrupt: %w", err)
	}
	for i, column := range s.features {
		s.places[column] = int32(i + 1)
		slices.Sort(edges[column])
		n.Suggest(in[column], Hints{Edges: slices.Compact(edges[column])})
	}
	n.Jumps = true
	n.Needs(len(s.features))
	n.Holds(s.forest.Bytes() + int64(4*len(s.places)+20*len(s.features)))

	read := in.Pick(s.features)
	s.explanation = n.Explains(read, Explanation{Scores: s.sums, Explain: s.explainer(append(read, Constant))})
	if err := s.forest.Explainable(); err != nil {
		s.explanation.WhyNot = err.Error()
	} else if s.sums*len(s.features) > mostExplainedCells {
		s.explanation.WhyNot = "its trees read too many columns for so many classes"
	}
	return s
}

// watchThresholds returns a map that gets those of each Raw column as the trees are compiled.
func watchThresholds(m *forest.Model, in Layout) map[int][]float64 {
	edges := map[int][]float64{}
	for i, tree := range m.Trees {
		m.Trees[i].Read = func(nodes []forest.Node) error {
			err := tree.Read(nodes)
			for j := range nodes {
				node := &nodes[j]
				if node.Value != nil || node.Feature < 0 || node.Feature >= len(in) || !in[node.Feature].Raw {
					continue
				}
				if seen := edges[node.Feature]; len(seen) < edgesOfColumn && node.Categories == nil {
					edges[node.Feature] = append(seen, node.Threshold)
				} else if len(seen) < edgesOfColumn {
					// Codes count from 0, and a column of many is split on often.
					edges[node.Feature] = append(seen, float64(len(seen)))
				}
			}
			return err
		}
	}
	return edges
}

// rows returns the features of each row of a table.
func (s *forestStep) rows(t *table.Table, scratch *[]float64) ([]float64, error) {
	t, err := s.convert(t)
	if err != nil {
		return nil, err
	}
	width := len(s.features)
	if t.Sparse == nil && width == t.Width {
		return t.Dense, nil
	}
	*scratch = slices.Grow((*scratch)[:0], t.Rows*width)
	rows := (*scratch)[:t.Rows*width]
	for row := range t.Rows {
		into := rows[row*width:][:width]
		if t.Sparse == nil {
			from := t.Row(row)
			for i, column := range s.features {
				into[i] = from[column]
			}
			continue
		}
		clear(into)
		for i := 0; s.absent != 0 && i < width; i++ {
			into[i] = s.absent
		}
		columns, values := t.Sparse.Row(row)
		for i, column := range columns {
			if place := s.places[column]; place > 0 {
				into[place-1] = values[i]
			}
		}
	}
	return rows, nil
}

// method gives the first of each row's sums after a link, which may be nil. A single one is Flat.
func (s *forestStep) method(link func([]float64), width int) Transform {
	return func(ctx context.Context, t *table.Table) (*table.Table, error) {
		scratch := gathered.Get().(*[]float64)
		defer gathered.Put(scratch)
		rows, err := s.rows(t, scratch)
		if err != nil {
			return nil, err
		}
		results, err := s.forest.Apply(ctx, rows, link, width)
		return &table.Table{Rows: t.Rows, Width: width, Dtype: s.dtype, Dense: results, Flat: width == 1}, err
	}
}

func (s *forestStep) regressor() Model {
	return Model{Outputs: s.outputs, Predict: s.method(s.link, s.outputs), Explanation: s.explanation}
}

// classifier takes the links that give a row's class and its probabilities. With two classes and one sum, the latter
// gives that of the second class.
func (s *forestStep) classifier(classes int, pick, probabilities func([]float64)) Model {
	predict := s.method(pick, 1)
	m := Model{Classes: classes, Explanation: s.explanation}
	m.Predict = then(predict, func(_ context.Context, t *table.Table) (*table.Table, error) {
		return table.NewFlat(t.Dense, table.Int), nil
	})
	m.Probabilities = then(s.method(probabilities, s.sums), func(_ context.Context, t *table.Table) (*table.Table, error) {
		if t.Flat = false; classes == s.sums {
			return t, nil
		}
		pairs := table.NewDense(t.Rows, 2, t.Dtype)
		for row, p := range t.Dense {
			pairs.Dense[2*row], pairs.Dense[2*row+1] = t.Dtype.Round(1-p), p
		}
		return pairs, nil
	})
	return m
}

// boosterClassifier takes the booster's predictions for probabilities, whatever its objective, as both libraries do.
func (s *forestStep) boosterClassifier() Model {
	if s.outputs < s.sums && s.probabilities != nil {
		return s.classifier(s.sums, s.link, s.probabilities)
	}
	return s.classifier(max(2, s.sums), func(sums []float64) {
		if s.link != nil {
			s.link(sums)
		}
		class := max(0, slices.Index(sums, slices.Max(sums))) // a NaN is not found
		if len(sums) == 1 && sums[0] > 0.5 {
			class = 1
		}
		sums[0] = float64(class)
	}, s.link)
}

// withDecision adds decision_function, which gives the sums as they are.
func (s *forestStep) withDecision(m Model) Model {
	m.Scores, m.Decision = s.sums, s.method(nil, s.sums)
	return m
}

// explainer takes the origin of each feature, and then that of the base value.
func (s *forestStep) explainer(origins Layout) func(context.Context, *table.Table, func(int, int, Origin, float64)) error {
	return func(ctx context.Context, t *table.Table, add func(row, score int, from Origin, x float64)) error {
		rows, err := s.rows(t, new([]float64))
		if err != nil {
			return err
		}
		first, size := 0, s.sums*len(origins)
		for some := range slices.Chunk(rows, len(s.features)*max(1, explainedCells/size)) {
			contributions, err := s.forest.Explain(ctx, some)
			if err != nil {
				return err
			}
			for i, x := range contributions {
				if x != 0 {
					add(first+i/size, i%size/len(origins), origins[i%len(origins)], x)
				}
			}
			first += len(some) / len(s.features)
		}
		return nil
	}
}

// treeCodes has the code of each category that a tree model was trained on. Any other value is missing.
type treeCodes map[table.Value]float64

func readTreeCodes(n stored.Node) (treeCodes, []table.Value) {
	values, codes := n.Values("values", stored.Any), treeCodes{}
	for code, v := range values {
		codes[v] = float64(code)
	}
	return codes, values
}

func (codes treeCodes) encode(c *table.Column, rows int) table.Column {
	out := table.Column{Dtype: table.Float64, Numbers: make([]float64, rows)}
	for row := range rows {
		code, known := codes[c.At(row)]
		if !known {
			code = math.NaN()
		}
		out.Numbers[row] = code
	}
	return out
}

// encodeCategories returns a DataFrame with the codes that encode gives for each column of the dtype category. It
// returns any other table as it is. The boosters take no other column of objects in a DataFrame.
func encodeCategories(t *table.Table, encode func(column int, c *table.Column) (table.Column, error)) (_ *table.Table, err error) {
	if !t.IsFrame() {
		return t, nil
	}
	out := *t
	out.Columns = slices.Clone(t.Columns)
	for i := 0; i < t.Width && err == nil; i++ {
		switch c := &t.Columns[i]; {
		case c.Dtype == table.Opaque, c.Dtype == table.Object && c.Extension != table.Category:
			err = table.Unsupported("a column that holds neither numbers nor categories")
		case c.Extension == table.Category:
			out.Columns[i], err = encode(i, c)
		}
	}
	return &out, err
}
