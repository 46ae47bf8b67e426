package jsonscan

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

const (
	// maxDigits is how many always fit in 64 bits.
	maxDigits = 19
	// maxScale is the greatest power of five that does.
	maxScale = 27
	// maxExact is the greatest power of ten that a float64 holds exactly.
	maxExact = 22
)

var (
	tens      = powers[uint64](10, maxDigits)
	fives     = powers[uint64](5, maxScale)
	exactTens = powers[float64](10, maxExact)
)

func powers[T uint64 | float64](base T, greatest int) (all [32]T) {
	all[0] = 1
	for i := range greatest {
		all[i+1] = all[i] * base
	}
	return all
}

// Float reads a number, rounded as by strconv.ParseFloat. An overflow gives an infinity, as in Python.
func (s *Scanner) Float() (float64, error) {
	if x, _, ok := s.PlainNumber(); ok {
		return x, nil
	}
	text, err := s.Number()
	x, _ := strconv.ParseFloat(string(text), 64)
	return x, err
}

// PlainNumber reads a number of a usual length and size, and else nothing. An integer is then exact.
func (s *Scanner) PlainNumber() (x float64, integer, ok bool) {
	s.skipSpace()
	x, end, integer := decimal(s.data, s.pos)
	if end == 0 {
		return 0, false, false
	}
	s.pos = end
	return x, integer, true
}

// AppendFloats reads a list that has only numbers, and null for NaN. Of any other it reads nothing.
// The integer -0 is 0, as in Python.
func (s *Scanner) AppendFloats(values []float64) (_ []float64, ok bool) {
	data, before, out := s.data, s.pos, values
	for more := s.take('['); more; {
		out, s.pos = appendShort(out, data, s.pos)
		s.skipSpace()
		x, end, integer := decimal(data, s.pos)
		if integer && x == 0 {
			x = 0
		}
		if end > 0 && end+1 < len(data) && data[end] == ',' {
			if out, s.pos = append(out, x), end+1; data[end+1] == ' ' {
				s.pos++
			}
			continue
		}
		var err error
		if end > 0 {
			s.pos = end
		} else if x = math.NaN(); !s.takeWord("null") {
			if s.Peek() != Number {
				break
			}
			x, err = s.Float()
		}
		if out, more = append(out, x), err == nil && s.take(','); err == nil && !more && s.take(']') {
			return out, true
		}
	}
	s.pos = before
	return values, false
}

// appendShort reads numbers for as long as each fits one word with its comma, as "-12.3456," does without its sign.
// The next number's place then depends on a single load, and no branch depends on a number's length.
func appendShort(out []float64, text []byte, at int) (_ []float64, end int) {
	for at+10 <= len(text) && len(out) < cap(out) {
		var negative uint64
		if text[at] == '-' {
			negative = 1
		}
		start := at + int(negative)
		word := binary.LittleEndian.Uint64(text[start:]) ^ '0'*ones
		others := notDigits(word)
		// These are in bits: where the whole part ends, and where the number does.
		whole := uint(bits.TrailingZeros64(others)) & 0x78
		length, point := whole, uint(0)
		if byte(word>>(whole%64)) == '.'^'0' {
			length, point = uint(bits.TrailingZeros64(others&(others-1)))&0x78, 8
		}
		if whole == 0 || length == 64 || byte(word>>(length%64)) != ','^'0' || length == whole+8 || whole > 8 && byte(word) == 0 {
			break
		}
		before := uint64(1)<<(whole%64) - 1
		mantissa := eightDigits((word&before | word>>point&^before) << ((64 - length + point) % 64))
		if mantissa|uint64(point) == 0 {
			negative = 0
		}
		x := float64(int64(mantissa)) / exactTens[(length-whole-point)/8%32]
		out = append(out, math.Float64frombits(math.Float64bits(x)|negative<<63))
		if at = start + int(length/8) + 1; text[at] == ' ' {
			at++
		}
	}
	return out, at
}

const ones = 0x0101010101010101

// notDigits marks the bytes above 9 with their top bit. A byte from 0x8a on may mark the next one too.
func notDigits(word uint64) uint64 { return (word | (word + 0x76*ones)) & (0x80 * ones) }

// eightDigits returns the number whose digits are the bytes of a word, from the lowest.
func eightDigits(word uint64) uint64 {
	word = (10*word + word>>8) & 0x00ff00ff00ff00ff
	word = (100*word + word>>16) & 0x0000ffff0000ffff
	return (10000*word + word>>32) & math.MaxUint32
}

// decimal reads the JSON number at an index, and returns where it ends. That is 0 for what it leaves to
// strconv: no number, more than 19 digits, an integer past 2^53, or a size far from 1.
func decimal(text []byte, at int) (x float64, end int, integer bool) {
	if at >= len(text) {
		return 0, 0, false
	}
	// The sign cannot be guessed, and so takes no branch.
	var negative uint64
	if text[at] == '-' {
		negative = 1
	}
	at += int(negative)

	var mantissa uint64
	for end = at; end < len(text) && text[end]-'0' <= 9; end++ {
		mantissa = 10*mantissa + uint64(text[end]-'0')
	}
	count, scale := end-at, 0
	if count == 0 || count > 1 && text[at] == '0' {
		return 0, 0, false
	}
	if integer = true; end < len(text) && text[end] == '.' {
		start := end + 1
		count -= int(1 - min(mantissa, 1)) // a lone zero takes no room
		if mantissa, end = moreDigits(text, start, mantissa); end == start {
			return 0, 0, false
		}
		scale, integer = end-start, false
		for i := start; count+scale > maxDigits && text[at] == '0' && i < end && text[i] == '0'; i++ {
			count--
		}
	}
	if count+scale > maxDigits {
		return 0, 0, false
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		var exponent int
		if exponent, end = exponentAt(text, end+1); end == 0 {
			return 0, 0, false
		}
		scale, integer = scale-exponent, false
	}

	switch {
	// Both are exact, so one operation rounds once.
	case mantissa < 1<<53 && uint(scale) <= maxExact:
		x = float64(int64(mantissa)) / exactTens[scale]
	case mantissa < 1<<53 && uint(-scale) <= maxExact:
		x = float64(int64(mantissa)) * exactTens[-scale]
	case mantissa != 0 && scale > 0 && scale <= maxScale:
		x = quotient(mantissa, scale)
	default:
		return 0, 0, false
	}
	return math.Float64frombits(math.Float64bits(x) | negative<<63), end, integer
}

// moreDigits takes eight bytes at a time, and finds how many are digits with no branch.
func moreDigits(text []byte, at int, mantissa uint64) (_ uint64, end int) {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:]) ^ '0'*ones
		n := bits.TrailingZeros64(notDigits(word)) / 8
		if mantissa = mantissa*tens[n] + eightDigits(word<<(64-8*uint(n))); n < 8 {
			return mantissa, at + n
		}
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		mantissa = 10*mantissa + uint64(text[at]-'0')
	}
	return mantissa, at
}

// exponentAt returns 0 for the end unless there are one to three digits.
func exponentAt(text []byte, at int) (exponent, end int) {
	sign := 1
	if at < len(text) && (text[at] == '-' || text[at] == '+') {
		sign, at = int(',')-int(text[at]), at+1 // in ASCII the comma lies between the two
	}
	digits, end := moreDigits(text, at, 0)
	if end == at || end > at+3 {
		return 0, 0
	}
	return sign * int(digits), end
}

// quotient returns mantissa / 10^scale. It divides by 5^scale to over 60 bits, and keeps in the last bit
// whether anything was left over. The conversion then rounds as it would the exact value.
func quotient(mantissa uint64, scale int) float64 {
	divisor := fives[scale]
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(divisor)
	mantissa, divisor = mantissa<<(up%64), divisor<<(down%64)
	q, rest := bits.Div64(mantissa>>2, mantissa<<62, divisor)
	x := float64(int64(q | min(rest, 1)))
	return math.Float64frombits(math.Float64bits(x) + uint64(down-up-62-scale)<<52)
}
