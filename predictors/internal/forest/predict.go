package forest

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// blockRows is how many rows pass through one tree before the next, which keeps both in cache. It is four
// vectors of a byte for each row.
const blockRows = 128

// parallelCost is the work, in about cycles, that is worth waking another core for.
const parallelCost = 400_000

// Predict takes whole rows, one after the other, and returns their outputs in the same way.
func (f *Forest) Predict(ctx context.Context, rows []float64) ([]float64, error) {
	return f.Apply(ctx, rows, f.link, f.outputs)
}

// Apply is Predict with another link and count of outputs. Large batches are shared between the cores.
func (f *Forest) Apply(ctx context.Context, rows []float64, link func(sums []float64), outputs int) ([]float64, error) {
	count := len(rows) / f.columns
	j := &job{Forest: f, rows: rows, link: link, outputs: outputs, results: make([]float64, count*outputs)}
	j.sweep = f.sweepFor(count)
	if blocks, cost := count/f.block, f.walkCost; blocks > 1 {
		if j.sweep != nil {
			cost = j.sweep.blockCost
		}
		for range min(runtime.GOMAXPROCS(0), blocks, blocks*cost/parallelCost) - 1 {
			j.helpers.Go(func() { j.work(ctx) })
		}
	}
	j.work(ctx)
	j.helpers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return j.results, nil
}

// job is one call of Apply.
type job struct {
	*Forest
	// sweep is nil if the forest has no plan.
	sweep         *sweep
	rows, results []float64
	link          func(sums []float64)
	outputs       int
	// taken counts the rows that some core has begun.
	taken   atomic.Int64
	helpers sync.WaitGroup
}

func (j *job) work(ctx context.Context) {
	pool := &doubleSummers
	if j.arithmetic.Single {
		pool = &singleSummers
	}
	e := pool.Get().(evaluator)
	defer pool.Put(e)
	for count := len(j.rows) / j.columns; ; {
		first := int(j.taken.Add(int64(j.block))) - j.block
		if first >= count || ctx.Err() != nil {
			return
		}
		n := min(j.block, count-first)
		e.sum(j.Forest, j.sweep, j.rows[first*j.columns:][:n*j.columns])
		for r := range n {
			sums := e.sumsOf(r)
			if j.link != nil {
				j.link(sums)
			}
			copy(j.results[(first+r)*j.outputs:][:j.outputs], sums)
		}
	}
}
