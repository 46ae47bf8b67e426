package trial

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Two numbers agree if they differ by at most relative times the recorded number, plus ofLargest times the largest
// recorded number. The second term allows for cancellation in sums.
const (
	relative  = 1e-5
	ofLargest = 1e-6
)

// compare warns if outputs are not the recorded answers.
func (t *trial) compare(name string, outputs []tensor.Tensor, recorded json.RawMessage) error {
	body, err := v1.Encode(outputs)
	if err != nil {
		return err
	}
	var (
		got  struct{ Predictions []any }
		want []any
	)
	if read(recorded, &want) != nil || read(body, &got) != nil || len(got.Predictions) != len(want) {
		t.differs("%s does not give one answer for each of those recorded with the example", name)
		return nil
	}
	slack, differing := ofLargest*largest(want), []int{}
	for row := range want {
		if !agree(got.Predictions[row], want[row], slack) {
			differing = append(differing, row)
		}
	}
	if len(differing) > 0 {
		here, _ := json.Marshal(got.Predictions[differing[0]])
		there, _ := json.Marshal(want[differing[0]])
		t.differs("%s differs from the recorded answer on %d of the example's %d rows: row %d gives %.200s, and gave %.200s",
			name, len(differing), len(want), differing[0], here, there)
	}
	return nil
}

func (t *trial) differs(format string, args ...any) {
	if !t.Differs {
		t.Differs, t.Warnings = true, slices.Insert(t.Warnings, 0, fmt.Sprintf(format, args...))
	}
}

// read keeps each number's digits, so that labels past 2^53 can be told apart.
func read(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func largest(value any) (size float64) {
	switch value := value.(type) {
	case json.Number:
		x, _ := value.Float64()
		return math.Abs(x)
	case []any:
		for _, item := range value {
			size = max(size, largest(item))
		}
	}
	return size
}

func agree(got, want any, slack float64) bool {
	switch want := want.(type) {
	case json.Number:
		number, ok := got.(json.Number)
		if _, err := want.Int64(); err == nil {
			if _, err := number.Int64(); err == nil {
				return number == want
			}
		}
		x, _ := number.Float64()
		y, _ := want.Float64()
		return ok && math.Abs(x-y) <= relative*math.Abs(y)+slack
	case []any:
		items, ok := got.([]any)
		return ok && slices.EqualFunc(items, want, func(a, b any) bool { return agree(a, b, slack) })
	case map[string]any:
		fields, ok := got.(map[string]any)
		for key := range want {
			ok = ok && agree(fields[key], want[key], slack)
		}
		return ok && len(fields) == len(want)
	}
	return got == want
}
