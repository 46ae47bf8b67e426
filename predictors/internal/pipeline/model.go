package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/pipeline/steps"
	"github.com/salver-dev/salver/predictors/internal/pipeline/stored"
	"github.com/salver-dev/salver/predictors/internal/pipeline/table"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	// A block has at most blockRows, and fewer if a step would hold more than blockCells numbers.
	blockRows, blockCells = 256, 1 << 18
	// These bound one answer, which for a model of many classes can dwarf its request.
	maxResults, maxContributions = 1 << 24, 1 << 21
)

type model struct {
	metadata engine.Metadata
	input    *input
	root     steps.Model
	// labels has no Data for a regressor.
	labels tensor.Tensor
	block  int
}

func newModel(h *header, data []byte) (m *model, build *steps.Build, err error) {
	m = &model{}
	if m.metadata, err = h.metadata(); err != nil {
		return nil, nil, err
	}
	m.metadata.Bytes, err = stored.Read(h.Description, data, func(n stored.Node) {
		var why error
		if m.input, why = newInput(h.Schema, h.Widens); why != nil {
			n.Fail("%w", why)
		}
		m.root, build = steps.Load(n.Child("model"), m.input.width)
		n.Check(!m.metadata.HasOutput(engine.Probabilities) || m.root.Probabilities != nil, "it has no probabilities")
		if m.root.Classes > 0 {
			m.labels = readLabels(n, m.root.Classes)
			m.metadata.Classes = engine.ClassesOf(m.labels.Data)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	m.block = max(1, min(blockRows, blockCells/max(1, build.Widest)))
	return m, build, nil
}

func readLabels(n stored.Node, classes int) tensor.Tensor {
	spec := tensor.Spec{Datatype: tensor.Datatype(n.Text("label_datatype")), Shape: []int{classes}}
	n.Check(spec.Datatype.Valid(), "its labels have no datatype")
	labels, err := tensor.FromBinary(spec, slices.Clone(n.Bytes("labels")))
	n.Check(err == nil && labels.Missing == nil, "it has not one label for each class")
	return labels
}

func (m *model) Metadata() engine.Metadata { return m.metadata }

func (m *model) Close() error { return nil }

func (m *model) Predict(ctx context.Context, inputs []tensor.Tensor, wanted ...string) ([]tensor.Tensor, error) {
	request, err := m.input.conform(&m.metadata, inputs)
	if err != nil {
		return nil, err
	}
	if len(wanted) == 0 {
		wanted = []string{engine.Predict}
	}
	outputs := make([]tensor.Tensor, len(wanted))
	for i, name := range wanted {
		if _, err := m.metadata.Output(name); err != nil {
			return nil, err
		}
		if outputs[i], err = m.answer(ctx, request, name); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

func (m *model) answer(ctx context.Context, request *request, name string) (tensor.Tensor, error) {
	method, width, picks := m.root.Predict, max(1, m.root.Outputs), m.root.Classes > 0
	if name == engine.Probabilities {
		method, width, picks = m.root.Probabilities, max(m.root.Classes, m.root.Outputs), false
	}
	if most := maxResults / width; request.rows > most {
		return tensor.Tensor{}, engine.BadInput("%d rows would give more than %d results; send at most %d rows at a time", request.rows, maxResults, most)
	}
	out := tensor.Tensor{Name: name, Shape: []int{request.rows, width}}
	results, dtype := make([]float64, request.rows*width), table.Dtype(0)
	err := m.eachBlock(ctx, request, func(in *table.Table, rows []int) error {
		got, err := method(ctx, in)
		if err != nil {
			return err
		}
		if got.Width != width || len(got.Dense) != len(rows)*width {
			return fmt.Errorf("%s gives %d columns, and not %d", name, got.Width, width)
		}
		for i, row := range rows {
			copy(results[row*width:], got.Row(i))
		}
		if dtype = table.Promote(dtype, got.Dtype); got.Flat {
			out.Shape = out.Shape[:1]
		}
		return nil
	})
	switch {
	case err != nil:
		return out, err
	case picks:
		return out, m.pickLabels(&out, results)
	case dtype == table.Float32:
		out.Data = tensor.Singles(results)
	default:
		out.Data = results
	}
	return out, nil
}

func (m *model) pickLabels(into *tensor.Tensor, classes []float64) error {
	count, places := m.labels.Len(), make([]int, len(classes))
	for i, class := range classes {
		if !(class >= 0 && class < float64(count)) { //nolint:staticcheck // this also holds for NaN
			return fmt.Errorf("the model gives the class %g of %d", class, count)
		}
		places[i] = int(class)
	}
	into.Data = m.labels.Take(places).Data
	return nil
}

// Explain implements engine.Explainer.
func (m *model) Explain(ctx context.Context, inputs []tensor.Tensor) (tensor.Tensor, error) {
	e, width := m.root.Explanation, m.input.width+1
	switch {
	case e == nil:
		return tensor.Tensor{}, engine.BadInput("this model has no built-in explanations; a Pipeline has them if it ends in one tree model or one linear model")
	case e.WhyNot != "":
		return tensor.Tensor{}, engine.BadInput("the model cannot be explained: %s", e.WhyNot)
	}
	request, err := m.input.conform(&m.metadata, inputs)
	if err != nil {
		return tensor.Tensor{}, err
	}
	if most := maxContributions / e.Scores / width; request.rows > most {
		return tensor.Tensor{}, engine.BadInput("%d rows would give more than %d contributions; send at most %d rows at a time", request.rows, maxContributions, most)
	}
	contributions := make([]float64, request.rows*e.Scores*width)
	err = m.eachBlock(ctx, request, func(in *table.Table, rows []int) error {
		return e.Explain(ctx, in, func(row, score int, from steps.Origin, x float64) {
			// A constant's column is -1, and so it goes to the base value, which comes last.
			contributions[(rows[row]*e.Scores+score)*width+(int(from.Column)+width)%width] += x
		})
	})
	return tensor.Tensor{Name: "contributions", Shape: []int{request.rows, e.Scores, width}, Data: contributions}, err
}

// stepError is an *engine.InputError that knows its step and its column.
type stepError struct {
	*engine.InputError
	step   string
	column int
}

func (r stepError) Unwrap() error { return r.InputError }

// unsupported is an *engine.InputError for a client. For the check, it is a fault that keeps the model in Python.
type unsupported struct {
	*engine.InputError
	cause error
}

func (u unsupported) Unwrap() error { return u.InputError }

// eachBlock calls use with a table and the request's rows that it holds.
func (m *model) eachBlock(ctx context.Context, request *request, use func(in *table.Table, rows []int) error) error {
	for _, group := range request.groups() {
		for rows := range slices.Chunk(group, m.block) {
			if err := ctx.Err(); err != nil {
				return err
			}
			in, err := request.table(rows)
			if err == nil {
				err = use(in, rows)
			}
			if refused, ok := errors.AsType[*table.ValueError](err); ok {
				place := fmt.Sprint("row ", rows[refused.Row])
				if refused.Column >= 0 && m.metadata.Columns.Count > 0 {
					place = m.metadata.Columns.Cell(rows[refused.Row], refused.Column)
				}
				return stepError{&engine.InputError{Message: fmt.Sprintf("%s: %s (%s)", place, refused.Why, refused.Step)}, refused.Step, refused.Column}
			} else if errors.Is(err, table.ErrUnsupported) {
				return unsupported{&engine.InputError{Message: err.Error() + "; send each column in the type that the model was trained on"}, err}
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}
