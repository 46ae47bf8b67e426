package payload

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Layout has the columns of a file that a model is sent.
type Layout struct {
	Columns []Sent
	// Bare says that a row is one value, with no name or list around it.
	Bare bool
}

// Sent is one column of a Layout.
type Sent struct {
	// Name is the model's name for the column, or "". Position is the column's index in the file.
	Name     string
	Position int
	// Datatype is "" if the model does not tell, and Dtype is its schema's.
	Datatype, Dtype string
}

// Nested reports whether the column's text is JSON.
func (s Sent) Nested() bool { return slices.Contains(nestedDtypes, s.Dtype) }

var nestedDtypes = []string{"list", "array", "dict", "json"}

func layoutOf(columns []column, bare bool) Layout {
	layout := Layout{Bare: bare}
	for _, c := range columns {
		layout.Columns = append(layout.Columns, Sent{c.name, c.index, c.datatype, c.dtype()})
		if c.untyped && c.datatype != "BYTES" {
			layout.Columns[len(layout.Columns)-1].Datatype = ""
		}
	}
	return layout
}

// Frame returns what precedes each column's value in a V1 row, and what ends the row.
func (l Layout) Frame() (before []string, after string) {
	before = slices.Repeat([]string{","}, len(l.Columns))
	switch {
	case l.Bare:
		before[0] = ""
	case l.Columns[0].Name == "":
		before[0], after = "[", "]"
	default:
		before[0], after = "{", "}"
		for i, column := range l.Columns {
			before[i] += quote(column.Name) + ":"
		}
	}
	return before, after
}

// encoder writes the cells of a row as JSON.
type encoder struct {
	CSV
	columns []column
	// labels name the columns in messages. textual is nil for one that holds no text.
	labels  []string
	textual []*textColumn
}

// newEncoder goes by some rows where the model does not know a column's type.
func (c CSV) newEncoder(header []string, records []record, columns []column) encoder {
	var guessed []string
	e := encoder{c, columns, make([]string, len(columns)), make([]*textColumn, len(columns))}
	for i := range columns {
		column, written := &columns[i], ""
		if e.labels[i] = strconv.Itoa(column.index + 1); header != nil {
			written = header[column.index]
			e.labels[i] = strconv.Quote(trimCell(written))
		}
		verbatim := header != nil && containsName(c.Text, trimCell(written))
		if verbatim {
			column.datatype, column.Dtype = "BYTES", ""
		} else if column.datatype == "" {
			if column.datatype = c.guessType(records, *column, e.labels[i]); column.untyped && !column.Optional && column.Categories == nil {
				guessed = append(guessed, e.labels[i])
			}
		}
		if column.datatype == "BYTES" && slices.Contains([]string{"", "str", "string", "object"}, column.dtype()) {
			e.textual[i] = newTextColumn(*column, written, verbatim)
		}
	}
	if len(guessed) > 0 {
		c.Say("The model does not know the types of these columns, so they are read as pandas.read_csv would guess them: %s. --text-columns keeps a column as text.",
			strings.Join(guessed[:min(len(guessed), 10)], ", "))
	}
	return e
}

func (e encoder) encode(row record) (values []string, err error) {
	if row.rowErr != nil {
		return nil, row.rowErr
	}
	values = make([]string, len(e.columns))
	for i := range e.columns {
		cell := row.cells[e.columns[i].index]
		if values[i], err = e.cell(cell, &e.columns[i], e.textual[i]); err != nil {
			return nil, fmt.Errorf("line %d, column %s: %.64q %w", row.line, e.labels[i], cell, err)
		}
	}
	return values, nil
}

func (e encoder) sayAssumptions() {
	for i, column := range e.textual {
		if column != nil {
			column.sayAssumptions(e.Say, e.labels[i])
		}
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
