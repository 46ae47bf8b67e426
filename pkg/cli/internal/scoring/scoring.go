// Package scoring sends a file's rows to a model a chunk at a time, and writes the answers in the file's order.
package scoring

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/pkg/cli/internal/reach"
	"github.com/salver-dev/salver/pkg/cli/internal/table"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Options says what to score, and where.
type Options struct {
	From *table.Reader
	To   *table.Writer
	// Explainer is nil unless contributions are wanted. It may be the Predictor.
	Predictor, Explainer *Endpoint
	Model                payload.Model
	// Binary says that the server takes binary tensors, and Output is the model's to ask for, or "".
	Binary bool
	Output string
	// KeepBadRows gives a row that fails an error in the place of an answer.
	KeepBadRows bool
	// CheckChunks refuses to score in several requests if that is seen to change answers.
	CheckChunks bool
	// Parallel is how many chunks are under way at once. Timeout bounds each request with its retries, unless it is 0.
	Parallel int
	Timeout  time.Duration
	// Progress is told how many rows have been written, and which part of the file that is.
	Progress func(rows int, part float64)
}

// Summary is what has been written.
type Summary struct {
	Rows, Failed int
	// FirstFailure is the error of the first row that failed.
	FirstFailure error
	Requests     int
	// Revisions counts the rows that each one answered.
	Revisions map[string]int
}

// maxInitialFailures is how many rows may fail before the first has an answer. Past that, the fault is not in the rows.
const maxInitialFailures = 1000

type job struct {
	Options
	// maxRows bounds a request once one has been too large.
	maxRows atomic.Int64
	// answered says that some row has an answer, and failed counts those that have none.
	answered atomic.Bool
	failed   atomic.Int64
}

// run is consecutive rows that have an answer, or one row that has none.
type run struct {
	rows     int
	columns  []tensor.Tensor
	revision string
	rowErr   error
	// dependent says that these rows' answers change with the rows beside them.
	dependent bool
}

type scored struct {
	table.Chunk
	runs []run
	err  error
	done chan struct{}
}

// Run scores the whole file. It leaves it to the caller to finish the output.
func Run(ctx context.Context, o Options) (Summary, error) {
	j := &job{Options: o}
	j.Binary = j.Binary && fitsV2(j.Model, j.From.Layout)
	j.maxRows.Store(1 << 30)
	group, ctx := errgroup.WithContext(ctx)
	// The queue keeps the order, and bounds what is in memory. One more chunk is with the writer.
	queue := make(chan *scored, o.Parallel-1)
	group.Go(func() error {
		defer close(queue)
		for first := 0; ; {
			chunk, err := j.From.Next()
			if err == nil && chunk.Rows == 0 {
				return nil
			}
			s := &scored{Chunk: chunk, err: err, done: make(chan struct{})}
			select {
			case queue <- s:
			case <-ctx.Done():
				return ctx.Err()
			}
			if err != nil {
				close(s.done)
				return nil
			}
			before := first
			group.Go(func() error {
				defer close(s.done)
				s.err = j.score(ctx, s, before, 0, s.Rows)
				return nil
			})
			first += chunk.Rows
		}
	})
	out := &output{Options: o, Summary: Summary{Revisions: map[string]int{}}}
	group.Go(func() error {
		for s := range queue {
			if <-s.done; s.err != nil {
				return s.err
			}
			if err := out.write(ctx, s); err != nil {
				return err
			}
		}
		return out.end()
	})
	err := group.Wait()
	return out.Summary, err
}

// rowInRequest matches the row number in a server's error. It is always 0, as the failing request has been cut to one row.
var rowInRequest = regexp.MustCompile(`\brow 0(, |: )`)

// score adds the runs from one row of a chunk to another. A request that fails is halved until the row at fault is found.
// before counts the file's rows before the chunk.
func (j *job) score(ctx context.Context, s *scored, before, first, end int) error {
	for first < end {
		rows, rowErr := 0, s.RowErrors[first]
		for first+rows < end && rows < int(j.maxRows.Load()) && s.RowErrors[first+rows] == nil {
			rows++
		}
		if rowErr == nil {
			inputs := make([]tensor.Tensor, len(s.Inputs))
			for i, input := range s.Inputs {
				inputs[i] = input.Rows(first, rows)
			}
			columns, revision, err := j.ask(ctx, inputs)
			statusErr, _ := errors.AsType[*reach.StatusError](err)
			tooLarge := statusErr != nil && (statusErr.Code == http.StatusRequestEntityTooLarge || statusErr.Code == http.StatusGatewayTimeout)
			switch {
			case err == nil:
				j.answered.Store(true)
				r := run{rows: rows, columns: columns, revision: revision}
				if j.CheckChunks && !j.Model.Schema.IndependentRows && before == 0 && len(s.runs) == 0 {
					r.dependent = j.dependsOnOthers(ctx, inputs, r)
				}
				s.runs = append(s.runs, r)
			case !tooLarge && !isRowError(err, statusErr):
				return err
			case rows == 1:
				rowErr = fmt.Errorf("%s: %s", placeOf(s.Chunk, before, first), rowInRequest.ReplaceAllString(err.Error(), ""))
			case tooLarge:
				j.maxRows.Store(min(j.maxRows.Load(), int64(rows/2)))
				continue
			default:
				for _, half := range [][2]int{{first, first + rows/2}, {first + rows/2, first + rows}} {
					if err := j.score(ctx, s, before, half[0], half[1]); err != nil {
						return err
					}
				}
			}
		}
		if rowErr != nil && !j.KeepBadRows {
			return fmt.Errorf("%w\nWith --on-error keep, such a row gets an error column and the rest are scored", rowErr)
		} else if rowErr != nil && j.failed.Add(1) >= maxInitialFailures && !j.answered.Load() {
			return fmt.Errorf("all of the first %d rows that were tried fail, such as %w", maxInitialFailures, rowErr)
		} else if rowErr != nil {
			s.runs, rows = append(s.runs, run{rows: 1, rowErr: rowErr}), 1
		}
		first += rows
	}
	return nil
}

func isRowError(err error, statusErr *reach.StatusError) bool {
	return errors.As(err, &datatypeError{}) ||
		statusErr != nil && (statusErr.Code == http.StatusBadRequest || statusErr.Code == http.StatusUnprocessableEntity || statusErr.Code == http.StatusInternalServerError)
}

// placeOf counts from 1, as an editor does.
func placeOf(chunk table.Chunk, before, row int) string {
	if chunk.Lines != nil {
		return fmt.Sprintf("line %d", chunk.Lines[row])
	}
	return fmt.Sprintf("row %d", before+row+1)
}
