package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Batching says how requests are batched. MaxRows below 2 turns batching off.
type Batching struct {
	MaxRows int
	// MaxLatency is how long a batch waits to fill up. It stays open beyond that while the engine is busy.
	MaxLatency time.Duration
}

// Batcher calls an engine through a gate. It batches requests that ask for the same outputs, and whose inputs have the
// same names, datatypes and shapes apart from the first dimension.
type Batcher struct {
	Batching
	Engine engine.Engine
	Gate   *Gate
	// Called is told the rows of each call to the engine.
	Called func(rows int)
	// Caller, unless it is nil, supplies the headers with which a batch calls other services.
	Caller engine.Caller
	Log    *slog.Logger

	waiting atomic.Int64
	warned  sync.Once
	// mu guards open and every batch.
	mu   sync.Mutex
	open map[string]*batch
}

type batch struct {
	form    string
	outputs []string
	members []*member
	rows    int
	// present counts the members whose callers still wait.
	present int
	started bool
	closed  chan struct{}
	cancel  context.CancelFunc
}

type member struct {
	inputs   []tensor.Tensor
	rows     int
	deadline time.Time
	done     chan outcome
}

type outcome struct {
	outputs []tensor.Tensor
	took    time.Duration
	err     error
}

// errAlone tells a member to call the engine by itself.
var errAlone = errors.New("the batch has no answer for each member")

// Waiting returns the number of requests that have not reached the engine.
func (b *Batcher) Waiting() int { return int(b.waiting.Load()) }

// Rows returns the first dimension of the first tensor, which is taken as the number of rows.
func Rows(inputs []tensor.Tensor) int {
	if len(inputs) == 0 || len(inputs[0].Shape) == 0 {
		return 1
	}
	return inputs[0].Shape[0]
}

func haveRows(tensors []tensor.Tensor, rows int) bool {
	return !slices.ContainsFunc(tensors, func(t tensor.Tensor) bool { return len(t.Shape) == 0 || t.Shape[0] != rows })
}

// Predict is Engine.Predict. If a batch fails, each of its requests is tried alone, and so gets its own
// answer or its own error.
func (b *Batcher) Predict(ctx context.Context, inputs []tensor.Tensor, outputs ...string) ([]tensor.Tensor, error) {
	results, _, err := b.PredictTimed(ctx, inputs, outputs...)
	return results, err
}

// PredictTimed is Predict, and also returns how long the engine computed, without any wait for it.
func (b *Batcher) PredictTimed(ctx context.Context, inputs []tensor.Tensor, outputs ...string) (results []tensor.Tensor, took time.Duration, err error) {
	rows := Rows(inputs)
	if rows > 0 && rows < b.MaxRows && haveRows(inputs, rows) && ctx.Value(engine.ParamsKey{}) == nil {
		m := &member{inputs: inputs, rows: rows, done: make(chan outcome, 1)}
		m.deadline, _ = ctx.Deadline()
		if o := b.await(ctx, b.join(m, outputs), m); !errors.Is(o.err, errAlone) {
			return o.outputs, o.took, o.err
		}
	}
	return b.PredictAlone(ctx, inputs, outputs...)
}

// PredictAlone is PredictTimed for a request that joins no batch.
func (b *Batcher) PredictAlone(ctx context.Context, inputs []tensor.Tensor, outputs ...string) (results []tensor.Tensor, took time.Duration, err error) {
	b.waiting.Add(1)
	started := false
	err = b.Gate.Run(ctx, func() (err error) {
		started = true
		b.waiting.Add(-1)
		b.Called(Rows(inputs))
		start := time.Now()
		results, err = b.Engine.Predict(ctx, inputs, outputs...)
		took = time.Since(start)
		return err
	})
	if !started {
		b.waiting.Add(-1)
	}
	return results, took, err
}

func (b *Batcher) join(m *member, outputs []string) *batch {
	form := fmt.Appendf(nil, "%q", outputs)
	for _, t := range m.inputs {
		// A null among integers turns a column of unknown type into floats, which must not affect the other requests in
		// the batch.
		form = fmt.Appendf(form, "%q%s%v%t", t.Name, t.Datatype(), t.Shape[1:], t.Missing != nil && t.Datatype() != tensor.Bytes)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	bt := b.open[string(form)]
	if bt != nil && bt.rows+m.rows > b.MaxRows {
		b.close(bt)
		bt = nil
	}
	if bt == nil {
		ctx, cancel := context.WithCancel(context.WithValue(context.Background(), engine.CallerKey{}, b.Caller))
		bt = &batch{form: string(form), outputs: outputs, closed: make(chan struct{}), cancel: cancel}
		if b.open == nil {
			b.open = map[string]*batch{}
		}
		b.open[bt.form] = bt
		go b.run(ctx, bt)
	}
	b.waiting.Add(1)
	bt.members, bt.rows, bt.present = append(bt.members, m), bt.rows+m.rows, bt.present+1
	if bt.rows == b.MaxRows {
		b.close(bt)
	}
	return bt
}

// close lets no more members in. The caller holds the lock.
func (b *Batcher) close(bt *batch) {
	if b.open[bt.form] == bt {
		delete(b.open, bt.form)
		close(bt.closed)
	}
}

// await cancels the batch only when its last caller leaves.
func (b *Batcher) await(ctx context.Context, bt *batch, m *member) outcome {
	select {
	case o := <-m.done:
		return o
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if !bt.started {
		bt.members, bt.rows = slices.DeleteFunc(bt.members, func(other *member) bool { return other == m }), bt.rows-m.rows
		b.waiting.Add(-1)
	}
	if bt.present--; bt.present == 0 {
		b.close(bt)
		bt.cancel()
	}
	return outcome{err: ctx.Err()}
}

// start closes the batch and freezes its list of members. It is idempotent.
func (b *Batcher) start(bt *batch) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.close(bt); !bt.started {
		bt.started = true
		b.waiting.Add(-int64(len(bt.members)))
	}
}

func (b *Batcher) run(ctx context.Context, bt *batch) {
	defer bt.cancel()
	select {
	case <-bt.closed:
	case <-time.After(b.MaxLatency):
	}
	var (
		results [][]tensor.Tensor
		took    time.Duration
	)
	err := b.Gate.Run(ctx, func() (err error) {
		// A panic in this goroutine would end the process. The members are retried alone, where a panic fails only its
		// own request.
		defer func() {
			if recover() != nil {
				err = errAlone
			}
		}()
		if b.start(bt); len(bt.members) > 0 {
			start := time.Now()
			results, err = b.call(ctx, bt)
			took = time.Since(start)
		}
		return err
	})
	b.start(bt)
	for i, m := range bt.members {
		if err != nil {
			m.done <- outcome{err: err}
		} else {
			m.done <- outcome{outputs: results[i], took: took}
		}
	}
}

// call returns the outputs of each member.
func (b *Batcher) call(ctx context.Context, bt *batch) ([][]tensor.Tensor, error) {
	if last := slices.MaxFunc(bt.members, func(x, y *member) int { return x.deadline.Compare(y.deadline) }); !last.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, last.deadline)
		defer cancel()
	}
	b.Called(bt.rows)
	if len(bt.members) == 1 {
		outputs, err := b.Engine.Predict(ctx, bt.members[0].inputs, bt.outputs...)
		return [][]tensor.Tensor{outputs}, err
	}
	inputs, parts, rows := make([]tensor.Tensor, len(bt.members[0].inputs)), make([]tensor.Tensor, len(bt.members)), make([]int, len(bt.members))
	for i := range inputs {
		for k, m := range bt.members {
			parts[k], rows[k] = m.inputs[i], m.rows
		}
		inputs[i] = tensor.Join(parts)
	}
	splitter, ok := b.Engine.(engine.Splitter)
	if !ok {
		splitter = byRows{b.Engine}
	}
	switch results, err := splitter.PredictParts(ctx, inputs, rows, bt.outputs...); {
	case ctx.Err() != nil || errors.Is(err, engine.ErrBusy):
		return nil, cmp.Or(ctx.Err(), err)
	case err != nil:
	case len(results) == len(rows):
		return results, nil
	default:
		b.warned.Do(func() {
			b.Log.Warn("an output does not have one entry for each row, so batches are repeated request by request; remove the batcher")
		})
	}
	return nil, errAlone
}

// byRows implements engine.Splitter by slicing the outputs by rows. That suits an engine whose output types are fixed.
type byRows struct{ engine.Engine }

func (e byRows) PredictParts(ctx context.Context, inputs []tensor.Tensor, rows []int, outputs ...string) (parts [][]tensor.Tensor, err error) {
	results, err := e.Predict(ctx, inputs, outputs...)
	if err != nil || !haveRows(results, Rows(inputs)) {
		return nil, err
	}
	return tensor.Cut(results, rows), nil
}
