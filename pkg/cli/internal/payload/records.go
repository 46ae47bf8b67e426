package payload

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// record is a row of the file, and the line that it starts on.
type record struct {
	line  int
	cells []string
}

func blank(cell string) bool { return strings.TrimSpace(cell) == "" }

func (r record) blank() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return !blank(cell) })
}

func reader(text []byte, delimiter rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	return r
}

// delimiterOf takes the first that parts the first row. The comma comes last, as it may be a decimal mark.
func delimiterOf(text []byte) rune {
	for _, delimiter := range "\t;|" {
		if cells, err := reader(text, delimiter).Read(); err == nil && len(cells) > 1 {
			return delimiter
		}
	}
	return ','
}

// readRecords returns rows of one width, without the blank ones.
func (c CSV) readRecords(text []byte) (records []record, err error) {
	if !utf8.Valid(text) {
		line := 1 + slices.IndexFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool { return !utf8.Valid(line) })
		return nil, fmt.Errorf("line %d is not UTF-8: save the file as CSV in UTF-8", line)
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	// Excel names the delimiter in a line of its own.
	if bytes.HasPrefix(text, []byte("sep=")) && bytes.Contains(text, []byte("\n")) {
		text = text[bytes.IndexByte(text, '\n'):]
	}
	var skipped []int
	for r, width := reader(text, delimiterOf(text)), 0; ; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%w: put the cell in quotes, and double each quote inside it", err)
		}
		row := record{cells: cells}
		// With one column, "" is how a missing value is written.
		if row.line, _ = r.FieldPos(0); row.blank() && (width != 1 || cells[0] != "") {
			skipped = append(skipped, row.line)
			continue
		}
		if width == 0 {
			width = len(cells)
		}
		if len(cells) < width || !(record{cells: cells[width:]}).blank() {
			return nil, fmt.Errorf("line %d has %d cells, and line %d has %d: give every row the same columns, with no title or comment above them",
				row.line, len(cells), records[0].line, width)
		}
		row.cells = cells[:width]
		records = append(records, row)
	}
	if len(skipped) > 0 {
		c.Say("Rows with no value are not sent: %d, from line %d.", len(skipped), skipped[0])
	}
	if len(records) == 0 {
		return nil, errors.New("it has no rows")
	}
	return records, nil
}
