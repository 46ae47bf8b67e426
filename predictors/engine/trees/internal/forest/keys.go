package forest

import "math"

// A row is turned into integer keys before any tree sees it: one for each way in which the splits
// read a feature. Rounding and missing values are thereby settled once, and a numerical split is
// one integer comparison whatever the library.

// The keys of a missing value lie beyond those of the infinities, on the side that it is sent to.
const (
	missingLeft  = math.MinInt64
	missingRight = math.MaxInt64
	// noCategory is the key of a value that is no valid code, and so is in no Set.
	noCategory = -1
)

// reading is one way to turn a feature into a key.
type reading struct {
	feature                                 int
	missingLeft, zeroIsMissing, categorical bool
}

// ordered maps numbers to integers of the same order. Both zeros map to 0.
func ordered(x float64) int64 {
	bits := int64(math.Float64bits(x))
	if bits < 0 {
		return math.MinInt64 - bits
	}
	return bits
}

// input returns a value as the library sees it.
func (a *Arithmetic) input(x float64) float64 {
	if a.Missing != nil && a.round(x) == a.round(*a.Missing) {
		return math.NaN()
	}
	if math.Abs(x) <= a.ZeroBand {
		return 0
	}
	if a.SingleInput {
		return float64(float32(x))
	}
	return a.round(x)
}

func (a *Arithmetic) round(x float64) float64 {
	if a.Single {
		return float64(float32(x))
	}
	return x
}

func (a *Arithmetic) key(r reading, row []float64) int64 {
	x := a.input(row[r.feature])
	switch {
	case math.IsNaN(x) || r.zeroIsMissing && x == 0:
		if r.missingLeft {
			return missingLeft
		}
		return missingRight
	case !r.categorical:
		return ordered(x)
	case x <= -1 || x < 0 && !a.TruncateCodes || x > math.MaxInt32:
		return noCategory
	}
	return int64(x)
}

// limit returns the greatest key that goes left at a threshold.
func (a *Arithmetic) limit(threshold float64) int64 {
	if a.Strict {
		return ordered(threshold) - 1
	}
	return ordered(threshold)
}
