package forest

import (
	"math"
	"testing"
)

func TestAFloat32FeatureIsRankedWithAnyCountOfThresholds(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		for _, count := range []int{7, 8, 15, 16, 17, 63, 64, 65, 254, 255, 256, 510, 511, 512, 513} {
			m := shape{features: 1, width: 1}.model(nil, Arithmetic{Single: true, Strict: true})
			rows := []float64{math.NaN(), math.Inf(-1), math.Inf(1), math.Copysign(0, -1)}
			for i := range count {
				threshold := float64(i - count/2)
				m.add([]Node{{Threshold: threshold, MissingLeft: i%2 == 0, Left: 1, Right: 2}, {Value: []float64{0}}, {Value: []float64{1}}}, 0)
				rows = append(rows, threshold, threshold-0.5)
			}
			f := compile(t, m)
			if plan := f.sweepFor(planRows); vectors && (plan == nil || plan.trees == nil) {
				t.Fatalf("%d thresholds are not swept", count)
			}
			expectReference(t, f, m, rows)
		}
	})
}
