package xgboost

import (
	"math"

	"github.com/salver-dev/salver/predictors/engine/trees/internal/forest"
)

const (
	noChild          = -1
	categoricalSplit = 1
	// codeLimit is where float32 stops holding every integer, and XGBoost stops taking codes.
	codeLimit = 1 << 24
)

// readTrees scales each tree's leaves by its dart weight, if it has one.
func readTrees(ensemble object, weights []float64) []forest.Tree {
	objects, sums := ensemble.objects("trees"), ensemble.integers("tree_info")
	count := ensemble.object("gbtree_model_param").count("num_trees", math.MaxInt32)
	ensemble.checkLength("trees", len(objects), count)
	ensemble.checkLength("tree_info", len(sums), count)
	if len(weights) > count {
		ensemble.checkLength("weight_drop", len(weights), count)
	}
	var trees []forest.Tree
	for i := 0; i < len(objects) && !ensemble.failed(); i++ {
		weight := 1.0
		if i < len(weights) {
			weight = weights[i]
		}
		trees = append(trees, forest.Tree{Nodes: readNodes(objects[i], weight), Sum: sums[i]})
	}
	return trees
}

func readNodes(tree object, weight float64) []forest.Node {
	left, right := tree.integers("left_children"), tree.integers("right_children")
	features, conditions := tree.integers("split_indices"), tree.numbers("split_conditions")
	defaultLeft := tree.numbers("default_left")
	tree.checkLength("right_children", len(right), len(left))
	tree.checkLength("split_indices", len(features), len(left))
	tree.checkLength("split_conditions", len(conditions), len(left))
	tree.checkLength("default_left", len(defaultLeft), len(left))
	leaves := readLeaves(tree, weight)
	if tree.failed() {
		return nil
	}
	nodes := make([]forest.Node, len(left))
	for i := range nodes {
		if left[i] == noChild {
			nodes[i].Value = leaves.of(i, right[i])
			continue
		}
		nodes[i] = forest.Node{
			Feature: features[i], Threshold: single(conditions[i]),
			Left: left[i], Right: right[i], MissingLeft: defaultLeft[i] != 0,
		}
	}
	// Trees with vector leaves record none in older files.
	if tree.has("sum_hessian") && len(tree.numbers("sum_hessian")) == len(nodes) {
		for i, cover := range tree.numbers("sum_hessian") {
			nodes[i].Cover = single(cover)
		}
	}
	if tree.has("split_type") {
		readCategoricalSplits(tree, nodes)
	}
	return nodes
}

// leaves is the list that holds a tree's leaf values, which depends on its kind and its version.
type leaves struct {
	tree   object
	key    string
	values []float64
	width  int
	// unused is how many more values the list can supply. It keeps leaves from sharing a long vector.
	unused int
}

func readLeaves(tree object, weight float64) *leaves {
	l := &leaves{tree: tree, width: max(1, tree.object("tree_param").count("size_leaf_vector", forest.MaxOutputs))}
	switch {
	case l.width == 1:
		l.key = "split_conditions"
	case tree.has("leaf_weights"):
		l.key = "leaf_weights"
	default:
		l.key = "base_weights"
	}
	values := tree.numbers(l.key)
	l.values, l.unused = make([]float64, len(values)), len(values)
	for i, x := range values {
		l.values[i] = single(single(x) * weight)
	}
	return l
}

func (l *leaves) of(node, rightChild int) []float64 {
	index := node
	if l.key == "leaf_weights" {
		index = rightChild
	}
	if l.unused -= l.width; l.unused < 0 || index < 0 || index >= len(l.values)/l.width {
		l.tree.fail(l.key, "has no value for node %d", node)
		return nil
	}
	return l.values[index*l.width:][:l.width]
}

func readCategoricalSplits(tree object, nodes []forest.Node) {
	types := tree.integers("split_type")
	tree.checkLength("split_type", len(types), len(nodes))
	sets := readSets(tree)
	for i := 0; i < len(nodes) && !tree.failed(); i++ {
		node := &nodes[i]
		switch {
		case node.Value != nil || types[i] == 0:
		case types[i] != categoricalSplit || sets[i] == nil:
			tree.fail("split_type", "is %d for node %d, which is neither numerical nor has categories", types[i], i)
		default:
			// XGBoost lists the categories that go right.
			node.Categories, node.Left, node.Right, node.MissingLeft = sets[i], node.Right, node.Left, !node.MissingLeft
		}
	}
}

// readSets returns the categories of each node that has some.
func readSets(tree object) map[int]*forest.Set {
	if !tree.has("categories_nodes") {
		return nil
	}
	nodes, codes := tree.integers("categories_nodes"), tree.integers("categories")
	starts, sizes := tree.integers("categories_segments"), tree.integers("categories_sizes")
	tree.checkLength("categories_segments", len(starts), len(nodes))
	tree.checkLength("categories_sizes", len(sizes), len(nodes))
	for _, code := range codes {
		if code < 0 || code >= codeLimit {
			tree.fail("categories", "holds %d, which is no category code", code)
		}
	}
	sets, end := map[int]*forest.Set{}, 0
	for i := 0; i < len(nodes) && !tree.failed(); i++ {
		if starts[i] < end || sizes[i] < 0 || starts[i]+sizes[i] > len(codes) {
			tree.fail("categories_segments", "is out of range for node %d", nodes[i])
			break
		}
		end = starts[i] + sizes[i]
		sets[nodes[i]] = forest.NewSet(codes[starts[i]:end])
	}
	return sets
}
