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
	// leafKey is the first of a row's keys. Leaves read it, and it is above no limit.
	leafKey = math.MinInt64
)

// reading is one way to turn a feature into a key.
type reading struct {
	feature                                 int32
	missingLeft, zeroIsMissing, categorical bool
}

// readingsOfFeature is how many there can be.
const readingsOfFeature = 8

// id tells readings apart, and is quicker to look up than one.
func (r reading) id() uint64 {
	id := uint64(r.feature) * readingsOfFeature
	if r.missingLeft {
		id++
	}
	if r.zeroIsMissing {
		id += 2
	}
	if r.categorical {
		id += 4
	}
	return id
}

// stride is the count of a row's keys.
func (f *Forest) stride() int { return 1 + len(f.readings) }

// readingOf returns a split's.
func (f *Forest) readingOf(n wideNode) reading { return f.readings[keyOf(n)-1] }

// ordered maps numbers to integers of the same order. Both zeros map to 0.
func ordered(x float64) int64 {
	// The sign of an input cannot be guessed, so this has no branch.
	bits := int64(math.Float64bits(x))
	sign := bits >> 63
	return (bits&math.MaxInt64 ^ sign) - sign
}

// orderedSingle is ordered for float32. Its results fit an int32, and so does the one before each.
func orderedSingle(x float32) int64 {
	bits := int32(math.Float32bits(x))
	sign := bits >> 31
	return int64((bits&math.MaxInt32 ^ sign) - sign)
}

// singleKeys reports whether the inputs are float32, so that keys and limits fit an int32.
func (a *Arithmetic) singleKeys() bool { return a.Single || a.SingleInput }

func (a *Arithmetic) ordered(x float64) int64 {
	if a.singleKeys() {
		return orderedSingle(float32(x))
	}
	return ordered(x)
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

// usual reports whether a number outside the zero band needs only to be rounded and ordered.
func (a *Arithmetic) usual(r reading) bool {
	return a.Missing == nil && !r.categorical && !r.zeroIsMissing
}

// keys writes those of one row.
func (a *Arithmetic) keys(keys []int64, readings []reading, row []float64) {
	keys[0], keys = leafKey, keys[1:][:len(readings)]
	single, band := a.singleKeys() && a.Missing == nil, a.ZeroBand
	for k := range readings {
		r := &readings[k]
		if x := row[r.feature]; single && !r.categorical && !r.zeroIsMissing && math.Abs(x) > band {
			keys[k] = orderedSingle(float32(x))
		} else {
			keys[k] = a.key(*r, x)
		}
	}
}

// columnKeys writes one reading's key of each row. Its loop is key's for the usual value.
func (a *Arithmetic) columnKeys(keys []int64, r reading, rows []float64, columns int) {
	usual, band, single := a.usual(r), a.ZeroBand, a.singleKeys()
	// Most values that come from a sparse matrix are one of these two.
	zero, missing := a.key(r, 0), a.key(r, math.NaN())
	for i := range keys {
		switch x := rows[i*columns+int(r.feature)]; {
		case math.Float64bits(x) == 0:
			keys[i] = zero
		case math.IsNaN(x):
			keys[i] = missing
		case !usual || !(math.Abs(x) > band):
			keys[i] = a.key(r, x)
		case single:
			keys[i] = orderedSingle(float32(x))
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
		return a.ordered(x)
	case x <= -1 || x < 0 && !a.TruncateCodes || x > math.MaxInt32:
		return noCategory
	}
	return int64(x)
}

// limit returns the greatest key that goes left at a threshold.
func (a *Arithmetic) limit(threshold float64) int64 {
	// A float64 threshold may lie between two float32 inputs.
	nearest := a.round(threshold)
	if a.singleKeys() {
		threshold, nearest = nearest, float64(float32(threshold))
	}
	if nearest > threshold || a.Strict && nearest == threshold {
		return a.ordered(threshold) - 1
	}
	return a.ordered(threshold)
}
