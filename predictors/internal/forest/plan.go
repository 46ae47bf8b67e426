package forest

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// The costs that choose between the walk and the sweep, in about cycles. BenchmarkPredict shows both paths.
const (
	// stepCost is one row's, at one level of one tree.
	stepCost = 3
	// blendCost is a whole block's, at one split.
	blendCost = 8
	// lineCost is one row's, for one input line.
	lineCost = 10
)

// sweep is the plan for a forest's batches.
type sweep struct {
	// trees has an entry for each of the forest's, which is nil if that one is always walked.
	trees []*sweptTree
	// One of these has the values of the swept trees: for each of a tree's sums, one for each leaf.
	singles []float32
	doubles []float64
	inputs  []input
	// avx512 says that it uses those kernels.
	avx512 bool
	// lines is the size of the arena.
	lines int
	// leastRows is the smallest block that it is faster for.
	leastRows int
	// blockCost is about what a block takes, in cycles.
	blockCost int
}

// leafValues returns the sweep's list of that type.
func leafValues[T float32 | float64](s *sweep) *[]T {
	if singles, ok := any(&s.singles).(*[]T); ok {
		return singles
	}
	return any(&s.doubles).(*[]T)
}

// input is a feature, as the swept trees read it. Its reading sends missing values to the right.
type input struct {
	reading
	// limits are those of its splits, in order.
	limits []int64
	// singleLimits takes the place of limits for a float32 feature. It is a searchTree with AVX-512, and else a bucketTable.
	singleLimits []int32
	parts        []part
	// codeLine is for a categorical one.
	codeLine int
}

// planSweep returns a plan that no block is large enough for, if the walk is faster at any size.
func planSweep(f *Forest) *sweep {
	plan := &sweep{lines: inputLines, trees: make([]*sweptTree, len(f.trees)), avx512: avx512}
	p := planner{Forest: f, plan: plan, inputOf: map[uint64]int{}}
	var t openTree
	for i := range f.trees {
		if f.trees[i].suitsSweep {
			f.open(&t, i)
			p.collect(&t)
		}
	}
	for i := range plan.inputs {
		in := &plan.inputs[i]
		slices.Sort(in.limits)
		in.limits = slices.Compact(in.limits)
		in.limits = slices.Concat(in.limits, slices.Repeat([]int64{math.MaxInt64}, 1<<bits.Len(uint(len(in.limits)))-len(in.limits)))
	}
	swept, cost, saved := 0, 0, 0
	for i := range f.trees {
		if f.trees[i].suitsSweep {
			f.open(&t, i)
			plan.trees[i] = p.translate(&t)
			swept, cost, saved = swept+1, cost+plan.trees[i].cost(), saved+stepCost*int(t.usualDepth)
		}
	}
	// In the order of the columns, neighbouring inputs read the same cache lines.
	slices.SortFunc(plan.inputs, func(a, b input) int { return cmp.Compare(a.id(), b.id()) })
	// A walk reads each feature too.
	extraLines := plan.lines - inputLines - len(plan.inputs) - plan.useSingleLimits(&f.arithmetic)
	if avx512 {
		cost /= 2
	}
	plan.blockCost = f.walkCost + cost + (swept-saved)*f.block
	if saved -= lineCost * extraLines; saved*f.block <= cost {
		return &sweep{leastRows: math.MaxInt, blockCost: f.walkCost}
	}
	plan.leastRows = cost/saved + 1
	if f.arithmetic.Single {
		plan.singles = padded[float32](p.values)
	} else {
		plan.doubles = padded[float64](p.values)
	}
	return plan
}

// padded lets any byte index any tree's leaves, so that no bound is checked.
func padded[T float32 | float64](values []float64) []T {
	all := resized([]T(nil), len(values)+maxLeaves)
	for i, value := range values {
		all[i] = T(value)
	}
	return all
}

func (f *Forest) suitsSweep(t *openTree) bool {
	splits := len(t.nodes) / 2
	if splits == 0 || splits >= maxLeaves || t.linear || splits*blendCost > blockRows*stepCost*int(t.usualDepth) {
		return false
	}
	return len(f.sets) == 0 || !slices.ContainsFunc(t.nodes, func(n wideNode) bool {
		return n.key < 0 && (len(f.sets[n.limit].high) > 0 || f.sets[n.limit].has(otherCode) || f.sets[n.limit].has(missingCode))
	})
}

type planner struct {
	*Forest
	plan    *sweep
	inputOf map[uint64]int
	// values become the plan's.
	values []float64
	// These are room for one tree's.
	twigs  [maxLeaves]twig
	blends [maxLeaves]blend
}

func (p *planner) newLine() int {
	p.plan.lines++
	return p.plan.lines - 1
}

// input returns a split's, and the side that it sends missing values to.
func (p *planner) input(n wideNode) (in *input, missingLeft bool) {
	r := p.readingOf(n)
	missingLeft, r.missingLeft = r.missingLeft, false
	i, known := p.inputOf[r.id()]
	if !known {
		i, p.inputOf[r.id()] = len(p.plan.inputs), len(p.plan.inputs)
		if p.plan.inputs = append(p.plan.inputs, input{reading: r}); r.categorical {
			p.plan.inputs[i].codeLine = p.newLine()
		}
	}
	return &p.plan.inputs[i], missingLeft
}

func (p *planner) collect(t *openTree) {
	for _, n := range t.nodes {
		if n.left != 0 && n.key >= 0 {
			in, _ := p.input(n)
			in.limits = append(in.limits, n.limit)
		}
	}
}

// translate takes the nodes backwards, which puts children first and keeps dependent blends apart.
func (p *planner) translate(t *openTree) *sweptTree {
	s := &sweptTree{leaves: len(t.nodes)/2 + 1, firstValue: len(p.values)}
	p.values = append(p.values, make([]float64, s.leaves*int(t.width))...)
	// A leaf's line is also its number.
	var (
		lines, heights [2 * maxLeaves]int
		inTwig         [2 * maxLeaves]bool
		leaf           int
	)
	s.twigs, s.blends = p.twigs[:0], p.blends[:0]
	for i, n := range slices.Backward(t.nodes) {
		if left := i + int(n.left); left == i {
			for sum := range int(t.width) {
				p.values[s.firstValue+sum*s.leaves+leaf] = p.value(&t.flatTree, n.limit, sum)
			}
			lines[i], leaf = numberLines+leaf, leaf+1
		} else if heights[i] = 1 + max(heights[left], heights[left+1]); heights[i] == 2 {
			lines[i], s.twigs = resultLines+len(s.twigs), append(s.twigs, p.twig(s, t.nodes[i:], lines[i:]))
			inTwig[i], inTwig[left], inTwig[left+1] = true, true, true
		}
	}
	for i, n := range slices.Backward(t.nodes) {
		if left := i + int(n.left); left != i && !inTwig[i] {
			input, bound := p.compared(s, n)
			lines[i] = resultLines + len(s.twigs) + len(s.blends)
			s.blends = append(s.blends, blend{input, uint16(lines[left] * blockRows), uint16(lines[left+1] * blockRows), bound})
		}
	}
	s.twigs, s.blends = append([]twig(nil), s.twigs...), append([]blend(nil), s.blends...)
	return s
}

// twig takes the nodes and the lines from its split on.
func (p *planner) twig(s *sweptTree, nodes []wideNode, lines []int) (t twig) {
	t.inputs[0], t.bounds[0] = p.compared(s, nodes[0])
	for side := range int32(2) {
		child := nodes[0].left + side
		left, right := child, child
		if n := nodes[child]; n.left != 0 {
			t.inputs[1+side], t.bounds[1+side] = p.compared(s, n)
			left, right = child+n.left, child+n.left+1
		}
		t.leaves[2*side], t.leaves[2*side+1] = fourTimes(byte(lines[left])), fourTimes(byte(lines[right]))
	}
	return t
}

func fourTimes(b byte) uint32 { return uint32(b) * 0x01010101 }

// compared returns the input and the bound of a split, as a blend has them.
func (p *planner) compared(s *sweptTree, n wideNode) (offset, bound uint32) {
	in, missingLeft := p.input(n)
	if in.categorical {
		test := setTest{input: uint32(in.codeLine * blockRows), output: uint32((testLines + len(s.tests)) * blockRows)}
		if test.bits = p.sets[n.limit].low; missingLeft {
			test.bits[missingCode/64] |= 1 << (missingCode % 64)
		}
		s.tests = append(s.tests, test)
		return test.output, 0
	}
	index, _ := slices.BinarySearch(in.limits, n.limit)
	from := uint32(index - index%(maxLeaves-1))
	i := slices.IndexFunc(in.parts, func(p part) bool { return p.from == from && p.missingLeft == missingLeft })
	if i < 0 {
		i, in.parts = len(in.parts), append(in.parts, part{p.newLine(), from, missingLeft})
	}
	return uint32(in.parts[i].line * blockRows), fourTimes(byte(uint32(index)-from+1) ^ bias)
}
