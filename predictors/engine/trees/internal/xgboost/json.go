package xgboost

import (
	"bytes"
	"strconv"

	"github.com/salver-dev/salver/predictors/internal/jsonscan"
)

func decodeJSON(data []byte) (any, error) {
	s := jsonscan.New(data)
	value, err := jsonValue(s, 0)
	if err != nil {
		return nil, err
	}
	return value, s.End()
}

func jsonValue(s *jsonscan.Scanner, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	switch s.Peek() {
	case jsonscan.Object:
		fields := map[string]any{}
		err := s.Object(func(key []byte) (err error) {
			fields[string(key)], err = jsonValue(s, depth+1)
			return err
		})
		return fields, err
	case jsonscan.List:
		var items listBuilder
		err := s.List(func(int) error {
			if s.Peek() == jsonscan.Number {
				x, err := jsonNumber(s)
				items.addNumber(x)
				return err
			}
			value, err := jsonValue(s, depth+1)
			items.add(value)
			return err
		})
		return items.value(), err
	case jsonscan.String:
		text, err := s.Text()
		return string(text), err
	case jsonscan.Number:
		return jsonNumber(s)
	case jsonscan.Bool:
		return s.Bool()
	case jsonscan.Null:
		return nil, s.Null()
	}
	return nil, s.Unexpected("a value")
}

// jsonNumber rounds a fraction straight to float32, as XGBoost does, and keeps an integer whole.
func jsonNumber(s *jsonscan.Scanner) (float64, error) {
	text, err := s.Number()
	if err != nil {
		return 0, err
	}
	bits := 64
	if bytes.ContainsAny(text, ".eE") {
		bits = 32
	}
	x, _ := strconv.ParseFloat(string(text), bits) // only overflow is left, which gives an infinity
	return x, nil
}
