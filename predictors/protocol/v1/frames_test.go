package v1_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/predictors/engine"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/predictors/tensor"
)

var twoColumns = engine.Columns{Count: 2, Names: []string{"a", "b_c"}, Underscored: true}

var sameRows = []string{
	`{"inputs": [[1, 2], [3, 4]]}`,
	`{"inputs": [{"a": 1, "b c": 2}, {"a": 3, "b_c": 4}]}`,
	`{"inputs": [{"b_c": [2, 4], "a": [1, 3]}]}`,
	`{"inputs": {"b_c": [2, 4], "a": [1, 3]}}`,
	`{"inputs": [{"a": {"7": 1, "0": 3}, "b_c": {"7": 2, "0": 4}}]}`,
	`{"inputs": [[{"a": 1, "b_c": 2}], {"a": [3], "b_c": [4]}]}`,
	`{"instances": [{"a": [1], "b_c": [2]}, {"a": [3], "b_c": [4]}]}`,
}

func TestEveryFormThatKServeTakesGivesTheSameRows(t *testing.T) {
	g := NewWithT(t)
	for _, body := range sameRows {
		for _, encoded := range []bool{true, false} {
			inputs, err := v1.NewDecoder(engine.Metadata{Columns: twoColumns, Encoded: encoded}).Decode([]byte(body))
			g.Expect(err).NotTo(HaveOccurred(), body)
			g.Expect(twoColumns.Encode(inputs)).To(Equal([]tensor.Tensor{{Name: "input", Shape: []int{2, 2}, Data: []float64{1, 2, 3, 4}}}), body)
		}
	}
}

func TestFramesThatDoNotLineUpAreRefused(t *testing.T) {
	for body, want := range map[string]string{
		`{"inputs": [{"a": [1, 3], "b_c": [2]}]}`:                        "it has 1 values, and the column before it has 2",
		`{"inputs": [{"a": {"0": 1, "1": 3}, "b_c": {"1": 4, "0": 2}}]}`: "keep one order",
		`{"inputs": [{"a": [1], "b_c": 2}]}`:                             "same form",
		`{"inputs": [{"a": [1]}]}`:                                       `lacks the column "b_c"`,
		`{"inputs": [{"a": [1], "a": [1]}]}`:                             "twice",
		`{"inputs": [{"a": [], "b_c": []}]}`:                             "no values",
		`{"inputs": [{"a": [[1, 2]], "b_c": [[3, 4]]}]}`:                 "one value for each row",
		`{"inputs": [[1, 2]], "instances": [[1, 2]]}`:                    "twice",
	} {
		_, err := v1.NewDecoder(engine.Metadata{Columns: twoColumns, Encoded: true}).Decode([]byte(body))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), body)
	}
}

func FuzzFrames(f *testing.F) {
	for _, body := range sameRows {
		f.Add([]byte(body))
	}
	decoders := []*v1.Decoder{
		v1.NewDecoder(engine.Metadata{Columns: twoColumns, Encoded: true}), v1.NewDecoder(engine.Metadata{}),
		v1.NewDecoder(engine.Metadata{Inputs: []tensor.Spec{{Name: "a", Datatype: tensor.Int8, Shape: []int{-1, 1}}}}),
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, decoder := range decoders {
			inputs, _ := decoder.Decode(body)
			for _, input := range inputs {
				n, _ := tensor.Elements(input.Shape)
				NewWithT(t).Expect(input.Len()).To(Equal(n))
			}
		}
	})
}
