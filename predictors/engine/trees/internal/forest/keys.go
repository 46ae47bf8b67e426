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
	// The sign of an input cannot be guessed, so this has no branch.
	bits := int64(math.Float64bits(x))
	sign := bits >> 63
	return (bits&math.MaxInt64 ^ sign) - sign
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

// keys writes those of one row.
func (a *Arithmetic) keys(keys []int64, readings []reading, row []float64) {
	for k, r := range readings {
		keys[k] = a.key(r, row[r.feature])
	}
}

// columnKeys writes one reading's key of each row. Its loop is key's for the usual value.
func (a *Arithmetic) columnKeys(keys []int64, r reading, rows []float64, columns int) {
	usual, band, single := a.Missing == nil && !r.categorical && !r.zeroIsMissing, a.ZeroBand, a.Single || a.SingleInput
	for i := range keys {
		switch x := rows[i*columns+r.feature]; {
		case !usual || !(math.Abs(x) > band):
			keys[i] = a.key(r, x)
		case single:
			keys[i] = ordered(float64(float32(x)))
		default:
			keys[i] = ordered(x)
		}
	}
}

func (a *Arithmetic) key(r reading, x float64) int64 {
	x = a.input(x)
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
