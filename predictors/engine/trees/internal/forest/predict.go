package forest

import (
	"context"
	"math"
)

// blockRows is how many rows pass through one tree before the next, which keeps both in cache.
const blockRows = 64

// Predict takes whole rows, one after the other, and returns their outputs in the same way.
func (f *Forest) Predict(ctx context.Context, rows []float64) ([]float64, error) {
	return f.Apply(ctx, rows, f.link, f.outputs)
}

// Apply is Predict with another link and count of outputs.
func (f *Forest) Apply(ctx context.Context, rows []float64, link func(sums []float64), outputs int) ([]float64, error) {
	count, width := len(rows)/f.columns, len(f.base)
	results := make([]float64, 0, count*outputs)
	keys := make([]int64, min(count, blockRows)*len(f.readings))
	sums := make([]float64, min(count, blockRows)*width)
	for first := 0; first < count; first += blockRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n := min(blockRows, count-first)
		f.sumBlock(rows[first*f.columns:][:n*f.columns], keys, sums)
		for r := range n {
			row := sums[r*width:][:width]
			if link != nil {
				link(row)
			}
			results = append(results, row[:outputs]...)
		}
	}
	return results, nil
}

func (f *Forest) sumBlock(rows []float64, keys []int64, sums []float64) {
	n, width, stride := len(rows)/f.columns, len(f.base), len(f.readings)
	for r := range n {
		row := rows[r*f.columns:][:f.columns]
		for k, reading := range f.readings {
			keys[r*stride+k] = f.arithmetic.key(reading, row)
		}
		copy(sums[r*width:], f.base)
		if len(f.weights) > 0 {
			f.addWeighted(row, sums[r*width:][:width])
		}
	}
	var leaves [blockRows]uint32
	// Trees are added in the file's order, because the rounding of a sum depends on it.
	for i := range f.trees {
		tree := &f.trees[i]
		tree.walk(keys, stride, leaves[:n])
		f.addLeaves(tree, leaves[:n], rows, sums)
	}
}

func (f *Forest) addWeighted(row, sums []float64) {
	a := &f.arithmetic
	for feature, x := range row {
		if x = a.input(x); math.IsNaN(x) {
			continue
		}
		for s, weight := range f.weights[feature*len(sums):][:len(sums)] {
			sums[s] = a.round(sums[s] + a.round(x*weight))
		}
	}
}

func (f *Forest) addLeaves(t *flatTree, leaves []uint32, rows, sums []float64) {
	a, width := f.arithmetic, len(f.base)
	if t.width == 1 && t.linear == nil {
		for r, leaf := range leaves {
			sum := &sums[r*width+t.sum]
			*sum = a.round(*sum + t.values[leaf])
		}
		return
	}
	for r, leaf := range leaves {
		for s, value := range t.values[int(leaf)*t.width:][:t.width] {
			if t.linear != nil && t.linear[leaf] != nil {
				value = t.linear[leaf].at(&a, rows[r*f.columns:], value)
			}
			sum := &sums[r*width+t.sum+s]
			*sum = a.round(*sum + value)
		}
	}
}

func (l *Linear) at(a *Arithmetic, row []float64, ifMissing float64) float64 {
	value := l.Intercept
	for i, feature := range l.Features {
		x := a.input(row[feature])
		if math.IsNaN(x) {
			return ifMissing
		}
		value += float64(l.Coefficients[i] * x) // the conversion forbids a fused multiply-add
	}
	return value
}
