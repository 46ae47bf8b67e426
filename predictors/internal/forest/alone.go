package forest

import "slices"

// treeGroup is a set of trees that a single row walks together. A request of one row finds the CPU caches cold,
// so what it needs of the trees is computed beforehand and packed.
type treeGroup struct {
	depths
	roots []root
}

// root is a tree's first node, and the sum that the tree adds to.
type root struct{ node, sum uint32 }

// groupTrees returns nil unless each leaf is one plain number.
func groupTrees(trees []flatTree) (all []treeGroup) {
	for part := range slices.Chunk(trees, maxLanes) {
		g := treeGroup{depthsOf(part), make([]root, len(part))}
		for i, t := range part {
			if t.width != 1 || t.linear {
				return nil
			}
			g.roots[i] = root{t.first, t.sum}
		}
		all = append(all, g)
	}
	return all
}

// maxPrefetched is how many trees have their tops fetched ahead. Those fill half of the nearest cache.
const maxPrefetched = 128

func (e *summer[T]) addAlone() {
	if roots := e.alone[0].roots; vectors && e.small != nil {
		prefetchRoots(roots[:min(len(roots), maxPrefetched)], e.small) // they arrive while the keys are made
	}
	e.readKeys(1)
	for _, g := range e.alone {
		lanes := e.lanes[:len(g.roots)]
		for i, root := range g.roots {
			lanes[i] = lane{node: root.node}
		}
		if e.descend(e.Forest, len(lanes), e.keys, g.depths); e.small != nil {
			addByRoot(e.sums, e.small, lanes, g.roots)
		} else {
			addByRoot(e.sums, e.wide, lanes, g.roots)
		}
	}
}

func addByRoot[T float32 | float64, L int32 | int64, I int16 | int32](sums []T, nodes []node[L, I], lanes []lane, roots []root) {
	if len(sums) > 1 {
		for i, root := range roots[:len(lanes)] {
			sums[root.sum] += fromBits[T](int64(nodes[lanes[i].node].limit))
		}
		return
	}
	// A single sum stays in a register.
	sum := sums[0]
	for _, l := range lanes {
		sum += fromBits[T](int64(nodes[l.node].limit))
	}
	sums[0] = sum
}
