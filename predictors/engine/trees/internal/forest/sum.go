package forest

import (
	"math"
	"slices"
)

// evaluator adds the trees up for a block of rows. It has the room for that, and serves one goroutine.
type evaluator interface {
	sum(rows []float64)
	// sumsOf returns a row's, which last until the next call.
	sumsOf(row int) []float64
}

// summer is an evaluator in the precision of the model's library. Trees are added in the file's order on
// every path, because the rounding of a sum depends on it.
type summer[T float32 | float64] struct {
	*Forest
	// values has each tree's, from its first.
	values []T
	// leafValues has those of the swept trees: for each of a tree's sums, one for each leaf.
	leafValues []T

	// alone is nil unless each leaf is one plain number.
	alone []grove

	walker
	// sweeper is nil until a block is large enough for it.
	sweeper *sweeper
	rows    []float64
	keys    []int64
	// sums has those of the block's rows, for one sum after the other.
	sums []T
	row  []float64
}

// summers returns a maker of evaluators that share the leaves' values.
func summers[T float32 | float64](f *Forest) func() any {
	values, leafValues := make([]T, 0, len(f.nodes)), make([]T, 0, len(f.nodes)/2+len(f.trees))
	for i := range f.trees {
		t := &f.trees[i]
		t.firstValue = len(values)
		for _, value := range t.values {
			values = append(values, T(value))
		}
		if t.swept != nil {
			t.swept.firstValue = len(leafValues)
			for s := range t.width {
				for _, node := range t.swept.leaves {
					leafValues = append(leafValues, T(t.values[int(node)*t.width+s]))
				}
			}
		}
	}
	// The padding lets any byte index any tree's leaves, so that no bound is checked.
	leafValues = slices.Concat(leafValues, make([]T, maxLeaves))
	alone := groves(f.trees)
	return func() any {
		return &summer[T]{Forest: f, alone: alone, values: values, leafValues: leafValues, row: make([]float64, len(f.base))}
	}
}

func (e *summer[T]) count() int { return len(e.sums) / len(e.base) }

func (e *summer[T]) sumsOf(row int) []float64 {
	n := e.count()
	for s := range e.row {
		e.row[s] = float64(e.sums[s*n+row])
	}
	return e.row
}

func (e *summer[T]) sum(rows []float64) {
	n := len(rows) / e.columns
	e.rows, e.keys = rows, e.keys[:0]
	defer func() { e.rows = nil }()
	if e.start(n); n == 1 && e.alone != nil {
		e.addAlone()
		return
	}
	sweeps := e.sweep != nil && n >= e.sweep.leastRows
	if sweeps {
		if e.sweeper == nil {
			e.sweeper = newSweeper(e.sweep)
		}
		e.sweeper.load(&e.arithmetic, rows, e.columns)
	}
	for trees := e.trees; len(trees) > 0; {
		if t := &trees[0]; sweeps && t.swept != nil {
			e.addSwept(t, e.sweeper.leaves(t.swept)[:n])
			trees = trees[1:]
			continue
		}
		together := min(len(trees), maxLanes/n)
		for i := 1; sweeps && i < together; i++ {
			if trees[i].swept != nil {
				together = i
			}
		}
		e.addWalked(trees[:together], n)
		trees = trees[together:]
	}
}

// start sets the sums to the base, and the linear part of the model.
func (e *summer[T]) start(n int) {
	e.sums = slices.Grow(e.sums[:0], n*len(e.base))
	for _, base := range e.base {
		for range n {
			e.sums = append(e.sums, T(base))
		}
	}
	for i := 0; len(e.weights) > 0 && i < len(e.rows); i++ {
		if x := e.arithmetic.input(e.rows[i]); !math.IsNaN(x) {
			for s, weight := range e.weights[i%e.columns*len(e.base):][:len(e.base)] {
				e.sums[s*n+i/e.columns] += T(x * weight) // the conversion forbids a fused multiply-add
			}
		}
	}
}

func (e *summer[T]) addSwept(t *flatTree, leaves []byte) {
	for s := range t.width {
		addByLeaf(e.sums[(t.sum+s)*len(leaves):][:len(leaves)], (*[maxLeaves]T)(e.leafValues[t.swept.firstValue+s*len(t.swept.leaves):]), leaves)
	}
}

func addByLeaf[T float32 | float64](sums []T, values *[maxLeaves]T, leaves []byte) {
	r := 0
	for ; r+8 <= len(leaves); r += 8 {
		s, l := (*[8]T)(sums[r:]), (*[8]byte)(leaves[r:])
		s[0] += values[l[0]]
		s[1] += values[l[1]]
		s[2] += values[l[2]]
		s[3] += values[l[3]]
		s[4] += values[l[4]]
		s[5] += values[l[5]]
		s[6] += values[l[6]]
		s[7] += values[l[7]]
	}
	for ; r < len(leaves); r++ {
		sums[r] += values[leaves[r]]
	}
}

// readKeys makes the block's keys, once.
func (e *summer[T]) readKeys(n int) (stride int) {
	stride = len(e.readings)
	if len(e.keys) == 0 {
		// A leaf reads the first key, so there must be one.
		e.keys = slices.Grow(e.keys, n*stride+1)[:n*stride+1]
		for r := range n {
			e.arithmetic.keys(e.keys[r*stride:], e.readings, e.rows[r*e.columns:])
		}
	}
	return stride
}

func (e *summer[T]) addWalked(trees []flatTree, n int) {
	stride := e.readKeys(n)
	for i := range trees {
		for r := range n {
			e.lanes[i*n+r] = lane{trees[i].first, uint32(r * stride)}
		}
	}
	e.descend(e.Forest, len(trees)*n, e.keys, depthsOf(trees))
	for i := range trees {
		t, lanes := &trees[i], e.lanes[i*n:][:n]
		if t.linear != nil {
			e.addLinear(t, lanes)
			continue
		}
		for s := range t.width {
			addByNode(e.sums[(t.sum+s)*n:], e.values[t.firstValue+s:], lanes, t.first, t.width)
		}
	}
}

func addByNode[T float32 | float64](sums, values []T, lanes []lane, first uint32, width int) {
	for r, l := range lanes {
		sums[r] += values[int(l.node-first)*width]
	}
}

func (e *summer[T]) addLinear(t *flatTree, lanes []lane) {
	for r, l := range lanes {
		leaf := int(l.node - t.first)
		for s, value := range t.values[leaf*t.width:][:t.width] {
			if t.linear[leaf] != nil {
				value = t.linear[leaf].at(&e.arithmetic, e.rows[r*e.columns:], value)
			}
			e.sums[(t.sum+s)*len(lanes)+r] += T(value)
		}
	}
}

func (l *Linear) at(a *Arithmetic, row []float64, ifMissing float64) float64 {
	value := l.Intercept
	for i, feature := range l.Features {
		x := a.input(row[feature])
		if math.IsNaN(x) {
			return ifMissing
		}
		value += float64(l.Coefficients[i] * x) // the conversion forbids a fused multiply-add
	}
	return value
}
