package scoring

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/predictors/tensor"
)

func TestColumnsBecomeTheModelsDatatypeOrFailTheirRow(t *testing.T) {
	g := NewWithT(t)
	takes := []payload.Input{{Name: "x", Datatype: "UINT64", Shape: []int{-1, 2}}}
	columns := []tensor.Tensor{
		{Name: "a", Shape: []int{2}, Data: []int64{1, 2}},
		{Name: "b", Shape: []int{2}, Data: []float64{3, 4}},
	}
	g.Expect(asDeclared(takes, columns)).To(Equal([]tensor.Tensor{{Name: "x", Shape: []int{2, 2}, Data: []uint64{1, 3, 2, 4}}}))

	columns[0].Data = []int64{1, -2}
	_, err := asDeclared(takes, columns)
	g.Expect(err).To(MatchError(`column "a": -2 is not UINT64, which the model takes`))
	g.Expect(isRowError(err, nil)).To(BeTrue())
}
