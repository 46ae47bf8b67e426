package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	errNoNumber = errors.New("is not a number; leave a cell empty for a missing value")
	// numeral has a sign, digits without leading zeros, a fraction and an exponent.
	numeral = regexp.MustCompile(`^([-+]?)0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
	// withComma could have a decimal comma, or commas between thousands.
	withComma = regexp.MustCompile(`^[-+]?[\d.]*\d,[\d,.]*\d([eE][-+]?\d+)?$`)
	code      = regexp.MustCompile(`^\s*0\d`)
)

// words are what programs write in a column of numbers, beside pandasNAValues.
var words = map[string]string{
	"na": "null", "n/a": "null", "#n/a": "null", "<na>": "null", "nan": "null", "null": "null", "none": "null", `\n`: "null",
	"inf": "Infinity", "+inf": "Infinity", "infinity": "Infinity", "-inf": "-Infinity", "-infinity": "-Infinity", "true": "true", "false": "false",
}

// cell returns a cell as JSON. textual is nil unless the column holds text.
func (c CSV) cell(cell string, of *column, textual *textColumn) (string, error) {
	if textual != nil {
		if text, present := textual.read(cell); present {
			return quote(text), nil
		}
		return "null", nil
	}
	switch text := trimCell(cell); {
	case of.datatype != "BYTES":
		number, err := c.number(cell)
		return of.asTrained(number), err
	case text == "NaT" || slices.Contains(pandasNAValues, text):
		return "null", nil
	case !slices.Contains(nestedDtypes, of.Dtype):
		return quote(text), nil
	case !json.Valid([]byte(text)):
		return "", fmt.Errorf("is not JSON, and the model takes a %s there: write the column with json.dumps", of.Dtype)
	default:
		return text, nil
	}
}

// number returns a cell as JSON, with all its digits.
func (c CSV) number(cell string) (string, error) {
	if c.Decimal != "comma" && isPlainNumber(cell) {
		return cell, nil
	}
	text := trimCell(cell)
	if slices.Contains(pandasNAValues, text) {
		return "null", nil
	}
	if word, ok := words[strings.ToLower(text)]; ok {
		return word, nil
	}
	switch {
	case c.Decimal == "comma" && strings.Contains(text, ".") && (numeral.MatchString(text) || withComma.MatchString(text)):
		return "", errors.New("has a point, and --decimal is comma: remove the marks between thousands, or the flag")
	case c.Decimal == "comma":
		text = strings.Replace(text, ",", ".", 1)
	case withComma.MatchString(text):
		return "", errors.New("has a comma: give --decimal comma if that is the decimal mark, and remove marks between thousands")
	}
	parts := numeral.FindStringSubmatch(strings.Replace(text, "−", "-", 1))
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

// isPlainNumber is a quick test for most cells: digits that are JSON as they stand.
func isPlainNumber(cell string) bool {
	whole, fraction, point := strings.Cut(strings.TrimPrefix(cell, "-"), ".")
	return areDigits(whole) && (whole[0] != '0' || len(whole) == 1) && (!point || areDigits(fraction))
}

func areDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// isNumber reports whether a cell holds a number or a missing value.
func (c CSV) isNumber(cell string) bool {
	_, err := c.number(cell)
	return !errors.Is(err, errNoNumber)
}

// guessType is for a column whose type the model does not tell. One word makes it text. So does a code such as
// 007, unless a schema shows that the model is one of pandas', which would have read a number.
func (c CSV) guessType(records []record, of column, label string) string {
	if len(of.Categories) > 0 {
		if _, isText := of.Categories[0].(string); isText {
			return "BYTES"
		}
	}
	if slices.ContainsFunc(records, func(r record) bool { return !c.isNumber(r.cells[of.index]) }) {
		return "BYTES"
	}
	if i := slices.IndexFunc(records, func(r record) bool { return code.MatchString(r.cells[of.index]) }); i >= 0 && of.untyped {
		c.Say("Column %s has the code %.40q, which is sent as a number, as pandas.read_csv reads it. If the model was trained on it as text, the answers will be wrong: name the column in --text-columns.",
			label, records[i].cells[of.index])
	} else if i >= 0 {
		c.Say("Column %s is sent as text, as it has the code %.40q. If it holds numbers, remove the zeros before them.", label, records[i].cells[of.index])
		return "BYTES"
	}
	return "FP64"
}
