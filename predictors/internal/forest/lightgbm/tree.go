package lightgbm

import (
	"math"
	"strconv"

	"github.com/salver-dev/salver/predictors/internal/forest"
)

// The parts of a split's decision_type.
const (
	categoricalBit = 1
	defaultLeftBit = 2
	missingShift   = 2

	missingNone = 0
	missingZero = 1
	missingNaN  = 2
)

// readTree reads the leaves' values, which confirm the tree's size, and leaves the rest for later.
func readTree(r *reader, sum int) (forest.Tree, error) {
	values := r.numbers("leaf_value", r.count("num_leaves", 1, math.MaxInt32))
	read := func(nodes []forest.Node) error { return readNodes(r, nodes, values) }
	return forest.Tree{Size: 2*len(values) - 1, Read: read, Sum: sum}, r.err
}

// readNodes gives a tree's splits, followed by its leaves.
func readNodes(r *reader, nodes []forest.Node, values []float64) error {
	splits, leaves := nodes[:len(values)-1], nodes[len(values)-1:]
	for i := range leaves {
		leaves[i].Value = values[i : i+1]
	}
	if len(splits) > 0 {
		readSplits(r, splits)
		readCovers(r, "internal_count", splits)
		readCovers(r, "leaf_count", leaves)
	}
	if r.optionalCount("is_linear") != 0 {
		readLinearLeaves(r, leaves)
	}
	return r.err
}

func readCovers(r *reader, key string, nodes []forest.Node) {
	if _, ok := r.section[key]; ok {
		for i, cover := range r.numbers(key, len(nodes)) {
			nodes[i].Cover = cover
		}
	}
}

func readSplits(r *reader, splits []forest.Node) {
	n := len(splits)
	features, thresholds := r.integers("split_feature", n), r.numbers("threshold", n)
	left, right := r.integers("left_child", n), r.integers("right_child", n)
	decisions, sets := r.integers("decision_type", n), readSets(r)
	// A negative child is the complement of a leaf's number.
	index := func(child int) int {
		if child < 0 {
			return n + ^child
		}
		if child >= n {
			r.fail("there is no split %d", child)
		}
		return child
	}
	for i := 0; i < n && r.err == nil; i++ {
		node := forest.Node{Feature: features[i], Left: index(left[i]), Right: index(right[i]), Threshold: thresholds[i]}
		switch missing := decisions[i] >> missingShift; {
		case decisions[i]&categoricalBit != 0:
			// The threshold numbers the set, and a missing value always goes right.
			if set := thresholds[i]; set >= 0 && set < float64(len(sets)) {
				node.Categories = sets[int(set)]
			} else {
				r.fail("there is no set of categories %v", set)
			}
		case missing == missingNone:
			// The feature had no gaps in training, so NaN is read as zero.
			node.MissingLeft = node.Threshold >= 0
		case missing == missingZero || missing == missingNaN:
			node.MissingLeft, node.ZeroIsMissing = decisions[i]&defaultLeftBit != 0, missing == missingZero
		default:
			r.fail("decision_type holds %d", decisions[i])
		}
		splits[i] = node
	}
}

// readSets reads the bit sets of a tree's categorical splits.
func readSets(r *reader) []*forest.Set {
	count := r.optionalCount("num_cat")
	if count == 0 {
		return nil
	}
	bounds := r.integers("cat_boundaries", count+1)
	if r.err != nil {
		return nil
	}
	words := parseList(r, "cat_threshold", bounds[count], func(word string) (uint64, error) {
		return strconv.ParseUint(word, 10, 32)
	})
	sets := make([]*forest.Set, count)
	for i := range sets {
		if bounds[i] < 0 || bounds[i] > bounds[i+1] || bounds[i+1] > len(words) {
			r.fail("cat_boundaries is out of range for set %d", i)
			return nil
		}
		var codes []int
		for w, word := range words[bounds[i]:bounds[i+1]] {
			for bit := 0; word != 0; bit, word = bit+1, word>>1 {
				if word&1 != 0 {
					codes = append(codes, 32*w+bit)
				}
			}
		}
		sets[i] = forest.NewSet(codes)
	}
	return sets
}

func readLinearLeaves(r *reader, leaves []forest.Node) {
	intercepts, counts := r.numbers("leaf_const", len(leaves)), r.integers("num_features", len(leaves))
	total := 0
	for _, count := range counts {
		if count < 0 {
			r.fail("num_features holds %d", count)
		}
		total += count
	}
	features, coefficients := r.integers("leaf_features", total), r.numbers("leaf_coeff", total)
	if r.err != nil {
		return
	}
	for i, count := range counts {
		leaves[i].Linear = &forest.Linear{Intercept: intercepts[i], Features: features[:count:count], Coefficients: coefficients[:count:count]}
		features, coefficients = features[count:], coefficients[count:]
	}
}
