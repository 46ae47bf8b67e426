package forest

import (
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

// sweep is what the swept trees share.
type sweep struct {
	inputs []input
	// lines is the size of the arena.
	lines int
	// leastRows is the smallest block that it is faster for.
	leastRows int
}

// input is a feature, as the swept trees read it. Its reading sends missing values to the right.
type input struct {
	reading
	// limits are those of its splits, in order.
	limits []int64
	parts  []part
	// codeLine is for a categorical one.
	codeLine int
}

// planSweep returns nil if the walk is faster at any size.
func planSweep(f *Forest) *sweep {
	p := planner{Forest: f, plan: &sweep{lines: inputLines}, inputOf: map[reading]int{}}
	var chosen []*flatTree
	for i := range f.trees {
		if t := &f.trees[i]; f.suitsSweep(t) {
			chosen = append(chosen, t)
			p.collect(t)
		}
	}
	for i := range p.plan.inputs {
		in := &p.plan.inputs[i]
		slices.Sort(in.limits)
		in.limits = slices.Compact(in.limits)
		in.limits = slices.Concat(in.limits, slices.Repeat([]int64{math.MaxInt64}, 1<<bits.Len(uint(len(in.limits)))-len(in.limits)))
	}
	blockCost, saved := 0, 0
	for _, t := range chosen {
		t.swept = p.translate(t)
		blockCost, saved = blockCost+t.swept.cost(), saved+stepCost*t.usualDepth
	}
	// A walk reads each feature too.
	if saved -= lineCost * (p.plan.lines - inputLines - len(p.plan.inputs)); saved*f.block <= blockCost {
		for _, t := range chosen {
			t.swept = nil
		}
		return nil
	}
	p.plan.leastRows = blockCost/saved + 1
	return p.plan
}

func (f *Forest) suitsSweep(t *flatTree) bool {
	splits := len(t.nodes) / 2
	if splits == 0 || splits >= maxLeaves || t.linear != nil || splits*blendCost > blockRows*stepCost*t.usualDepth {
		return false
	}
	return !slices.ContainsFunc(t.nodes, func(n flatNode) bool {
		return n.key&onSet != 0 && (len(f.sets[n.limit].high) > 0 || f.sets[n.limit].has(otherCode) || f.sets[n.limit].has(missingCode))
	})
}

type planner struct {
	*Forest
	plan    *sweep
	inputOf map[reading]int
}

func (p *planner) newLine() int {
	p.plan.lines++
	return p.plan.lines - 1
}

// input returns a split's, and the side that it sends missing values to.
func (p *planner) input(n *flatNode) (in *input, missingLeft bool) {
	r := p.readings[n.key&^onSet]
	missingLeft, r.missingLeft = r.missingLeft, false
	i, known := p.inputOf[r]
	if !known {
		i, p.inputOf[r] = len(p.plan.inputs), len(p.plan.inputs)
		if p.plan.inputs = append(p.plan.inputs, input{reading: r}); r.categorical {
			p.plan.inputs[i].codeLine = p.newLine()
		}
	}
	return &p.plan.inputs[i], missingLeft
}

func (p *planner) collect(t *flatTree) {
	for i := range t.nodes {
		if n := &t.nodes[i]; n.left != 0 && n.key&onSet == 0 {
			in, _ := p.input(n)
			in.limits = append(in.limits, n.limit)
		}
	}
}

// translate takes the nodes backwards, which puts children first and keeps dependent blends apart.
func (p *planner) translate(t *flatTree) *sweptTree {
	s := &sweptTree{leaves: make([]uint32, 0, len(t.nodes)/2+1)}
	// A leaf's line is also its number.
	lines, heights, inTwig := make([]int, len(t.nodes)), make([]int, len(t.nodes)), make([]bool, len(t.nodes))
	for i, n := range slices.Backward(t.nodes) {
		if left := i + int(n.left); left == i {
			lines[i], s.leaves = numberLines+len(s.leaves), append(s.leaves, uint32(i))
		} else if heights[i] = 1 + max(heights[left], heights[left+1]); heights[i] == 2 {
			lines[i], s.twigs = resultLines+len(s.twigs), append(s.twigs, p.twig(s, t.nodes[i:], lines[i:]))
			inTwig[i], inTwig[left], inTwig[left+1] = true, true, true
		}
	}
	for i, n := range slices.Backward(t.nodes) {
		if left := i + int(n.left); left != i && !inTwig[i] {
			input, bound := p.compared(s, &n)
			lines[i] = resultLines + len(s.twigs) + len(s.blends)
			s.blends = append(s.blends, blend{input, uint16(lines[left] * blockRows), uint16(lines[left+1] * blockRows), bound})
		}
	}
	s.twigs, s.blends = slices.Clone(s.twigs), slices.Clone(s.blends) // without the room to grow
	return s
}

// twig takes the nodes and the lines from its split on.
func (p *planner) twig(s *sweptTree, nodes []flatNode, lines []int) (t twig) {
	t.inputs[0], t.bounds[0] = p.compared(s, &nodes[0])
	for side := range uint32(2) {
		child := nodes[0].left + side
		left, right := child, child
		if n := &nodes[child]; n.left != 0 {
			t.inputs[1+side], t.bounds[1+side] = p.compared(s, n)
			left, right = child+n.left, child+n.left+1
		}
		t.leaves[2*side], t.leaves[2*side+1] = fourTimes(byte(lines[left])), fourTimes(byte(lines[right]))
	}
	return t
}

func fourTimes(b byte) uint32 { return uint32(b) * 0x01010101 }

// compared returns the input and the bound of a split, as a blend has them.
func (p *planner) compared(s *sweptTree, n *flatNode) (offset, bound uint32) {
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
