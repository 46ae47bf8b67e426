package forest

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// maxBlockValues bounds the keys, and the sums, of a block, for a model that is very wide.
const maxBlockValues = 1 << 20

// Compile checks every index of the model, so that evaluation can neither loop nor panic.
func Compile(m *Model) (*Forest, error) {
	f, err := storeTrees(m)
	if err == nil {
		f.finish()
	}
	return f, err
}

// CompileNarrow is Compile for rows that have only the features that the model reads. It returns those, in order.
func CompileNarrow(m *Model) (*Forest, []int, error) {
	f, err := storeTrees(m)
	if err != nil {
		return nil, nil, err
	}
	var features []int
	for _, r := range f.readings {
		features = append(features, int(r.feature))
	}
	linear := slices.DeleteFunc(slices.Clone(f.linear), func(l *Linear) bool { return l == nil })
	for _, l := range linear {
		features = append(features, l.Features...)
	}
	// Weights are for every feature, and a row has at least one.
	for i := range max(1-len(features), len(f.weights)/len(f.base)) {
		features = append(features, i)
	}
	slices.Sort(features)
	features = slices.Clone(slices.Compact(features))
	for i, r := range f.readings {
		place, _ := slices.BinarySearch(features, int(r.feature))
		f.readings[i].feature = int32(place)
	}
	for _, l := range linear {
		for i, feature := range l.Features {
			l.Features[i], _ = slices.BinarySearch(features, feature)
		}
	}
	f.columns = len(features)
	f.finish()
	return f, features, nil
}

// storeTrees returns a forest that is still to be finished.
func storeTrees(m *Model) (*Forest, error) {
	total, largest := 0, 0
	for _, tree := range m.Trees {
		total, largest = total+tree.Size, max(largest, tree.Size)
	}
	switch {
	case m.Columns.Count < 1:
		return nil, errors.New("the model has no features")
	case m.Columns.Count > math.MaxInt32:
		return nil, fmt.Errorf("the model has %d features", m.Columns.Count)
	case m.Outputs < 1 || m.Outputs > len(m.Base):
		return nil, fmt.Errorf("the model has %d outputs for %d sums", m.Outputs, len(m.Base))
	case len(m.Weights) > 0 && len(m.Weights) != m.Columns.Count*len(m.Base):
		return nil, fmt.Errorf("the model has %d weights for %d features", len(m.Weights), m.Columns.Count)
	case total > math.MaxInt32:
		return nil, fmt.Errorf("the model has %d nodes", total)
	}
	c := compiler{total: total, keys: map[uint64]int32{}, source: make([]Node, largest), Forest: &Forest{
		arithmetic: m.Arithmetic, columns: m.Columns.Count, outputs: m.Outputs,
		base: slices.Clone(m.Base), weights: m.Weights, link: m.Link, averages: m.Averages, trees: make([]flatTree, 0, len(m.Trees)),
	}}
	if fitsSmall(m, total, largest) {
		c.small = slices.Grow([]smallNode{}, total)
	} else {
		c.wide = slices.Grow(c.wide, total)
	}
	for i, tree := range m.Trees {
		if err := c.flatten(tree); err != nil {
			return nil, fmt.Errorf("tree %d: %w", i, err)
		}
		c.store()
	}
	return c.Forest, nil
}

// compiler takes one tree at a time, and uses the same room for each.
type compiler struct {
	*Forest
	// total bounds the count of nodes.
	total int
	// keys has the index of each reading's key, by its id.
	keys map[uint64]int32

	source        []Node
	order, levels []int32
	shares        []float64
	tree          openTree
}

// resized returns a list of that length, in the same room if it is enough. Its values are left over.
func resized[T any](list []T, length int) []T { return slices.Grow(list[:0], length)[:length] }

// flatten reads a tree into c.tree.
func (c *compiler) flatten(tree Tree) error {
	source := c.source[:tree.Size]
	clear(source)
	if err := tree.Read(source); err != nil {
		return err
	}
	depth, err := c.breadthFirst(source)
	if err != nil {
		return err
	}
	width := len(source[c.order[len(c.order)-1]].Value)
	if tree.Sum < 0 || tree.Sum > len(c.base)-width {
		return fmt.Errorf("it adds to output %d of %d", tree.Sum+width-1, len(c.base))
	}
	t := &c.tree
	t.flatTree = flatTree{
		first: uint32(len(c.small) + len(c.wide)), count: uint32(len(c.order)),
		sum: uint32(tree.Sum), width: uint32(width), depth: uint32(depth),
	}
	t.nodes, t.covers = resized(t.nodes, len(c.order)), resized(t.covers, len(c.order))
	children := 1
	for i, index := range c.order {
		node := &source[index]
		if t.covers[i] = c.arithmetic.round(node.Cover); len(node.Value) > 0 {
			err = c.placeLeaf(i, node)
		} else {
			err = c.placeSplit(i, node, children)
			children += 2
		}
		if err != nil {
			return fmt.Errorf("node %d: %w", index, err)
		}
	}
	t.hasCovers, t.usualDepth = t.covers[0] > 0, c.usualDepth()
	t.suitsSweep = c.suitsSweep(t)
	return nil
}

// store adds c.tree to the forest.
func (c *compiler) store() {
	t := &c.tree
	if c.small == nil {
		c.wide = append(c.wide, t.nodes...)
	} else {
		for i, n := range t.nodes {
			c.small = append(c.small, narrow(n, t.covers[i]))
		}
	}
	c.storeCovers(t)
	c.trees = append(c.trees, t.flatTree)
}

func (f *Forest) finish() {
	// The copies have no room to grow.
	f.readings, f.sets = slices.Clone(f.readings), slices.Clone(f.sets)
	f.values, f.corrections = slices.Clone(f.values), slices.Clone(f.corrections)
	f.block = max(1, min(blockRows, maxBlockValues/max(f.stride(), len(f.base))))
	for _, t := range f.trees {
		f.walkCost += stepCost * int(t.usualDepth) * f.block
	}
	f.alone, f.plan = groupTrees(f.trees), newPlanSlot(f)
}

// usualDepth returns the depth by which three in four rows are at a leaf. It goes by the training rows, or else
// as if each split halved those.
func (c *compiler) usualDepth() (depth uint32) {
	t := &c.tree
	c.shares = resized(c.shares, len(t.nodes))
	shares := c.shares
	shares[0] = 1
	for first, end := int32(0), int32(1); depth < t.depth; depth++ {
		moving, next := 0.0, end
		for i := first; i < end; i++ {
			if left := i + t.nodes[i].left; left != i {
				shares[left] = shares[i] * t.share(i, left)
				shares[left+1] = shares[i] - shares[left]
				moving, next = moving+shares[i], left+2
			}
		}
		if first, end = end, next; moving <= 0.25 {
			break
		}
	}
	return depth
}

// breadthFirst lists the nodes that the root leads to in c.order. Pruning leaves others behind.
func (c *compiler) breadthFirst(nodes []Node) (depth int32, err error) {
	if len(nodes) == 0 {
		return 0, errors.New("it has no nodes")
	}
	order, levels := append(c.order[:0], 0), resized(c.levels, len(nodes))
	clear(levels) // 0 until a node is reached
	levels[0] = 1
	for i := 0; i < len(order); i++ {
		parent := order[i]
		if len(nodes[parent].Value) > 0 {
			continue
		}
		depth = levels[parent]
		for _, child := range [2]int{nodes[parent].Left, nodes[parent].Right} {
			if child < 0 || child >= len(nodes) || levels[child] != 0 {
				return 0, fmt.Errorf("node %d leads to node %d, which is absent or has another parent", parent, child)
			}
			levels[child] = depth + 1
			order = append(order, int32(child))
		}
	}
	c.order, c.levels = order, levels
	return depth, nil
}

func (c *compiler) placeLeaf(i int, node *Node) error {
	t := &c.tree
	switch {
	case len(node.Value) != int(t.width):
		return fmt.Errorf("it has %d values and another leaf has %d", len(node.Value), t.width)
	case t.width == 1:
		t.nodes[i] = wideNode{limit: c.arithmetic.bits(node.Value[0])}
	case len(c.values) > math.MaxInt32:
		return fmt.Errorf("the leaves before it have %d values", len(c.values))
	default:
		t.nodes[i], c.values = wideNode{limit: int64(len(c.values))}, append(c.values, node.Value...)
	}
	if node.Linear == nil {
		return nil
	}
	for _, feature := range node.Linear.Features {
		if err := c.checkFeature(feature); err != nil {
			return err
		}
	}
	if c.linear == nil {
		c.linear = make([]*Linear, c.total)
	}
	c.linear[int(t.first)+i], t.linear = node.Linear, true
	return nil
}

func (c *compiler) placeSplit(i int, node *Node, left int) error {
	if err := c.checkFeature(node.Feature); err != nil {
		return err
	}
	if node.Categories == nil && math.IsNaN(node.Threshold) {
		return errors.New("its threshold is NaN")
	}
	r := reading{int32(node.Feature), node.MissingLeft, node.ZeroIsMissing, node.Categories != nil}
	key, known := c.keys[r.id()]
	if !known {
		key = int32(c.stride())
		c.keys[r.id()], c.readings = key, append(c.readings, r)
	}
	n := &c.tree.nodes[i]
	*n = wideNode{limit: c.arithmetic.limit(node.Threshold), key: key, left: int32(left - i)}
	if node.Categories != nil {
		n.limit, n.key = int64(len(c.sets)), ^key
		c.sets = append(c.sets, node.Categories)
	}
	return nil
}

func (c *compiler) checkFeature(feature int) error {
	if feature < 0 || feature >= c.columns {
		return fmt.Errorf("it reads feature %d of %d", feature, c.columns)
	}
	return nil
}
