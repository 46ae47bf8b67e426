package schedule

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// echo takes a second, refuses negative numbers and panics at infinity. Asked for "total", it gives one value for all rows.
type echo struct{ engine.Engine }

func (echo) Predict(ctx context.Context, inputs []tensor.Tensor, outputs ...string) ([]tensor.Tensor, error) {
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	numbers, _ := inputs[0].Floats()
	switch {
	case slices.Contains(numbers, math.Inf(1)):
		panic("infinite")
	case slices.ContainsFunc(numbers, func(x float64) bool { return x < 0 }):
		return nil, engine.BadInput("negative")
	case len(outputs) > 0:
		return []tensor.Tensor{{Data: []int64{int64(len(numbers))}}}, nil
	}
	return inputs, nil
}

type rig struct {
	*Batcher
	mu    sync.Mutex
	calls []int
}

func newRig(batching Batching) *rig {
	r := &rig{}
	r.Batcher = &Batcher{Batching: batching, Engine: echo{}, Gate: NewGate(1, time.Hour), Log: slog.New(slog.DiscardHandler), Called: func(rows int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.calls = append(r.calls, rows)
	}}
	return r
}

func column(values ...float64) []tensor.Tensor {
	return []tensor.Tensor{{Name: "x", Shape: []int{len(values)}, Data: values}}
}

func TestABatchGoesWhenFullOrLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, r, start := NewWithT(t), newRig(Batching{MaxRows: 4, MaxLatency: time.Minute}), time.Now()
		var callers sync.WaitGroup
		for i := range 6 {
			callers.Go(func() { g.Expect(r.Predict(t.Context(), column(float64(i)))).To(Equal(column(float64(i)))) })
			synctest.Wait()
		}
		g.Expect(r.Waiting()).To(Equal(2))
		callers.Wait()
		g.Expect(r.calls).To(Equal([]int{4, 2}))
		g.Expect(time.Since(start)).To(Equal(time.Minute + time.Second))
	})
}

func TestABatchGrowsWhileTheEngineIsBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(Batching{MaxRows: 100})
		var callers sync.WaitGroup
		for range 6 {
			callers.Go(func() { _, _ = r.Predict(t.Context(), column(1)) })
			time.Sleep(time.Millisecond)
		}
		callers.Wait()
		NewWithT(t).Expect(r.calls).To(Equal([]int{1, 5}))
	})
}

func TestEachCallerGetsItsOwnAnswerWhateverItsNeighboursDo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, r, random := NewWithT(t), newRig(Batching{MaxRows: 8, MaxLatency: 300 * time.Millisecond}), rand.New(rand.NewPCG(1, 2))
		var callers sync.WaitGroup
		for i := range 500 {
			inputs := column(slices.Repeat([]float64{float64(i)}, 1+random.IntN(3))...)
			kind, timeout := random.IntN(12), time.Duration(random.IntN(900))*time.Millisecond
			callers.Go(func() {
				switch kind {
				case 0:
					_, err := r.Predict(t.Context(), column(-1))
					g.Expect(err).To(MatchError("negative"))
				case 1:
					ctx, cancel := context.WithTimeout(t.Context(), timeout)
					defer cancel()
					_, err := r.Predict(ctx, inputs)
					g.Expect(err).To(MatchError(context.DeadlineExceeded))
				case 2:
					g.Expect(r.Predict(t.Context(), inputs, "total")).To(Equal([]tensor.Tensor{{Data: []int64{int64(inputs[0].Len())}}}))
				case 3, 4:
					inputs = []tensor.Tensor{{Name: "x", Shape: []int{1, 2}, Data: []string{string(rune('A' + i)), ""}}}
					if kind == 4 {
						inputs[0].MarkMissing(1)
					}
					fallthrough
				default:
					g.Expect(r.Predict(t.Context(), inputs)).To(Equal(inputs))
				}
			})
			time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		}
		callers.Wait()
		g.Expect(slices.Max(r.calls)).To(Equal(8))
		g.Expect(r.Waiting()).To(BeZero())
		g.Expect(r.open).To(BeEmpty())
	})
}

func TestTheGateRefusesAWaitThatWouldBeTooLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := NewGate(2, 5500*time.Millisecond)
		task := func() error { time.Sleep(time.Second); return nil }
		for range 100 {
			_ = gate.Run(t.Context(), task)
		}
		start, refused := time.Now(), make(chan time.Duration, 100)
		var callers sync.WaitGroup
		for range 100 {
			callers.Go(func() {
				if errors.Is(gate.Run(t.Context(), task), engine.ErrBusy) {
					refused <- time.Since(start)
				}
			})
			synctest.Wait()
		}
		callers.Wait()
		NewWithT(t).Expect(refused).To(HaveLen(100 - 2 - 10))
		NewWithT(t).Expect(<-refused).To(BeZero())
	})
}

func TestAPanicInABatchReachesOnlyTheCallerThatCausesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, r := NewWithT(t), newRig(Batching{MaxRows: 2, MaxLatency: time.Minute})
		var callers sync.WaitGroup
		callers.Go(func() { g.Expect(r.Predict(t.Context(), column(1))).To(Equal(column(1))) })
		g.Expect(func() { _, _ = r.Predict(t.Context(), column(math.Inf(1))) }).To(PanicWith("infinite"))
		callers.Wait()
	})
}

// pendingUntil is a backlog that has been read by that time.
type pendingUntil time.Time

func (p pendingUntil) Pending() bool { return time.Now().Before(time.Time(p)) }

func TestATaskWaitsForTheBacklogWithinBounds(t *testing.T) {
	const ms, never = time.Millisecond, time.Hour
	for name, test := range map[string]struct{ typical, backlog, maxQueueWait, timeout, want time.Duration }{
		"no backlog":               {20 * ms, 0, never, never, 0},
		"until it is read":         {20 * ms, 7 * ms, never, never, 7 * ms},
		"as long as a task takes":  {20 * ms, never, never, never, 20 * ms},
		"not for quick tasks":      {ms / 2, never, never, never, 0},
		"not long for slow tasks":  {time.Minute, never, never, never, 100 * ms},
		"within the queue's limit": {20 * ms, never, 5 * ms, never, 5 * ms},
		"until the caller leaves":  {20 * ms, never, never, 5 * ms / 2, 3 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, gate, start := NewWithT(t), NewGate(1, test.maxQueueWait), time.Now()
				gate.Backlog = pendingUntil(start.Add(test.backlog))
				gate.typical.Store(int64(test.typical))
				ctx, cancel := context.WithTimeout(t.Context(), test.timeout)
				defer cancel()
				g.Expect(gate.Run(ctx, func() error {
					g.Expect(time.Since(start)).To(Equal(test.want))
					time.Sleep(test.typical)
					return nil
				})).To(Succeed())
				g.Expect(gate.typical.Load()).To(BeEquivalentTo(test.typical), "a wait must not lengthen the next one")
			})
		})
	}
}
