package forest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/salver-dev/salver/predictors/engine"
)

// plainModel is a Model with each tree's nodes at hand.
type plainModel struct {
	*Model
	nodes [][]Node
}

func (m *plainModel) add(nodes []Node, sum int) {
	read := func(into []Node) error {
		copy(into, nodes)
		return nil
	}
	m.nodes, m.Trees = append(m.nodes, nodes), append(m.Trees, Tree{Size: len(nodes), Read: read, Sum: sum})
}

// reference evaluates one row straight from the Model, with floating-point comparisons.
func reference(m *plainModel, row []float64) []float64 {
	a, sums := m.Arithmetic, slices.Clone(m.Base)
	for i, tree := range m.Trees {
		nodes := m.nodes[i]
		node := nodes[0]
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
				node = nodes[node.Left]
			} else {
				node = nodes[node.Right]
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
	// moreSums is how many there are beyond the width of a leaf.
	moreSums int
	// stop and categorical are the chances that a node is an early leaf, and that a split is on categories.
	stop, categorical float64
	number            func() float64
}

func (s shape) model(rng *rand.Rand, a Arithmetic) *plainModel {
	sums := s.width + s.moreSums
	m := &plainModel{Model: &Model{Columns: engine.Columns{Count: s.features}, Arithmetic: a, Base: make([]float64, sums), Outputs: sums}}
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
			node.ZeroIsMissing = !a.Strict && s.depth%2 == 0 && rng.IntN(4) == 0
			if rng.Float64() < s.categorical {
				node.Categories = NewSet([]int{rng.IntN(2), 129 + rng.IntN(2), rng.IntN(254), 253 + rng.IntN(50)/48*(1+rng.IntN(47))})
			}
			node.Left, node.Right = grow(depth+1), grow(depth+1)
		}
		node.Cover = math.Ldexp(1.1, -depth)
		nodes[index] = node
		return index
	}
	for range s.trees {
		nodes = nil
		grow(0)
		m.add(nodes, len(m.Trees)/2%(1+s.moreSums))
	}
	return m
}

func compile(t testing.TB, m *plainModel) *Forest {
	t.Helper()
	f, err := Compile(m.Model)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// onEachPath runs without the kernels, and with them where the processor has them.
func onEachPath[T interface{ Run(string, func(T)) bool }](t T, run func(T)) {
	defer func(had, had512 bool) { vectors, avx512 = had, had512 }(vectors, avx512)
	if avx512 {
		t.Run("avx512", run)
	}
	if avx512 = false; vectors {
		t.Run("avx2", run)
	}
	vectors = false
	t.Run("portable", run)
}

func TestEveryPathEqualsTheReference(t *testing.T) {
	edges := []float64{math.Inf(-1), -1e300, -1, -0.5, -5e-324, math.Copysign(0, -1), 0, 1e-36, 0.1, 1, 1 + 1e-12, 130, 253, 254, 255, 300, math.Inf(1)}
	arithmetics := []Arithmetic{{Single: true, Strict: true}, {ZeroBand: 1e-35, TruncateCodes: true}, {SingleInput: true}, {Single: true, Missing: new(-1.0)},
		{SingleInput: true, Strict: true}}
	onEachPath(t, func(t *testing.T) {
		rng, swept, mixed, parted := rand.New(rand.NewPCG(1, 2)), 0, 0, 0
		for round := range 500 {
			number := func() float64 { return edges[rng.IntN(len(edges))] }
			if round%3 == 0 { // more thresholds than a byte tells apart
				number = func() float64 { return float64(rng.IntN(2000)) / 8 }
			}
			s := shape{features: 1 + rng.IntN(4), trees: 1 + rng.IntN(30), depth: rng.IntN(11), width: 1 + rng.IntN(2), stop: 0.3 * rng.Float64(), number: number}
			s.moreSums, s.categorical = rng.IntN(2), []float64{0, 0.05, 0.5}[rng.IntN(3)]
			m := s.model(rng, arithmetics[round%len(arithmetics)])
			f := compile(t, m)
			expectReference(t, f, m, randomRows(rng, rng.IntN(blockRows)*s.features, number))
			if plan := f.sweepFor(planRows); plan != nil && plan.trees != nil {
				if swept++; slices.Contains(plan.trees, nil) {
					mixed++
				}
				if slices.ContainsFunc(plan.inputs, func(in input) bool { return len(in.limits)+len(in.singleLimits) > maxLeaves }) {
					parted++
				}
			}
			for _, count := range []int{rng.IntN(3 * blockRows), rng.IntN(3), rng.IntN(blockRows)} {
				expectReference(t, f, m, randomRows(rng, count*s.features, number))
			}
		}
		if vectors && min(swept, mixed, parted) < 10 {
			t.Errorf("%d models were swept, %d in part, and %d with several lines for a feature", swept, mixed, parted)
		}
	})
}

func TestFloat32ModelsThatOutgrowSmallNodesEqualTheReference(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		for _, test := range []struct {
			shape
			small bool
		}{
			{shape{features: 3, trees: 1, depth: 14}, true},
			{shape{features: 3, trees: 1, depth: 16}, false},
			{shape{features: 60_000, trees: 31, depth: 10}, true},
			{shape{features: 60_000, trees: 50, depth: 10}, false},
		} {
			test.width, test.number = 1, rng.NormFloat64
			m := test.model(rng, Arithmetic{Single: true, Strict: true})
			f := compile(t, m)
			if small := f.small != nil; small != test.small {
				t.Errorf("%d trees of depth %d: small is %v", test.trees, test.depth, small)
			}
			for _, count := range []int{1, 20} {
				expectReference(t, f, m, randomRows(rng, count*test.features, test.number))
			}
		}
	})
}

func randomRows(rng *rand.Rand, values int, number func() float64) []float64 {
	rows := make([]float64, values)
	for i := range rows {
		if rows[i] = number(); rng.IntN(8) == 0 {
			rows[i] = math.NaN()
		}
	}
	return rows
}

func expectReference(t *testing.T, f *Forest, m *plainModel, rows []float64) {
	var want []float64
	for row := range slices.Chunk(rows, m.Columns.Count) {
		want = append(want, reference(m, row)...)
	}
	if got, err := f.Predict(t.Context(), rows); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %.4v, %v; want %.4v", got[:min(len(got), 8)], err, want[:min(len(want), 8)])
	}
}

func TestLargeBatchesOfSeveralCallersShareTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	onEachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		m := shape{features: 5, trees: 200, depth: 6, width: 1, number: rng.NormFloat64}.model(rng, Arithmetic{Single: true})
		f := compile(t, m)
		var callers sync.WaitGroup
		for i := range 3 {
			rows := randomRows(rng, 5*(2000+i), rng.NormFloat64)
			callers.Go(func() { expectReference(t, f, m, rows) })
		}
		callers.Wait()
	})
}

func TestPredictStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := compile(t, shape{features: 1, width: 1}.model(rand.New(rand.NewPCG(1, 2)), Arithmetic{}))
	if _, err := f.Predict(ctx, []float64{1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkManyForests sends one row to each forest in turn. A thousand of them do not fit the caches.
func BenchmarkManyForests(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := shape{features: 30, trees: 100, depth: 6, width: 1, number: rng.NormFloat64}
	m, rows := s.model(rng, Arithmetic{Single: true, Strict: true}), randomRows(rng, 1021*s.features, s.number)
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			forests := make([]*Forest, count)
			for i := range forests {
				forests[i] = compile(b, m)
			}
			for i := 0; b.Loop(); i++ {
				if _, err := forests[i%count].Predict(b.Context(), rows[i*s.features%len(rows):][:s.features]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkPredict uses 500 full trees of depth 6 over 30 features, each with 255 thresholds.
func BenchmarkPredict(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := shape{features: 30, trees: 500, depth: 6, width: 1, number: func() float64 { return float64(rng.IntN(255)) }}
	m := s.model(rng, Arithmetic{Single: true, Strict: true})
	rows := randomRows(rng, 1024*s.features, s.number)
	onEachPath(b, func(b *testing.B) {
		f := compile(b, m)
		f.sweepFor(planRows)
		for _, count := range []int{1, 16, 32, 1024} {
			b.Run(fmt.Sprint(count), func(b *testing.B) {
				for first := 0; b.Loop(); first = (first + count*s.features) % len(rows) {
					if _, err := f.Predict(b.Context(), rows[first:][:count*s.features]); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	})
	b.Run("reference/1024", func(b *testing.B) {
		for b.Loop() {
			for row := range slices.Chunk(rows, s.features) {
				reference(m, row)
			}
		}
	})
}
