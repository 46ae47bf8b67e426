package forest

import (
	"math"
	"slices"
	"sync"
)

// evaluator adds the trees up for a block of rows. It has the room for that, and serves one goroutine.
type evaluator interface {
	// sum walks every tree if the sweep is nil.
	sum(f *Forest, s *sweep, rows []float64)
	// sumsOf returns those of one of the rows, which last until the next call.
	sumsOf(row int) []float64
}

// All forests share these evaluators.
var (
	singleSummers = sync.Pool{New: func() any { return new(summer[float32]) }}
	doubleSummers = sync.Pool{New: func() any { return new(summer[float64]) }}
)

// summer is an evaluator in the precision of the model's library. Trees are added in the file's order on
// every path, because the rounding of a sum depends on it.
type summer[T float32 | float64] struct {
	// Forest and rows are nil between calls, so that they are not kept alive.
	*Forest
	rows []float64

	keys []int64
	// sums has those of the block's rows, for one sum after the other. Each has room for span rows.
	sums    []T
	span    int
	row     []float64
	sweeper sweeper
	walker
}

func (e *summer[T]) sumsOf(row int) []float64 {
	for s := range e.row {
		e.row[s] = float64(e.sums[s*e.span+row])
	}
	return e.row
}

func (e *summer[T]) sum(f *Forest, s *sweep, rows []float64) {
	n := len(rows) / f.columns
	e.Forest, e.rows, e.keys, e.row = f, rows, e.keys[:0], resized(e.row, len(f.base))
	defer func() { e.Forest, e.rows = nil, nil }()
	sweeps := s != nil && n > 1 && n >= s.leastRows
	// The kernels add to a whole block, whatever rows it has.
	if e.span = n; sweeps && s.avx512 && e.block == blockRows {
		e.span = blockRows
	}
	if e.start(); n == 1 && e.alone != nil {
		e.addAlone()
		return
	}
	var values []T
	if sweeps {
		values = *leafValues[T](s)
		e.sweeper.load(s, &e.arithmetic, rows, e.columns)
	}
	for i := 0; i < len(e.trees); {
		if sweeps && s.trees[i] != nil {
			e.addSwept(s, i, values)
			i++
			continue
		}
		end := min(len(e.trees), i+maxLanes/n)
		for next := i + 1; sweeps && next < end; next++ {
			if s.trees[next] != nil {
				end = next
			}
		}
		e.addWalked(e.trees[i:end], n)
		i = end
	}
}

// start sets the sums to the base, and the linear part of the model.
func (e *summer[T]) start() {
	n := e.span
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

func (e *summer[T]) addSwept(plan *sweep, tree int, values []T) {
	t, swept := &e.trees[tree], plan.trees[tree]
	leaves := e.sweeper.leaves(plan, swept)[:e.span]
	for s := range int(t.width) {
		sums, values := e.sums[(int(t.sum)+s)*e.span:][:e.span], values[swept.firstValue+s*swept.leaves:]
		switch {
		case !plan.avx512 || e.span != blockRows:
			addByLeaf(sums, (*[maxLeaves]T)(values), leaves)
		case e.arithmetic.Single:
			addSingles512(as[float32](sums), as[float32](values[:swept.leaves]), leaves)
		default:
			addDoubles512(as[float64](sums), as[float64](values[:swept.leaves]), leaves)
		}
	}
}

// as returns a list by the type that it has.
func as[U, T float32 | float64](list []T) []U { return *any(&list).(*[]U) }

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
	stride = e.stride()
	if len(e.keys) == 0 {
		e.keys = resized(e.keys, n*stride)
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
		switch t, lanes := &trees[i], e.lanes[i*n:][:n]; {
		case t.linear:
			e.addLinear(t, lanes)
		case e.small != nil:
			addByNode(e.sums[int(t.sum)*e.span:], e.span, e.small, e.values, lanes, int(t.width))
		default:
			addByNode(e.sums[int(t.sum)*e.span:], e.span, e.wide, e.values, lanes, int(t.width))
		}
	}
}

func addByNode[T float32 | float64, L int32 | int64, I int16 | int32](sums []T, span int, nodes []node[L, I], values []float64, lanes []lane, width int) {
	if width == 1 {
		sums = sums[:len(lanes)]
		for r, l := range lanes {
			sums[r] += fromBits[T](int64(nodes[l.node].limit))
		}
		return
	}
	for s := range width {
		sums, values := sums[s*span:][:len(lanes)], values[s:]
		for r, l := range lanes {
			sums[r] += T(values[nodes[l.node].limit])
		}
	}
}

func (e *summer[T]) addLinear(t *flatTree, lanes []lane) {
	for r, l := range lanes {
		var leaf int64
		if e.small != nil {
			leaf = int64(e.small[l.node].limit)
		} else {
			leaf = e.wide[l.node].limit
		}
		for s := range int(t.width) {
			value := e.value(t, leaf, s)
			if linear := e.linear[l.node]; linear != nil {
				value = linear.at(&e.arithmetic, e.rows[r*e.columns:], value)
			}
			e.sums[(int(t.sum)+s)*e.span+r] += T(value)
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
