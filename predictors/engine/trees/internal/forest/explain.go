package forest

import (
	"context"
	"errors"
	"math"
	"slices"
)

// maxExplainedDepth bounds the recursion, whose memory grows with the square of the depth.
const maxExplainedDepth = 1024

// Explainable returns why Explain must not be called, or nil.
func (f *Forest) Explainable() error {
	for i := range f.trees {
		switch t := &f.trees[i]; {
		case t.linear != nil:
			return errors.New("TreeSHAP is not defined for trees with linear leaves")
		case t.depth > 0 && !(t.covers[0] > 0):
			return errors.New("its file does not record how many training rows reached each node")
		case t.depth > maxExplainedDepth:
			return errors.New("a tree is more than 1024 levels deep")
		}
	}
	return nil
}

// Explain returns, for each row and sum, each feature's Shapley value and then the base value. It is the
// path-dependent TreeSHAP of Lundberg, Erion and Lee (2018), in which a feature that is left out sends the
// row down both sides of its splits, in the proportions of the training data.
func (f *Forest) Explain(ctx context.Context, rows []float64) ([]float64, error) {
	stride := f.columns + 1
	blank := make([]float64, len(f.base)*stride)
	for s, base := range f.base {
		blank[s*stride+f.columns] = base
	}
	for i := range f.trees {
		f.trees[i].addMean(0, 1, blank[f.columns:], stride)
	}

	results := slices.Repeat(blank, len(rows)/f.columns)
	e := explainer{Forest: f, keys: make([]int64, len(f.readings))}
	for r := range len(rows) / f.columns {
		row := rows[r*f.columns:][:f.columns]
		e.out = results[r*len(blank):][:len(blank)]
		f.arithmetic.keys(e.keys, f.readings, row)
		for i, weight := range f.weights {
			if x := f.arithmetic.input(row[i/len(f.base)]); !math.IsNaN(x) {
				e.out[i%len(f.base)*stride+i/len(f.base)] = x * weight
			}
		}
		for i := range f.trees {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			e.tree = &f.trees[i]
			if room := (e.tree.depth + 2) * (e.tree.depth + 3) / 2; len(e.room) < room {
				e.room = make([]step, room)
			}
			e.visit(0, nil, e.room, step{feature: -1, without: 1, with: 1})
		}
	}
	return results, nil
}

// share returns the part of a split's training rows that went to one of its children.
func (t *flatTree) share(split, child uint32) float64 {
	if t.covers[split] == 0 {
		return 0.5
	}
	return t.covers[child] / t.covers[split]
}

// addMean adds the tree's answer when no feature is known.
func (t *flatTree) addMean(i uint32, weight float64, bases []float64, stride int) {
	if left := i + t.nodes[i].left; left != i {
		t.addMean(left, weight*t.share(i, left), bases, stride)
		t.addMean(left+1, weight*t.share(i, left+1), bases, stride)
		return
	}
	for s, value := range t.values[int(i)*t.width:][:t.width] {
		bases[(t.sum+s)*stride] += weight * value
	}
}

// explainer works out one row's contributions, a tree at a time.
type explainer struct {
	*Forest
	tree *flatTree
	keys []int64
	out  []float64
	// room holds the path of each level of the recursion.
	room []step
}

// step is one distinct feature on the way from the root.
type step struct {
	feature int
	// These are the parts of a row that come this way when the feature is left out, and when it is known.
	without, with float64
	// weight belongs to the position k, not to the feature: it sums over all ways to know k of the features.
	weight float64
}

// visit goes on to a node. It never changes the parent's path, and keeps its own at the start of room.
func (e *explainer) visit(i uint32, parent, room []step, next step) {
	if next.without == 0 && next.with == 0 {
		return
	}
	path := extend(room[:copy(room, parent)], next)
	t := e.tree
	node := &t.nodes[i]
	if node.left == 0 {
		for _, s := range path[1:] {
			gain := weightWithout(path, s, false) * (s.with - s.without)
			for k, value := range t.values[int(i)*t.width:][:t.width] {
				e.out[(t.sum+k)*(e.columns+1)+s.feature] += gain * value
			}
		}
		return
	}

	before := step{feature: e.readings[node.key&^onSet].feature, without: 1, with: 1}
	if at := slices.IndexFunc(path, func(s step) bool { return s.feature == before.feature }); at >= 0 {
		before = path[at]
		weightWithout(path, before, true)
		for k := at; k < len(path)-1; k++ {
			path[k].feature, path[k].without, path[k].with = path[k+1].feature, path[k+1].without, path[k+1].with
		}
		path = path[:len(path)-1]
	}
	taken := i + node.step(e.keys[node.key&^onSet])
	if node.key&onSet != 0 {
		taken = i + e.stepOnSet(node, e.keys[node.key&^onSet])
	}
	other := 2*(i+node.left) + 1 - taken
	e.visit(taken, path, room[len(path):], step{feature: before.feature, without: before.without * t.share(i, taken), with: before.with})
	e.visit(other, path, room[len(path):], step{feature: before.feature, without: before.without * t.share(i, other)})
}

func extend(path []step, next step) []step {
	n := len(path)
	if path = append(path, next); n == 0 {
		path[0].weight = 1
	}
	scale := 1 / float64(n+1)
	for k := n - 1; k >= 0; k-- {
		path[k+1].weight += next.with * path[k].weight * float64(k+1) * scale
		path[k].weight *= next.without * float64(n-k) * scale
	}
	return path
}

// weightWithout returns the sum of the weights that the path would have if it had never been extended by
// one of its steps. With store, it also gives the path those weights.
func weightWithout(path []step, s step, store bool) (total float64) {
	n := len(path) - 1
	carried := path[n].weight
	for k := n - 1; k >= 0; k-- {
		var weight float64
		if s.with != 0 {
			weight = carried * float64(n+1) / float64(k+1)
			carried = path[k].weight - weight*s.without*float64(n-k)/float64(n+1)
		} else {
			weight = path[k].weight * float64(n+1) / (s.without * float64(n-k))
		}
		if total += weight; store {
			path[k].weight = weight
		}
	}
	return total
}
