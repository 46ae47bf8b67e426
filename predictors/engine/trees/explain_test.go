package trees_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/predictors/engine"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/predictors/tensor"
)

func explain(t *testing.T, name string, request []byte) (tensor.Tensor, error) {
	g := NewWithT(t)
	e, err := loader(name)(trained(t)[name].model)
	g.Expect(err).NotTo(HaveOccurred())
	inputs, err := v1.NewDecoder(e.Metadata()).Decode(request)
	g.Expect(err).NotTo(HaveOccurred())
	return e.(engine.Explainer).Explain(t.Context(), inputs)
}

func TestContributionsEqualTheLibrarys(t *testing.T) {
	explained := 0
	for name, c := range trained(t) {
		if c.shap == nil {
			continue
		}
		explained++
		t.Run(name, func(t *testing.T) {
			// The request may hold NaN, which encoding/json refuses.
			request, rest, _ := bytes.Cut(bytes.TrimPrefix(c.shap, []byte(`{"request": `)), []byte(`, "want": `))
			var want []float64
			NewWithT(t).Expect(json.Unmarshal(bytes.TrimSuffix(rest, []byte("}")), &want)).To(Succeed())
			got, err := explain(t, name, request)
			tolerance := cmpopts.EquateApprox(1e-9, 1e-12)
			if strings.HasPrefix(name, "xgboost") {
				tolerance = cmpopts.EquateApprox(1e-5, 2e-6) // XGBoost works in float32
			}
			if err != nil || !cmp.Equal(any(want), got.Data, tolerance) {
				t.Errorf("%v (-library +salver):\n%.700s", err, cmp.Diff(any(want), got.Data, tolerance))
			}
		})
	}
	NewWithT(t).Expect(explained).To(BeNumerically(">", 80))
}

func TestLinearLeavesAreNotExplained(t *testing.T) {
	_, err := explain(t, "lightgbm-linear", trained(t)["lightgbm-linear"].request)
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("linear leaves")))
}
