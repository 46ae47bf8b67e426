package payload

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	errNoNumber = errors.New("is not a number; leave a cell empty for a missing value")
	// number has a sign, digits without leading zeros, a fraction and an exponent.
	number = regexp.MustCompile(`^([-+]?)0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
	// withComma could have a decimal comma, or commas between thousands.
	withComma = regexp.MustCompile(`^[-+]?[\d.]*\d,[\d,.]*\d([eE][-+]?\d+)?$`)
	code      = regexp.MustCompile(`^\s*0\d`)
)

// words are what programs write in a column of numbers. In a column of text they stay text.
var words = map[string]string{
	"": "null", "na": "null", "n/a": "null", "#n/a": "null", "<na>": "null", "nan": "null", "null": "null", "none": "null", `\n`: "null",
	"inf": "Infinity", "infinity": "Infinity", "-inf": "-Infinity", "-infinity": "-Infinity", "true": "true", "false": "false",
}

// value returns a cell as JSON. A number keeps its digits, so that only the server rounds.
func (c CSV) value(cell, datatype string) (string, error) {
	text := strings.TrimSpace(cell)
	if datatype == "BYTES" && text != "" {
		quoted, err := json.Marshal(text)
		return string(quoted), err
	}
	if word, ok := words[strings.ToLower(text)]; ok {
		return word, nil
	}
	switch {
	case c.Decimal == "comma" && strings.Contains(text, ".") && (number.MatchString(text) || withComma.MatchString(text)):
		return "", errors.New("has a point, and --decimal is comma: remove the marks between thousands, or the flag")
	case c.Decimal == "comma":
		text = strings.Replace(text, ",", ".", 1)
	case withComma.MatchString(text):
		return "", errors.New("has a comma: give --decimal comma if that is the decimal mark, and remove marks between thousands")
	}
	parts := number.FindStringSubmatch(strings.Replace(text, "−", "-", 1))
	if parts == nil || !strings.ContainsAny(strings.TrimSuffix(text, parts[4]), "0123456789") {
		return "", errNoNumber
	}
	sign, whole, fraction, exponent := strings.TrimPrefix(parts[1], "+"), parts[2], parts[3], parts[4]
	if whole == "" {
		whole = "0"
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return sign + whole + fraction + exponent, nil
}

// guessType is for a model that does not tell. One word, or one code such as 007, makes a column text.
func (c CSV) guessType(records []record, index int) string {
	if slices.ContainsFunc(records, func(r record) bool {
		_, err := c.value(r.cells[index], "FP64")
		return errors.Is(err, errNoNumber) || code.MatchString(r.cells[index])
	}) {
		return "BYTES"
	}
	return "FP64"
}
