package forest

// walk finds the leaf of each row. A row has stride keys.
func (t *flatTree) walk(keys []int64, stride int, leaves []uint32) {
	r := 0
	if t.sets == nil {
		for ; r+4 <= len(leaves); r += 4 {
			t.walkFour(keys[r*stride:], stride, (*[4]uint32)(leaves[r:]))
		}
	}
	for ; r < len(leaves); r++ {
		leaves[r] = t.walkOne(keys[r*stride:])
	}
}

// walkFour moves four rows in step, so that the processor overlaps their loads.
func (t *flatTree) walkFour(keys []int64, stride int, leaves *[4]uint32) {
	nodes := t.nodes
	var a, b, c, d uint32
	for range t.depth {
		before := a + b + c + d
		a = nodes[a].next(keys, 0)
		b = nodes[b].next(keys, stride)
		c = nodes[c].next(keys, 2*stride)
		d = nodes[d].next(keys, 3*stride)
		// Children follow their parents, so an equal sum means that all four are at leaves.
		if a+b+c+d == before {
			break
		}
	}
	*leaves = [4]uint32{a, b, c, d}
}

func (t *flatTree) walkOne(keys []int64) uint32 {
	var i uint32
	for node := &t.nodes[0]; node.left != i; node = &t.nodes[i] {
		if t.sets == nil {
			i = node.next(keys, 0)
		} else {
			i = t.child(i, keys)
		}
	}
	return i
}

// child returns where a split of either kind sends a row.
func (t *flatTree) child(i uint32, keys []int64) uint32 {
	node := &t.nodes[i]
	if t.sets == nil || t.sets[i] == nil {
		return node.next(keys, 0)
	}
	if key := keys[node.key]; key == missingLeft || t.sets[i].has(key) {
		return node.left
	}
	return node.left + 1
}

// next compiles to no branch, since the processor cannot guess the way that a row takes.
func (n *flatNode) next(keys []int64, offset int) uint32 {
	var right uint32
	if keys[offset+int(n.key)] > n.limit {
		right = 1
	}
	return n.left + right
}
