package forest

import "slices"

// grove is trees that one row walks together. Such a request finds the caches cold, so all that it
// needs to know of them is worked out beforehand, and packed.
type grove struct {
	depths
	roots []lane
	// sums has the one that each tree adds to.
	sums []uint32
}

// groves returns nil unless each leaf is one plain number.
func groves(trees []flatTree) (all []grove) {
	for part := range slices.Chunk(trees, maxLanes) {
		g := grove{depths: depthsOf(part)}
		for _, t := range part {
			if t.width != 1 || t.linear != nil {
				return nil
			}
			g.roots, g.sums = append(g.roots, lane{node: t.first}), append(g.sums, uint32(t.sum))
		}
		all = append(all, g)
	}
	return all
}

func (e *summer[T]) addAlone() {
	e.readKeys(1)
	sums, values := e.sums, e.values
	for i := range e.alone {
		g := &e.alone[i]
		lanes := e.lanes[:copy(e.lanes[:], g.roots)]
		e.descend(e.Forest, len(lanes), e.keys, g.depths)
		// With one value for each node, the two have the same index.
		for i, sum := range g.sums[:len(lanes)] {
			sums[sum] += values[lanes[i].node]
		}
	}
}
