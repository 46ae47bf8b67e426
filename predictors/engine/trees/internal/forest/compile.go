package forest

import (
	"errors"
	"fmt"
	"math"
	"sync"
)

// Forest is a Model laid out for evaluation. It is safe for concurrent use.
type Forest struct {
	arithmetic       Arithmetic
	columns, outputs int
	base, weights    []float64
	link             func([]float64)
	readings         []reading
	trees            []flatTree
	// nodes has those of every tree, and sets those of every split on categories.
	nodes []flatNode
	sets  []*Set
	// sweep is nil if every tree is walked.
	sweep *sweep
	// block is the most rows that are added up together, and blockCost is about what that takes, in cycles.
	block, blockCost int
	evaluators       sync.Pool
}

// flatTree has its nodes in breadth-first order, so that siblings are neighbours.
type flatTree struct {
	// nodes lie in Forest.nodes, from first.
	nodes []flatNode
	first uint32
	// values holds width numbers for each node.
	values     []float64
	firstValue int
	sum, width int
	// usualDepth is how far down most rows go.
	depth, usualDepth int
	// swept is nil if the tree is always walked.
	swept *sweptTree
	// covers is indexed by node.
	covers []float64
	// linear is indexed by node, and nil in a tree that has none.
	linear []*Linear
}

// flatNode leads left nodes further if the row's key is at most limit, and else to the node after that. A
// leaf leads to itself, so that rows that arrive at different depths can be walked in step.
type flatNode struct {
	limit     int64
	key, left uint32
}

// onSet marks the key of a split on categories, whose limit is an index into Forest.sets.
const onSet = 1 << 31

// maxBlockValues bounds the keys, and the sums, of a block, for a model that is very wide.
const maxBlockValues = 1 << 20

// Compile checks every index of the model, so that evaluation can neither loop nor panic.
func Compile(m *Model) (*Forest, error) {
	switch {
	case m.Columns.Count < 1:
		return nil, errors.New("the model has no features")
	case m.Outputs < 1 || m.Outputs > len(m.Base):
		return nil, fmt.Errorf("the model has %d outputs for %d sums", m.Outputs, len(m.Base))
	case len(m.Weights) > 0 && len(m.Weights) != m.Columns.Count*len(m.Base):
		return nil, fmt.Errorf("the model has %d weights for %d features", len(m.Weights), m.Columns.Count)
	}
	c := compiler{keys: map[reading]uint32{}, Forest: &Forest{
		arithmetic: m.Arithmetic, columns: m.Columns.Count, outputs: m.Outputs,
		base: m.Base, weights: m.Weights, link: m.Link,
	}}
	total := 0
	for _, tree := range m.Trees {
		total += len(tree.Nodes)
	}
	if total > math.MaxInt32 {
		return nil, fmt.Errorf("the model has %d nodes", total)
	}
	c.nodes = make([]flatNode, 0, total)
	for i, tree := range m.Trees {
		flat, err := c.flatten(tree)
		if err != nil {
			return nil, fmt.Errorf("tree %d: %w", i, err)
		}
		c.trees = append(c.trees, flat)
	}
	c.block = max(1, min(blockRows, maxBlockValues/max(len(c.readings), len(c.base))))
	if vectors {
		c.sweep = planSweep(c.Forest)
	}
	for _, t := range c.trees {
		if t.swept != nil {
			c.blockCost += t.swept.cost() + c.block
		} else {
			c.blockCost += stepCost * t.usualDepth * c.block
		}
	}
	if c.arithmetic.Single {
		c.evaluators.New = summers[float32](c.Forest)
	} else {
		c.evaluators.New = summers[float64](c.Forest)
	}
	return c.Forest, nil
}

type compiler struct {
	*Forest
	keys map[reading]uint32
}

func (c *compiler) flatten(tree Tree) (flatTree, error) {
	order, depth, err := breadthFirst(tree.Nodes)
	if err != nil {
		return flatTree{}, err
	}
	width := len(tree.Nodes[order[len(order)-1]].Value)
	if tree.Sum < 0 || tree.Sum+width > len(c.base) {
		return flatTree{}, fmt.Errorf("it adds to output %d of %d", tree.Sum+width-1, len(c.base))
	}
	first := len(c.nodes)
	c.nodes = c.nodes[:first+len(order)]
	flat := flatTree{
		nodes: c.nodes[first:], first: uint32(first), values: make([]float64, len(order)*width),
		sum: tree.Sum, width: width, depth: depth, covers: make([]float64, len(order)),
	}
	children := uint32(1)
	for i, index := range order {
		flat.covers[i] = tree.Nodes[index].Cover
		if node := &tree.Nodes[index]; len(node.Value) > 0 {
			err = c.placeLeaf(&flat, i, node)
		} else {
			err = c.placeSplit(&flat, i, node, children)
			children += 2
		}
		if err != nil {
			return flatTree{}, fmt.Errorf("node %d: %w", index, err)
		}
	}
	flat.usualDepth = flat.usual()
	return flat, nil
}

// usual returns the depth by which three in four rows are at a leaf. It goes by the training rows, or else as if
// each split halved those.
func (t *flatTree) usual() (depth int) {
	shares := make([]float64, len(t.nodes))
	shares[0] = 1
	for first, end := 0, 1; depth < t.depth; depth++ {
		moving, next := 0.0, end
		for i := first; i < end; i++ {
			if left := i + int(t.nodes[i].left); left != i {
				shares[left] = shares[i] * t.share(uint32(i), uint32(left))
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

// breadthFirst lists the nodes that the root leads to. Pruning leaves others behind.
func breadthFirst(nodes []Node) (order []int, depth int, err error) {
	if len(nodes) == 0 {
		return nil, 0, errors.New("it has no nodes")
	}
	level := make([]int, len(nodes)) // 0 until a node is reached
	level[0] = 1
	order = make([]int, 1, len(nodes))
	for i := 0; i < len(order); i++ {
		parent := order[i]
		if len(nodes[parent].Value) > 0 {
			continue
		}
		depth = level[parent]
		for _, child := range [2]int{nodes[parent].Left, nodes[parent].Right} {
			if child < 0 || child >= len(nodes) || level[child] != 0 {
				return nil, 0, fmt.Errorf("node %d leads to node %d, which is absent or has another parent", parent, child)
			}
			level[child] = depth + 1
			order = append(order, child)
		}
	}
	return order, depth, nil
}

func (c *compiler) placeLeaf(flat *flatTree, i int, node *Node) error {
	if len(node.Value) != flat.width {
		return fmt.Errorf("it has %d values and another leaf has %d", len(node.Value), flat.width)
	}
	flat.nodes[i] = flatNode{limit: math.MaxInt64}
	copy(flat.values[i*flat.width:], node.Value)
	if node.Linear == nil {
		return nil
	}
	for _, feature := range node.Linear.Features {
		if err := c.checkFeature(feature); err != nil {
			return err
		}
	}
	if flat.linear == nil {
		flat.linear = make([]*Linear, len(flat.nodes))
	}
	flat.linear[i] = node.Linear
	return nil
}

func (c *compiler) placeSplit(flat *flatTree, i int, node *Node, left uint32) error {
	if err := c.checkFeature(node.Feature); err != nil {
		return err
	}
	if node.Categories == nil && math.IsNaN(node.Threshold) {
		return errors.New("its threshold is NaN")
	}
	r := reading{node.Feature, node.MissingLeft, node.ZeroIsMissing, node.Categories != nil}
	key, known := c.keys[r]
	if !known {
		key = uint32(len(c.readings))
		c.keys[r] = key
		c.readings = append(c.readings, r)
	}
	flat.nodes[i] = flatNode{limit: c.arithmetic.limit(node.Threshold), key: key, left: left - uint32(i)}
	if node.Categories != nil {
		flat.nodes[i].limit, flat.nodes[i].key = int64(len(c.sets)), key|onSet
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
