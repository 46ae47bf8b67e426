package xgboost

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

var errCutShort = errors.New("it ends in the middle of a value")

// numberSizes gives the bytes of each numeric type of Universal Binary JSON, by its marker.
var numberSizes = [256]int{'i': 1, 'U': 1, 'I': 2, 'l': 4, 'L': 8, 'd': 4, 'D': 8}

// isUBJSON tells the encodings apart: a key starts with the type of its length, never with a quote.
func isUBJSON(data []byte) bool {
	return len(data) > 1 && data[0] == '{' && numberSizes[data[1]] > 0
}

// ubjson reads Universal Binary JSON. Every length is checked against the bytes that are left.
type ubjson struct {
	rest []byte
}

func decodeUBJSON(data []byte) (any, error) {
	u := ubjson{data}
	value, err := u.value(0)
	if err == nil && len(u.rest) > 0 {
		err = errors.New("more data follows the model")
	}
	if err != nil {
		return nil, fmt.Errorf("invalid UBJSON at byte %d: %w", len(data)-len(u.rest), err)
	}
	return value, nil
}

func (u *ubjson) value(depth int) (any, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	marker, err := u.marker()
	if err != nil {
		return nil, err
	}
	switch marker {
	case '{':
		return u.object(depth)
	case '[':
		if u.take('$') {
			return u.typedList()
		}
		return u.list(depth)
	case 'S':
		return u.text()
	case 'T':
		return 1.0, nil
	case 'F':
		return 0.0, nil
	case 'Z':
		return nil, nil
	}
	return u.number(marker)
}

func (u *ubjson) object(depth int) (any, error) {
	fields := map[string]any{}
	for !u.take('}') {
		key, err := u.text()
		if err != nil {
			return nil, err
		}
		if fields[key], err = u.value(depth + 1); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (u *ubjson) list(depth int) (any, error) {
	more := func(int) bool { return !u.take(']') }
	if u.take('#') {
		count, err := u.length(1)
		if err != nil {
			return nil, err
		}
		more = func(i int) bool { return i < count }
	}
	var items listBuilder
	for i := 0; more(i); i++ {
		value, err := u.value(depth + 1)
		if err != nil {
			return nil, err
		}
		items.add(value)
	}
	return items.value(), nil
}

func (u *ubjson) typedList() (any, error) {
	marker, err := u.marker()
	if err != nil {
		return nil, err
	}
	if numberSizes[marker] == 0 || !u.take('#') {
		return nil, fmt.Errorf("a list of type %q is not a counted list of numbers", marker)
	}
	count, err := u.length(numberSizes[marker])
	if err != nil {
		return nil, err
	}
	numbers := make([]float64, count)
	u.fill(numbers, marker)
	return numbers, nil
}

func (u *ubjson) text() (string, error) {
	n, err := u.length(1)
	if err != nil {
		return "", err
	}
	text := string(u.rest[:n])
	u.rest = u.rest[n:]
	return text, nil
}

// length reads how many items follow, each of which takes at least size bytes.
func (u *ubjson) length(size int) (int, error) {
	marker, err := u.marker()
	if err != nil {
		return 0, err
	}
	n, err := u.number(marker)
	switch {
	case err != nil:
		return 0, err
	case n < 0 || n != math.Trunc(n):
		return 0, fmt.Errorf("%v is no length", n)
	case n > float64(len(u.rest)/size):
		return 0, errCutShort
	}
	return int(n), nil
}

func (u *ubjson) number(marker byte) (float64, error) {
	size := numberSizes[marker]
	if size == 0 {
		return 0, fmt.Errorf("unexpected type %q", marker)
	}
	if len(u.rest) < size {
		return 0, errCutShort
	}
	var one [1]float64
	u.fill(one[:], marker)
	return one[0], nil
}

// fill reads numbers of one type, whose bytes are known to be there.
func (u *ubjson) fill(numbers []float64, marker byte) {
	raw, size := u.rest, numberSizes[marker]
	u.rest = raw[len(numbers)*size:]
	for i := range numbers {
		switch raw := raw[i*size:]; marker {
		case 'd':
			numbers[i] = float64(math.Float32frombits(binary.BigEndian.Uint32(raw)))
		case 'l':
			numbers[i] = float64(int32(binary.BigEndian.Uint32(raw)))
		case 'i':
			numbers[i] = float64(int8(raw[0]))
		case 'U':
			numbers[i] = float64(raw[0])
		case 'I':
			numbers[i] = float64(int16(binary.BigEndian.Uint16(raw)))
		case 'L':
			numbers[i] = float64(int64(binary.BigEndian.Uint64(raw)))
		default:
			numbers[i] = math.Float64frombits(binary.BigEndian.Uint64(raw))
		}
	}
}

func (u *ubjson) marker() (byte, error) {
	if len(u.rest) == 0 {
		return 0, errCutShort
	}
	marker := u.rest[0]
	u.rest = u.rest[1:]
	return marker, nil
}

func (u *ubjson) take(marker byte) bool {
	ok := len(u.rest) > 0 && u.rest[0] == marker
	if ok {
		u.rest = u.rest[1:]
	}
	return ok
}
