package forest

// The walk follows each row down each tree. A step depends on the load before it, so many lanes move
// together, and the processor overlaps them. A lane is one row in one tree.

// maxLanes keeps the lanes in the nearest cache.
const maxLanes = 512

type lane struct {
	// node is an index into Forest.nodes, and keys is where the row's keys start.
	node, keys uint32
}

// depths are those of trees that are walked together.
type depths struct{ usual, greatest int }

func depthsOf(trees []flatTree) (d depths) {
	for i := range trees {
		d.usual, d.greatest = d.usual+trees[i].usualDepth, max(d.greatest, trees[i].depth)
	}
	d.usual = (d.usual + len(trees) - 1) / len(trees)
	return d
}

// walker moves lanes to their leaves.
type walker struct {
	lanes [maxLanes]lane
	// moving lists the lanes that may not have arrived.
	moving [maxLanes]uint16
}

// descend takes the first lanes down. All take the steps that most need, since a leaf leads to itself and
// that is the cheapest loop. The rest then go on alone, if any tree is deeper than that.
func (w *walker) descend(f *Forest, count int, keys []int64, d depths) {
	lanes, nodes := w.lanes[:count], f.nodes
	if len(f.sets) == 0 {
		for range d.usual {
			stepAll(lanes, nodes, keys)
		}
		if d.usual >= d.greatest {
			return
		}
	}
	for i := range lanes {
		w.moving[i] = uint16(i)
	}
	for count > 0 {
		count = w.stepMoving(count, f, keys)
	}
}

func stepAllPortable(lanes []lane, nodes []flatNode, keys []int64) {
	for i := range lanes {
		l := &lanes[i]
		node := &nodes[l.node]
		l.node += node.step(keys[l.keys+node.key])
	}
}

// stepMoving returns how many lanes are still moving.
func (w *walker) stepMoving(count int, f *Forest, keys []int64) (still int) {
	nodes := f.nodes
	for _, i := range w.moving[:count] {
		l := &w.lanes[i%maxLanes]
		node := &nodes[l.node]
		var step uint32
		if node.key&onSet == 0 {
			step = node.step(keys[l.keys+node.key])
		} else {
			step = f.stepOnSet(node, keys[l.keys+node.key-onSet])
		}
		l.node += step
		w.moving[uint(still)%maxLanes] = i
		still += int(min(step, 1))
	}
	return still
}

// step compiles to no branch, since the processor cannot guess the way that a row takes.
func (n *flatNode) step(key int64) uint32 {
	var right uint32
	if key > n.limit {
		right = 1
	}
	return n.left + right
}

func (f *Forest) stepOnSet(n *flatNode, key int64) uint32 {
	if key == missingLeft || f.sets[n.limit].has(key) {
		return n.left
	}
	return n.left + 1
}
