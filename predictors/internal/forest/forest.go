package forest

// Forest is a Model laid out for evaluation. It is safe for concurrent use. A server may hold thousands, so
// it is a few lists with no pointers in them, and all room to work in is shared between forests.
type Forest struct {
	arithmetic       Arithmetic
	columns, outputs int
	// block is the most rows that are added up together.
	block         int
	base, weights []float64
	link          func([]float64)
	averages      bool
	readings      []reading
	// One of small and wide has the nodes of every tree, and the other is nil.
	small []smallNode
	wide  []wideNode
	// sets has those of every split on categories.
	sets []*Set
	// alone is nil unless each leaf is one plain number.
	alone []treeGroup
	trees []flatTree
	// values has those of the leaves that have several.
	values []float64
	// linear is indexed by node, and nil in a forest that has none.
	linear []*Linear
	// corrections give the covers that the nodes do not. See covers.go.
	corrections []byte
	// walkCost is about what walking a block takes, in cycles.
	walkCost int
	// plan is nil if every tree is always walked.
	plan *planSlot
}

// flatTree has its nodes in breadth-first order, so that siblings are neighbours.
type flatTree struct {
	// corrections is where the tree's start in Forest.corrections.
	corrections int
	// The tree has count nodes, from first.
	first, count uint32
	// A leaf adds to width sums, from sum.
	sum, width uint32
	// usualDepth is how far down most rows go.
	depth, usualDepth uint32
	// hasCovers says that training rows reached the root.
	hasCovers, linear, suitsSweep bool
}

// openTree is one tree with all its parts at full width, as compiling, planning and explaining need it.
type openTree struct {
	flatTree
	nodes  []wideNode
	covers []float64
}

// open fills all of an openTree but its covers, in the room that it has.
func (f *Forest) open(t *openTree, index int) {
	if t.flatTree, t.nodes = f.trees[index], t.nodes[:0]; f.small == nil {
		t.nodes = append(t.nodes, f.wide[t.first:][:t.count]...)
		return
	}
	for i := range t.count {
		t.nodes = append(t.nodes, widen(&f.small[t.first+i]))
	}
}

// value returns one of a leaf's.
func (f *Forest) value(t *flatTree, leaf int64, s int) float64 {
	if t.width == 1 {
		return f.arithmetic.fromBits(leaf)
	}
	return f.values[int(leaf)+s]
}

// share returns the part of a split's training rows that went to one of its children.
func (t *openTree) share(split, child int32) float64 {
	if t.covers[split] == 0 {
		return 0.5
	}
	return t.covers[child] / t.covers[split]
}
