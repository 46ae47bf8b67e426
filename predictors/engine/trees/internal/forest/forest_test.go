package forest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salver-dev/salver/predictors/engine"
)

// reference evaluates one row straight from the Model, with floating-point comparisons.
func reference(m *Model, row []float64) []float64 {
	a, sums := m.Arithmetic, slices.Clone(m.Base)
	for _, tree := range m.Trees {
		node := tree.Nodes[0]
		for node.Value == nil {
			var left bool
			switch x := a.input(row[node.Feature]); {
			case math.IsNaN(x) || node.ZeroIsMissing && x == 0:
				left = node.MissingLeft
			case node.Categories != nil:
				left = (x >= 0 || a.TruncateCodes && x > -1) && x < 1e9 && node.Categories.has(int64(x))
			case a.Strict:
				left = x < node.Threshold
			default:
				left = x <= node.Threshold
			}
			if left {
				node = tree.Nodes[node.Left]
			} else {
				node = tree.Nodes[node.Right]
			}
		}
		for i, value := range node.Value {
			sums[tree.Sum+i] = a.round(sums[tree.Sum+i] + value)
		}
	}
	return sums
}

// shape describes random trees.
type shape struct {
	features, trees, depth, width int
	// stop and categorical are the chances that a node is an early leaf, and that a split is on categories.
	stop, categorical float64
	number            func() float64
}

func (s shape) model(rng *rand.Rand, a Arithmetic) *Model {
	m := &Model{Columns: engine.Columns{Count: s.features}, Arithmetic: a, Base: make([]float64, s.width), Outputs: s.width}
	var nodes []Node
	var grow func(depth int) int
	grow = func(depth int) int {
		index, node := len(nodes), Node{}
		nodes = append(nodes, node)
		if depth == s.depth || rng.Float64() < s.stop {
			for range s.width {
				node.Value = append(node.Value, a.round(rng.NormFloat64()))
			}
		} else {
			node = Node{Feature: rng.IntN(s.features), Threshold: a.round(s.number()), MissingLeft: rng.IntN(2) == 0}
			node.ZeroIsMissing = !a.Strict && rng.IntN(4) == 0
			if rng.Float64() < s.categorical {
				node.Categories = NewSet([]int{rng.IntN(2), 299 + rng.IntN(2)})
			}
			node.Left, node.Right = grow(depth+1), grow(depth+1)
		}
		nodes[index] = node
		return index
	}
	for range s.trees {
		nodes = nil
		grow(0)
		m.Trees = append(m.Trees, Tree{Nodes: nodes})
	}
	return m
}

func compile(t testing.TB, m *Model) *Forest {
	t.Helper()
	f, err := Compile(m)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestFlatLayoutEqualsTheReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	edges := []float64{math.Inf(-1), -1e300, -1, -0.5, -5e-324, math.Copysign(0, -1), 0, 1e-36, 0.1, 1, 1 + 1e-12, 300, math.Inf(1)}
	edge := func() float64 { return edges[rng.IntN(len(edges))] }
	for round := range 200 {
		a := []Arithmetic{{Single: true, Strict: true}, {ZeroBand: 1e-35, TruncateCodes: true}}[round%2]
		s := shape{features: 4, trees: 8, depth: rng.IntN(9), width: 1 + rng.IntN(2), stop: 0.2, categorical: 0.05, number: edge}
		m := s.model(rng, a)
		rows := make([]float64, s.features*rng.IntN(3*blockRows))
		for i := range rows {
			if rows[i] = edge(); rng.IntN(8) == 0 {
				rows[i] = math.NaN()
			}
		}
		var want []float64
		for row := range slices.Chunk(rows, s.features) {
			want = append(want, reference(m, row)...)
		}
		if got, err := compile(t, m).Predict(t.Context(), rows); err != nil || !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, %v; want %v", round, got, err, want)
		}
	}
}

func TestPredictStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := compile(t, shape{features: 1, width: 1}.model(nil, Arithmetic{}))
	if _, err := f.Predict(ctx, []float64{1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkPredict uses 500 full trees of depth 6 over 30 features.
func BenchmarkPredict(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := shape{features: 30, trees: 500, depth: 6, width: 1, number: rng.NormFloat64}
	m := s.model(rng, Arithmetic{Single: true, Strict: true})
	f := compile(b, m)
	for _, count := range []int{1, 1000} {
		rows := make([]float64, count*s.features)
		for i := range rows {
			rows[i] = rng.NormFloat64()
		}
		b.Run(fmt.Sprintf("flat/%d", count), func(b *testing.B) {
			for b.Loop() {
				if _, err := f.Predict(b.Context(), rows); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprintf("reference/%d", count), func(b *testing.B) {
			for b.Loop() {
				for row := range slices.Chunk(rows, s.features) {
					reference(m, row)
				}
			}
		})
	}
}
