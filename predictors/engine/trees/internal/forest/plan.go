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
		blockCost, saved = blockCost+blendCost*(len(t.swept.blends)+2*len(t.swept.tests)), saved+stepCost*t.usualDepth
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
	s := &sweptTree{blends: make([]blend, 0, len(t.nodes)/2), leaves: make([]uint32, 0, len(t.nodes)/2+1)}
	offsets := make([]uint16, len(t.nodes))
	for i := len(t.nodes) - 1; i >= 0; i-- {
		n := &t.nodes[i]
		if n.left == 0 {
			offsets[i] = uint16((numberLines + len(s.leaves)) * blockRows)
			s.leaves = append(s.leaves, uint32(i))
			continue
		}
		line, bound := p.compared(s, n)
		offsets[i] = uint16((resultLines + len(s.blends)) * blockRows)
		s.blends = append(s.blends, blend{uint32(line * blockRows), offsets[i+int(n.left)], offsets[i+int(n.left)+1], uint32(bound) * 0x01010101})
	}
	return s
}

// compared returns the line that a split reads, and the signed byte that a row goes left below.
func (p *planner) compared(s *sweptTree, n *flatNode) (line int, bound byte) {
	in, missingLeft := p.input(n)
	if in.categorical {
		line = testLines + len(s.tests)
		test := setTest{input: uint32(in.codeLine * blockRows), output: uint32(line * blockRows)}
		for code := range maxLeaves {
			if p.sets[n.limit].has(int64(code)) || code == missingCode && missingLeft {
				test.bits[code/8] |= 1 << (code % 8)
			}
		}
		s.tests = append(s.tests, test)
		return line, 0
	}
	index, _ := slices.BinarySearch(in.limits, n.limit)
	from := uint32(index - index%(maxLeaves-1))
	i := slices.IndexFunc(in.parts, func(p part) bool { return p.from == from && p.missingLeft == missingLeft })
	if i < 0 {
		i, in.parts = len(in.parts), append(in.parts, part{p.newLine(), from, missingLeft})
	}
	return in.parts[i].line, byte(uint32(index)-from+1) ^ bias
}
