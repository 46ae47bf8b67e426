package forest

import (
	"math"
	"slices"
)

// A float32 feature is ranked for a whole vector of rows at once. A permutation gives each row its own limit to compare with,
// so the limits are laid out for that: in a search tree for AVX-512, and in a table of buckets for AVX2.

const (
	// chunkNodes and buckets are how many limits one permutation chooses from, with AVX-512 and with AVX2.
	chunkNodes = 32
	buckets    = 8
	// Above these sizes rank is faster, as rank512 and rankSingles pass over all the limits.
	maxSearchTree  = 4096
	maxBucketTable = 512
)

// useSingleLimits returns how many lines beyond one for each input have thereby become cheap to fill.
func (s *sweep) useSingleLimits(a *Arithmetic) (lines int) {
	layOut, most := bucketTable, maxBucketTable
	if s.avx512 {
		layOut, most = searchTree, maxSearchTree
	}
	for i := range s.inputs {
		if in := &s.inputs[i]; (a.Single || a.SingleInput && a.Missing == nil) && a.ZeroBand == 0 && !in.categorical && !in.zeroIsMissing && len(in.limits) <= most {
			in.singleLimits, in.limits = layOut(in.limits), nil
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

// bucketTable takes limits as rank does, and cuts them into eight buckets of one size, which is at least 2. Each row of the
// table has one limit of every bucket. The first row has their last limits, and the other rows have the rest in order.
func bucketTable(limits []int64) []int32 {
	count, _ := slices.BinarySearch(limits, math.MaxInt32)
	size := max(2, count/buckets+1)
	table := slices.Repeat([]int32{math.MaxInt32}, size*buckets)
	for i, limit := range limits[:count] {
		table[(i+1)%size*buckets+i/size] = int32(limit)
	}
	return table
}

// loadSingles fills the lines of an input that has singleLimits.
func (w *sweeper) loadSingles(s *sweep, in *input, a *Arithmetic, rows []float64, columns int) {
	keys, n := w.singleKeys[:], 0
	for at := int(in.feature); uint(at) < uint(len(rows)) && n < len(keys); n, at = n+1, at+columns {
		keys[n] = int32(math.Float32bits(float32(rows[at])))
	}
	missing := float32(math.NaN())
	if a.Missing != nil {
		missing = float32(*a.Missing)
	}
	rankAll, fill := rankSingles, fillPart
	if s.avx512 {
		rankAll, fill = rank512, fillPart512
	}
	rankAll(w.singleRanks[:], keys[:n], in.singleLimits, math.Float32bits(missing))
	for _, p := range in.parts {
		toZero := int32(math.MinInt32)
		if p.missingLeft {
			toZero = math.MaxInt32
		}
		fill(w.line(p.line), w.singleRanks[:], keys[:n], int32(p.from), toZero)
	}
}
