package server

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/schedule"
	"github.com/salver-dev/salver/predictors/tensor"
)

// What a request holds at most, in bytes, beside its body. Each includes the copy that a growing slice leaves.
const (
	// perEncoded is for a number that goes straight into a tree engine's table.
	perEncoded = 8
	// perDecoded is for a value of JSON whose datatype is not yet known, and perCell for its copies on the way to an engine.
	perDecoded, perCell = 20, 16
	perString           = 48
	// perResult is for a value of an answer, as a tensor and as text.
	perResult = 64
)

// footprint is what is known of a request's size.
type footprint struct {
	// body is its bytes, decoding is what the decoder will allocate, and cells is the values that the model gets.
	body, decoding, cells int64
	// encoded says that decoding gives just what the engine takes.
	encoded bool
	rows    int64
	// results is the values of the answer, and answer is their text beyond perResult.
	results, answer int64
}

func (f footprint) total(metadata *engine.Metadata) int64 {
	cells := perCell * f.cells
	if metadata.Platform == "transformer" || metadata.Platform == "explainer" {
		cells *= 8 // they go to a worker and back, and are then written out again
	} else if f.encoded && metadata.Schema == nil {
		cells = 0
	} else if f.encoded {
		cells /= 2
	}
	return f.body*3/2 + f.decoding + cells + f.rows*int64(metadata.RowBytes) + perResult*f.results + f.answer
}

// weighJSON counts marks without parsing, so it errs on the large side.
func weighJSON(text []byte) footprint {
	values := int64(bytes.Count(text, []byte(","))) + 1
	f := footprint{body: int64(len(text)), decoding: perDecoded * values, cells: values}
	// A string is copied, and once more if it holds a list or goes to ONNX Runtime.
	if strings := int64(bytes.Count(text, []byte(`"`))) / 2; strings > 0 {
		f.decoding += perString*min(strings, 2*values) + 2*stringBytes(text)
	}
	return f
}

// stringBytes returns the bytes of the stretches of a text that hold any part of a string.
func stringBytes(text []byte) (total int64) {
	const stretch = 4 << 10
	for inside := false; len(text) > 0; text = text[min(len(text), stretch):] {
		part := text[:min(len(text), stretch)]
		quotes := bytes.Count(part, []byte(`"`))
		// An escaped quote would turn inside and outside round, so it counts for neither.
		if quotes > 0 {
			quotes -= bytes.Count(part, []byte(`\"`)) - bytes.Count(part, []byte(`\\"`))
		}
		if inside || quotes > 0 {
			total += int64(len(part))
		}
		inside = inside != (quotes%2 == 1)
	}
	return total
}

func (x *exchange) weighV1(body []byte) footprint {
	cells, encoded := x.model.v1.Cells(body)
	if encoded {
		return footprint{body: int64(len(body)), decoding: perEncoded * int64(cells), cells: int64(cells), encoded: true}
	}
	f := weighJSON(body)
	f.decoding, f.cells = f.decoding+perDecoded*max(0, int64(cells)-f.cells), max(f.cells, int64(cells))
	return f
}

// weighV2 takes eight bytes of a binary tensor for one value. The real count is known before any is widened.
func weighV2(json []byte, binary int) footprint {
	f := weighJSON(json)
	f.body, f.decoding, f.cells = f.body+int64(binary), f.decoding+int64(binary), f.cells+int64(binary)/8
	if bytes.Contains(json, []byte("BYTES")) {
		f.decoding += 4 * int64(binary)
	}
	return f
}

// admitBody holds the memory that decoding and answering a body is likely to take.
func (x *exchange) admitBody(body []byte) error {
	if x.hold.Budget == nil {
		x.size.body = int64(len(body))
		return nil
	}
	x.size = x.estimate(body)
	return x.hold.Grow(x.size.total(&x.model.metadata))
}

func (x *exchange) estimate(body []byte) footprint {
	f := x.weigh(body)
	f.rows = f.cells / x.model.rowCells
	if x.model.metadata.Text != nil {
		// The commas of a text are no rows.
		f.rows = min(f.rows, int64(bytes.Count(body, []byte(`"`)))/2)
	}
	f.results = f.rows * x.model.resultCells(x.r.URL.Query()["output"], x.options.Output)
	return f
}

// admitInputs holds the memory for what the inputs have turned out to be.
func (x *exchange) admitInputs(inputs []tensor.Tensor, resultsPerRow int64) error {
	if x.rows = schedule.Rows(inputs); x.hold.Budget == nil {
		return nil
	}
	cells, _ := memory.Contents(inputs)
	x.size.rows = int64(x.rows)
	x.size.cells, x.size.results = max(cells, x.size.rows*int64(x.model.metadata.Columns.Count)), x.size.rows*resultsPerRow
	return x.hold.Grow(x.size.total(&x.model.metadata))
}

// admitOutputs holds the memory to write outputs out. Text may need escapes, and V1 repeats names in each row.
func (x *exchange) admitOutputs(outputs []tensor.Tensor) error {
	if x.hold.Budget == nil {
		return nil
	}
	x.size.results, x.size.answer = memory.Contents(outputs)
	x.size.answer *= 8
	for i := 0; i < len(outputs) && len(outputs) > 1; i++ {
		x.size.answer += 3 * x.size.rows * int64(len(outputs[i].Name))
	}
	return x.hold.Grow(x.size.total(&x.model.metadata))
}

// cellsOf returns the values in a row of tensors, taking 1 for a size that may be any.
func cellsOf(specs ...tensor.Spec) (cells int64) {
	for _, spec := range specs {
		n := int64(1)
		for _, size := range spec.Shape[min(1, len(spec.Shape)):] {
			n *= int64(max(1, size))
		}
		cells += n
	}
	return cells
}

// resultCells returns the values that a row gets in the wanted outputs, as far as the model has said.
func (m *model) resultCells(wanted []string, fallback string) (cells int64) {
	if len(wanted) == 0 {
		wanted = []string{fallback}
	}
	for i, spec := range m.signature.Outputs {
		if slices.Contains(wanted, spec.Name) || i == 0 && !m.metadata.HasOutput(wanted[0]) {
			cells += cellsOf(spec)
		}
	}
	return cells
}

// tooLarge says how much of the request would fit. It leaves a margin, as rows differ.
func (x *exchange) tooLarge(large *memory.TooLarge) *statusError {
	const margin = 0.85
	size, advice := float64(x.size.body)*large.Share*margin, "send less at a time"
	if rows := math.Floor(float64(x.rows) * large.Share * margin); x.rows > 0 && large.Share*float64(x.rows) >= 1 {
		advice = fmt.Sprintf("send at most %.0f rows (%s) at a time", max(rows, 1), humanize.IBytes(uint64(size)))
	} else if x.rows > 0 {
		advice = "a single row of it is too large, so send less in each row"
	} else if size >= 1 {
		advice = fmt.Sprintf("send at most %s of such rows at a time", humanize.IBytes(uint64(size)))
	}
	return refuse(http.StatusRequestEntityTooLarge, "the request needs more memory than the limit of %s leaves; %s, or raise resources.limits.memory",
		x.hold.Budget, advice)
}

// tooLargeFromPrefix restates the error for a body that is too large to read. It estimates from the first bytes
// what the whole body would need, so that the client knows whether a retry can succeed.
func (x *exchange) tooLargeFromPrefix(start []byte, size int64, err error) error {
	if len(start) == 0 {
		return err
	}
	if x.model == nil {
		// The model is not known yet, so this goes by what reading the body would take.
		if share := float64(x.hold.Budget.Room()) / float64(max(size, int64(len(start)))*3/2); share < 1 {
			x.size.body = max(size, int64(len(start)))
			return &memory.TooLarge{Share: share}
		}
		return err
	}
	x.size = x.estimate(start)
	share := float64(x.hold.Budget.Room()) / float64(x.size.total(&x.model.metadata))
	if errors.Is(err, memory.ErrBusy) && share*float64(len(start)) >= float64(size) {
		return err
	}
	return &memory.TooLarge{Share: share}
}
