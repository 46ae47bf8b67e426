package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Input is a tensor in a model's metadata.
type Input struct {
	Name, Datatype string
	Shape          []int
}

// CSV says how to read a file where its content does not.
type CSV struct {
	// Header is "yes", "no", or "" to let the first row decide.
	Header string
	// Decimal is "comma", or anything else for a point.
	Decimal string
	// Ignore names the columns that are not sent.
	Ignore []string
	// Text names the columns that are sent as text, whatever they hold.
	Text []string
	// Say tells the user what was left out or assumed.
	Say func(format string, args ...any)
}

// column is one that is sent.
type column struct {
	// name is the model's for it, if it has one.
	name string
	// datatype is "" if the model does not tell.
	datatype string
	// index is its place in the file.
	index int
}

// columnsOf returns nil for a model that does not tell, or that takes no table.
func columnsOf(inputs []Input) (columns []column) {
	if len(inputs) == 1 && len(inputs[0].Shape) == 2 && inputs[0].Shape[1] > 0 && inputs[0].Shape[1] <= maxColumns {
		return slices.Repeat([]column{{datatype: inputs[0].Datatype}}, inputs[0].Shape[1])
	}
	for _, input := range inputs {
		if len(input.Shape) > 2 || len(input.Shape) == 2 && input.Shape[1] != 1 {
			return nil
		}
		columns = append(columns, column{name: input.Name, datatype: input.Datatype})
	}
	return columns
}

const maxColumns = 1 << 20

// Request returns the file's rows as V1 instances.
func (c CSV) Request(text []byte, inputs []Input) (Request, error) {
	records, err := c.readRecords(text)
	if err != nil {
		return Request{}, err
	}
	columns := columnsOf(inputs)
	if columns == nil && slices.ContainsFunc(inputs, func(input Input) bool { return len(input.Shape) > 2 || len(inputs) > 1 }) {
		return Request{}, fmt.Errorf("the model takes tensors, such as %s of shape %v, and not a table: send JSON", inputs[0].Name, inputs[0].Shape)
	}
	var header []string
	if isHeader, err := c.isHeader(records[0], columns); err != nil {
		return Request{}, err
	} else if isHeader {
		header, records = records[0].cells, records[1:]
	}
	if len(records) == 0 {
		return Request{}, errors.New("it has a header and no rows; if that is a row, give --header no")
	}
	if columns, err = c.arrange(header, records, columns); err != nil {
		return Request{}, err
	}
	for i := range columns {
		if header != nil && among(c.Text, header[columns[i].index]) {
			columns[i].datatype = "BYTES"
		} else if columns[i].datatype == "" {
			columns[i].datatype = c.guessType(records, columns[i].index)
		}
	}
	// A model that takes one list of texts has no name for it that a row could use.
	bare := len(inputs) == 1 && len(inputs[0].Shape) == 1 && inputs[0].Datatype == "BYTES"
	body, err := c.encode(header, records, columns, bare)
	return Request{Body: body}, err
}

// isHeader goes by the model's names, or else by text where a number belongs.
func (c CSV) isHeader(first record, columns []column) (bool, error) {
	if c.Header != "" {
		return c.Header == "yes", nil
	}
	names := map[string]bool{}
	for _, column := range columns {
		names[plain(column.name)] = column.name != ""
	}
	numbered, text, misplaced := len(first.cells) > 1, false, false
	for i, cell := range first.cells {
		if names[plain(cell)] {
			return true, nil
		}
		offset := 0
		if blank(first.cells[0]) {
			offset = 1
		}
		numbered = numbered && (i < offset || strings.TrimSpace(cell) == strconv.Itoa(i-offset))
		if _, err := c.value(cell, "FP64"); errors.Is(err, errNoNumber) {
			text, misplaced = true, misplaced || i >= len(columns) || columns[i].datatype != "BYTES"
		}
	}
	if numbered || text && !misplaced && !slices.ContainsFunc(columns, func(c column) bool { return c.datatype != "BYTES" }) {
		return false, fmt.Errorf("line %d could be a header or a row: give --header yes or --header no", first.line)
	}
	return misplaced, nil
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return plain(other) == plain(name) })
}

// plain is a name as it is compared where there is no exact match.
func plain(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " "))
}

func (c CSV) encode(header []string, records []record, columns []column, bare bool) ([]byte, error) {
	keys := make([][]byte, len(columns))
	opening, closing := "[", "]"
	if bare {
		opening, closing = "", ""
	} else if columns[0].name != "" {
		opening, closing = "{", "}"
		for i, column := range columns {
			key, _ := json.Marshal(column.name)
			keys[i] = append(key, ':')
		}
	}
	body := []byte(`{"instances":[`)
	for _, row := range records {
		body = append(body, opening...)
		for i, column := range columns {
			value, err := c.value(row.cells[column.index], column.datatype)
			if err != nil {
				label := strconv.Itoa(column.index + 1)
				if header != nil {
					label = strconv.Quote(header[column.index])
				}
				return nil, fmt.Errorf("line %d, column %s: %.64q %w", row.line, label, row.cells[column.index], err)
			}
			body = append(append(append(body, keys[i]...), value...), ',')
		}
		body = append(append(body[:len(body)-1], closing...), ',')
	}
	return append(body[:len(body)-1], "]}"...), nil
}
