package payload

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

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
	// Keep names the columns that go to the output. They are sent only if the model may need them.
	Keep []string
	// SkipUnread leaves out the columns that the model drops. A candidate beside it may read them.
	SkipUnread bool
	// Positional sends the rows of a file with no header as lists, even if the model has names.
	Positional bool
	// Say tells the user what was left out or assumed.
	Say func(format string, args ...any)
}

// Stream reads a file's rows as the model takes them.
type Stream struct {
	Layout
	// Header is nil if the file has none.
	Header []string

	records *recordReader
	encoder encoder
	head    []record
}

// Row is one row of a file.
type Row struct {
	Line int
	// Cells are the row as the file has it. Values has the Layout's columns as JSON, unless Err is set.
	Cells, Values []string
	Err           error
}

// Open infers the columns and their types from the start of a file, which is bounded by rows and by size in bytes.
func (c CSV) Open(text io.Reader, model Model, rows int, size int64) (*Stream, error) {
	columns, err := model.columns()
	if err != nil {
		return nil, err
	}
	s := &Stream{}
	if s.records, err = c.newRecordReader(text, len(columns)); err != nil {
		return nil, err
	}
	if s.head, err = s.records.take(rows, size); err != nil {
		return nil, err
	} else if len(s.head) == 0 {
		return nil, errors.New("it has no rows")
	}
	// A title has fewer cells than every row.
	if len(s.head) > 1 && !slices.ContainsFunc(s.head[1:], func(r record) bool { return r.rowErr == nil }) {
		return nil, s.head[1].rowErr
	}
	if isHeader, err := c.isHeader(s.head, columns); err != nil {
		return nil, err
	} else if isHeader {
		s.Header, s.head = s.head[0].cells, s.head[1:]
	}
	if len(s.head) == 0 {
		return nil, errors.New("it has a header and no rows; if that is a row, give --header no")
	}
	bare := model.takesBareValues(columns)
	if columns, err = c.arrange(s.Header, s.head, columns); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.head, record.blank); i >= 0 && len(columns) > 1 {
		c.Say("Line %d has no value. It is sent as a row of missing values, as pandas.read_csv reads it. If it is no row, delete it.", s.head[i].line)
	}
	s.encoder = c.newEncoder(s.Header, s.head, columns)
	s.Layout = layoutOf(columns, bare)
	return s, nil
}

// Next returns at most the given number of rows, of about size bytes in all. It returns none at the end of the file.
func (s *Stream) Next(most int, size int64) (rows []Row, err error) {
	if len(s.head) == 0 {
		if s.head, err = s.records.take(most, size); err != nil {
			return nil, err
		} else if len(s.head) == 0 {
			s.encoder.sayAssumptions()
		}
	}
	rows = make([]Row, min(most, len(s.head)))
	for i, row := range s.head[:len(rows)] {
		rows[i] = Row{Line: row.line, Cells: row.cells}
		rows[i].Values, rows[i].Err = s.encoder.encode(row)
	}
	s.head = s.head[len(rows):]
	return rows, nil
}

// Read returns all of a file's rows.
func (c CSV) Read(text []byte, model Model) (*Table, error) {
	s, err := c.Open(bytes.NewReader(text), model, math.MaxInt, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	t := &Table{}
	for _, row := range s.head {
		if row.cells, err = s.encoder.encode(row); err != nil {
			return nil, err
		}
		t.rows = append(t.rows, row)
	}
	s.encoder.sayAssumptions()
	if c.Positional && s.Header == nil {
		s.Columns[0].Name = ""
	}
	t.before, t.after = s.Frame()
	return t, nil
}

// Arrange matches the columns of a file that is no CSV, and has types of its own.
func (c CSV) Arrange(header []string, model Model) (Layout, error) {
	columns, err := model.columns()
	if err != nil {
		return Layout{}, err
	}
	bare := model.takesBareValues(columns)
	// pandas stores an index that has no name in this way.
	header = slices.Clone(header)
	if i := slices.Index(header, "__index_level_0__"); i >= 0 {
		if index := slices.IndexFunc(columns, func(c column) bool { return c.Index }); index >= 0 {
			header[i] = columns[index].name
		} else {
			c.Ignore = append(slices.Clone(c.Ignore), header[i])
		}
	}
	columns, err = c.arrange(header, []record{{cells: header}}, columns)
	return layoutOf(columns, bare), err
}

// ArrangeByPosition is Arrange for rows that are lists of a width.
func (c CSV) ArrangeByPosition(width int, model Model) (Layout, error) {
	columns, err := model.columns()
	if err != nil {
		return Layout{}, err
	}
	bare, named := model.takesBareValues(columns), len(columns) > 0
	columns, err = c.arrange(nil, []record{{cells: slices.Repeat([]string{"0"}, width)}}, columns)
	return layoutOf(columns, bare || !named && width == 1), err
}

// Find returns the index of a column that the user has named, or -1. An exact match wins over a normalized one.
func Find(header []string, name string) int {
	if i := slices.IndexFunc(header, func(own string) bool { return trimCell(own) == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(header, func(own string) bool { return containsName([]string{name}, own) })
}

// isHeader goes by the model's names, or else by text where a number belongs.
func (c CSV) isHeader(records []record, columns []column) (bool, error) {
	const maxTitleLines = 20
	if c.Header != "" {
		return c.Header == "yes", nil
	}
	names := map[string]bool{}
	for _, column := range columns {
		names[normalizeName(column.name)] = column.name != ""
	}
	isName := func(cell string) bool { return names[normalizeName(trimCell(cell))] }
	first := records[0]
	if slices.ContainsFunc(first.cells, isName) {
		return true, nil
	}
	numbered, text, misplaced := len(first.cells) > 1, false, false
	for i, cell := range first.cells {
		offset := 0
		if blank(first.cells[0]) {
			offset = 1
		}
		numbered = numbered && (i < offset || strings.TrimSpace(cell) == strconv.Itoa(i-offset))
		if !c.isNumber(cell) {
			text, misplaced = true, misplaced || i >= len(columns) || columns[i].datatype != "BYTES" && !columns[i].untyped
		}
	}
	for _, later := range records[1:min(len(records), maxTitleLines)] {
		others := slices.DeleteFunc(slices.Clone(later.cells), isName)
		if named := len(later.cells) - len(others); named > 1 || named == 1 && misplaced {
			return false, fmt.Errorf("line %d names the model's columns, so line %d seems to be a title: remove all above the header", later.line, first.line)
		}
	}
	if numbered || text && !misplaced && !slices.ContainsFunc(columns, func(c column) bool { return c.datatype != "BYTES" && !c.untyped }) {
		return false, fmt.Errorf("line %d could be a header or a row: give --header yes or --header no", first.line)
	}
	// Several names that are not the model's are refused later, and with no metadata they are the rows' keys.
	if misplaced && (len(columns) == 1 || len(columns) > 1 && columns[0].name == "") {
		c.Say("Line %d is taken for a header, and is not sent. If it is a row, give --header no.", first.line)
	}
	return misplaced, nil
}

func containsName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return normalizeName(trimCell(other)) == normalizeName(trimCell(name)) })
}

// normalizeName is a name as it is compared where there is no exact match.
func normalizeName(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " "))
}
