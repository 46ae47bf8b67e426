package forest

import "math"

// With AVX-512, a float32 feature is ranked for 16 rows at once. Its limits then lie in a binary search tree, level by level,
// since a permutation looks 16 nodes up in one instruction.

const (
	// chunkNodes is how many nodes one permutation chooses from.
	chunkNodes = 32
	// maxSearchTree is the size from which rank is faster, as rank512 passes over every chunk.
	maxSearchTree = 4096
)

// useSearchTrees returns how many lines beyond one for each input have thereby become cheap to fill.
func (s *sweep) useSearchTrees(a *Arithmetic) (lines int) {
	for i := range s.inputs {
		if in := &s.inputs[i]; (a.Single || a.SingleInput && a.Missing == nil) && a.ZeroBand == 0 && !in.categorical && !in.zeroIsMissing && len(in.limits) <= maxSearchTree {
			in.tree, in.limits = searchTree(in.limits), nil
			lines += len(in.parts) - 1
		}
	}
	return lines
}

// searchTree takes limits as rank does. The root is node 1, and the children of node n are 2n and 2n+1.
func searchTree(limits []int64) []int32 {
	tree := make([]int32, len(limits), max(len(limits), chunkNodes))
	for first, step := 1, len(limits); step > 1; first, step = 2*first, step/2 {
		for i := range first {
			tree[first+i] = int32(min(limits[i*step+step/2-1], math.MaxInt32))
		}
	}
	return tree
}

// loadSearched fills the lines of an input that has a search tree.
func (w *sweeper) loadSearched(in *input, a *Arithmetic, rows []float64, columns int) {
	keys := w.singleKeys[:]
	for i, at := 0, int(in.feature); uint(at) < uint(len(rows)) && i < len(keys); i, at = i+1, at+columns {
		keys[i] = int32(math.Float32bits(float32(rows[at])))
	}
	missing := float32(math.NaN())
	if a.Missing != nil {
		missing = float32(*a.Missing)
	}
	rank512(w.singleRanks[:], keys, in.tree, math.Float32bits(missing))
	for _, p := range in.parts {
		toZero := int32(math.MinInt32)
		if p.missingLeft {
			toZero = math.MaxInt32
		}
		fillPart512(w.line(p.line), w.singleRanks[:], keys, int32(p.from), toZero)
	}
}
