package graph

import (
	"context"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// bytesPerCell is about what a copy of one value takes.
const bytesPerCell = 16

// step is a node at one place in the plan.
type step struct {
	name string
	// run returns the wanted outputs in the order asked for, each with the datatype and shape that the field gives describes.
	run func(ctx context.Context, f *frame, wanted []string) (answer, error)
	// gives describes the outputs. It is nil if the step cannot answer because a service has not been reached yet.
	gives form
	usual []string
	// needs has the keys of the request's columns that every row must have.
	needs map[string]bool
	// waits says that the step may wait for something other than the CPU.
	waits bool
	// rowBytes is the memory that one row needs in the engines and their answers. copies is how many times the row is copied.
	rowBytes, copies int
	// series holds the node's metrics. It is nil for a step that only wraps another step, which records them.
	series *series
}

// answer is what a step gives for the rows of a frame.
type answer struct {
	outputs []tensor.Tensor
	route   route
}

// over returns a parent for the given steps. It inherits their required columns, their waiting and their memory estimates.
func over(steps ...*step) *step {
	s := &step{needs: map[string]bool{}}
	for _, other := range steps {
		maps.Copy(s.needs, other.needs)
		s.waits, s.rowBytes, s.copies = s.waits || other.waits, s.rowBytes+other.rowBytes, s.copies+other.copies
	}
	return s
}

// call runs the step, records the node's span and metrics, and adds the node's name to an error.
func (s *step) call(ctx context.Context, f *frame, wanted []string) (got answer, err error) {
	if s.series == nil {
		return s.run(ctx, f, wanted)
	}
	if parent := trace.SpanFromContext(ctx); parent.IsRecording() {
		var span trace.Span
		ctx, span = parent.TracerProvider().Tracer("github.com/salver-dev/salver").Start(ctx, s.name,
			trace.WithAttributes(attribute.String("salver.node", s.name), attribute.Int("salver.rows", f.rows)))
		defer func() {
			if err != nil {
				span.SetStatus(codes.Error, outcomeOf(err)) // the message may quote the request's data
			}
			span.End()
		}()
	}
	start := time.Now()
	if got, err = s.run(ctx, f, wanted); err != nil {
		err = inNode(s.name, err)
	}
	s.series.observe(err, f.rows, time.Since(start))
	return got, err
}

// route has, for each row, the names of the branches that the row took, separated by slashes. It is nil if no step chose
// a branch.
type route []string

// then returns the choices of r, followed by those of next.
func (r route) then(next route) route {
	if r == nil || next == nil {
		return append(r, next...)
	}
	both := make(route, len(r))
	for i := range both {
		switch {
		case r[i] == "" || next[i] == "":
			both[i] = r[i] + next[i]
		case i > 0 && r[i] == r[i-1] && next[i] == next[i-1]:
			both[i] = both[i-1]
		default:
			both[i] = r[i] + "/" + next[i]
		}
	}
	return both
}

func chosen(name string, rows int) route { return slices.Repeat(route{name}, rows) }

// tensor returns the route as an output. A row for which no branch was chosen gets the name of the entry node.
func (r route) tensor(rows int, entry string) tensor.Tensor {
	names := make([]string, rows)
	copy(names, r)
	for i, name := range names {
		if name == "" {
			names[i] = entry
		}
	}
	return tensor.Tensor{Name: engine.Route, Shape: []int{rows}, Data: names}
}
