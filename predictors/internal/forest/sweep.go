package forest

import (
	"bytes"
	"math"
)

// The sweep settles a whole tree for a whole block, with no walk. Each feature becomes a byte for each
// row: its rank among the model's thresholds. From the leaves up, each split then compares that byte and
// picks one of its children's leaf numbers, for 32 or 64 rows in two instructions.
//
// All of it happens in one arena of lines, each with a byte for each row of the block.

// maxLeaves is how many a byte tells apart.
const maxLeaves = 256

// These are the first lines of the arena's parts.
const (
	// numberLines hold their own number in every byte. They stand for the leaves.
	numberLines = 0
	// resultLines hold, for each twig and blend of one tree, the leaf that each row reaches from it.
	resultLines = numberLines + maxLeaves
	// testLines hold the outcome of each of one tree's splits on categories.
	testLines = resultLines + maxLeaves
	// inputLines hold the ranks and the codes.
	inputLines = testLines + maxLeaves
)

// These bytes are no category's code.
const (
	otherCode   = 254
	missingCode = 255
)

// bias makes the order of unsigned bytes that of signed ones, which is the only one that AVX2 compares.
const bias = 0x80

// blend is a split as the kernel reads it. Its offsets are in bytes, into the arena.
type blend struct {
	input       uint32
	left, right uint16
	// bound is four times the biased byte that a row goes left below.
	bound uint32
}

// twig is a split whose grandchildren are leaves. It is settled in registers, as loads and stores are what
// the sweep is short of. A child that is a leaf stands twice among the four.
type twig struct {
	// These are those of the split, its left child and its right child, as in a blend.
	inputs, bounds [3]uint32
	// leaves are four times the number of each.
	leaves [4]uint32
}

// setTest turns a line of codes into a line that is -1 where a code is in the set, and 0 elsewhere.
type setTest struct {
	bits          [maxLeaves / 64]uint64
	input, output uint32
}

// sweptTree is a tree as the sweep reads it. The root's twig or blend is the last.
type sweptTree struct {
	tests  []setTest
	twigs  []twig
	blends []blend
	// leaves is their count, and firstValue is where theirs start among the sweep's values.
	leaves, firstValue int
}

func (t *sweptTree) cost() int {
	return blendCost * (len(t.blends) + len(t.twigs)*3/2 + 2*len(t.tests))
}

// sweeper is one goroutine's arena.
type sweeper struct {
	arena []byte
	keys  [blockRows]int64
	ranks [blockRows]uint32
	// These are for inputs that have singleLimits.
	singleKeys, singleRanks [blockRows]int32
}

func (w *sweeper) makeRoom(lines int) {
	if len(w.arena) >= lines*blockRows {
		return
	}
	w.arena = make([]byte, lines*blockRows)
	for leaf := range maxLeaves {
		copy(w.line(numberLines+leaf), bytes.Repeat([]byte{byte(leaf)}, blockRows))
	}
}

func (w *sweeper) line(number int) []byte { return w.arena[number*blockRows:][:blockRows] }

// leaves returns the number of each row's leaf. Past the block's rows they are those of an earlier block.
func (w *sweeper) leaves(s *sweep, t *sweptTree) []byte {
	if len(t.tests) > 0 {
		testSets(w.arena, t.tests)
	}
	switch results := w.arena[resultLines*blockRows:]; {
	case len(t.twigs) == 0:
	case s.avx512:
		settleTwigs512(w.arena, results, t.twigs)
	default:
		settleTwigs(w.arena, results, t.twigs)
	}
	switch results := w.arena[(resultLines+len(t.twigs))*blockRows:]; {
	case len(t.blends) == 0:
	case s.avx512:
		blendAll512(w.arena, results, t.blends)
	default:
		blendAll(w.arena, results, t.blends)
	}
	return w.line(resultLines + len(t.twigs) + len(t.blends) - 1)
}

// load fills the input lines.
func (w *sweeper) load(s *sweep, a *Arithmetic, rows []float64, columns int) {
	w.makeRoom(s.lines)
	n := len(rows) / columns
	keys, ranks := w.keys[:n], w.ranks[:n]
	for i := range s.inputs {
		in := &s.inputs[i]
		if in.singleLimits != nil {
			w.loadSingles(s, in, a, rows, columns)
			continue
		}
		a.columnKeys(keys, in.reading, rows, columns)
		if in.categorical {
			codes(w.line(in.codeLine), keys)
			continue
		}
		rank(ranks, keys, in.limits)
		for _, part := range in.parts {
			part.fill(w.line(part.line), ranks, keys)
		}
	}
}

// part is a line with 255 of an input's thresholds, and a side for missing values.
type part struct {
	line int
	// from is the rank that is 0 in this line.
	from        uint32
	missingLeft bool
}

// fill relies on a missing value having come as missingRight, and so with the highest rank.
func (p part) fill(line []byte, ranks []uint32, keys []int64) {
	toZero := int64(math.MinInt64)
	if p.missingLeft {
		toZero = missingRight
	}
	line, keys = line[:len(ranks)], keys[:len(ranks)]
	for r, rank := range ranks {
		rank = min(max(rank, p.from)-p.from, maxLeaves-1)
		if keys[r] == toZero {
			rank = 0
		}
		line[r] = byte(rank) ^ bias
	}
}

func codes(line []byte, keys []int64) {
	for r, key := range keys {
		if line[r] = byte(min(uint64(key), otherCode)); key == missingRight {
			line[r] = missingCode
		}
	}
}
