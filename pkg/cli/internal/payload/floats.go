package payload

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// asTrained returns a JSON number as training most likely read it. pandas.read_csv rounds long numbers incorrectly, and an
// encoder or a quantile can tell the two floats apart. So it returns pandas' float, unless the categories have only the
// exact one.
func (c *column) asTrained(number string) string {
	const exactDigits = 15
	if len(number) <= exactDigits && !strings.ContainsAny(number, "eE") || !strings.ContainsAny(number, ".eE") {
		return number
	}
	exact, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	read := pandasFloat(number)
	if read == exact || math.IsInf(read, 0) || slices.Contains(c.Categories, any(exact)) && !slices.Contains(c.Categories, any(read)) {
		return number
	}
	return strconv.FormatFloat(read, 'e', -1, 64)
}

// pandasFloat adds up the first 17 digits in floating point, and then scales by a power of ten, as pandas does.
func pandasFloat(number string) float64 {
	const maxDigits, maxPower = 17, 308
	mantissa, exponent, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(number, "-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := (whole + fraction)[:min(len(whole)+len(fraction), maxDigits)]
	x := 0.0
	for _, digit := range digits {
		x = float64(x*10) + float64(digit-'0') // the conversion forbids a fused multiply-add
	}
	if number[0] == '-' {
		x = -x
	}
	power, _ := strconv.ParseInt(cmp.Or(exponent, "0"), 10, 32)
	switch power += int64(len(whole) - len(digits)); {
	case x == 0:
		return x
	case power >= 0:
		return x * powerOfTen(power)
	case power < -maxPower:
		return x / powerOfTen(-maxPower-power) / powerOfTen(maxPower)
	}
	return x / powerOfTen(-power)
}

// powerOfTen is rounded correctly, which math.Pow10 is not.
func powerOfTen(n int64) float64 {
	if n >= 0 && n <= 22 { // these are exact
		return math.Pow10(int(n))
	}
	x, _ := strconv.ParseFloat("1e"+strconv.FormatInt(n, 10), 64)
	return x
}
