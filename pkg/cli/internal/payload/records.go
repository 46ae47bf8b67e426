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

// record is a row of the file, and the line that it starts on. Its cells are as pandas.read_csv parts them.
type record struct {
	line  int
	cells []string
	// rowErr says why it cannot be sent.
	rowErr error
}

func blank(cell string) bool { return strings.TrimSpace(cell) == "" }

func (r record) blank() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return !blank(cell) })
}

func reader(text io.Reader, delimiter rune) *csv.Reader {
	r := csv.NewReader(text)
	// A quote after a space must still open a cell. withSpaces puts the space back.
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	return r
}

// delimiterOf returns the first delimiter that splits the first row. The comma comes last, as it may be a decimal mark.
func (c CSV) delimiterOf(text []byte, wanted int) rune {
	for _, delimiter := range "\t;|" {
		if cells, err := reader(bytes.NewReader(text), delimiter).Read(); err == nil && len(cells) > 1 {
			return delimiter
		}
	}
	cells, _ := reader(bytes.NewReader(text), ',').Read()
	if _, err := c.number(strings.Join(cells, ",")); c.Decimal == "comma" && (len(cells) == 1 || wanted == 1 && err == nil) {
		return ';'
	}
	return ','
}

const (
	// headBytes is how much of a file is looked at for its delimiter and its line ends.
	headBytes = 1 << 20
	// MaxRowBytes bounds a row, so that a quote that is never closed does not fill the memory.
	MaxRowBytes = 64 << 20
)

// recordReader gives rows of one width.
type recordReader struct {
	c    CSV
	csv  *csv.Reader
	from io.Reader
	// text is what csv has read and not yet given as a row. It starts at offset, after some lines.
	text   bytes.Buffer
	offset int64
	lines  int
	// first is the first row, which a second one may widen.
	first     record
	count     int
	saidEmpty bool
	// carriageReturns says that they end the lines.
	carriageReturns bool
}

// newRecordReader takes the model's number of columns, if that is known.
func (c CSV) newRecordReader(from io.Reader, wanted int) (*recordReader, error) {
	head, err := io.ReadAll(io.LimitReader(from, headBytes))
	r := &recordReader{c: c, carriageReturns: !bytes.Contains(head, []byte("\n"))}
	if r.carriageReturns {
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	// Excel names the delimiter in a line of its own.
	if bytes.HasPrefix(head, []byte("sep=")) && bytes.Contains(head, []byte("\n")) {
		head = head[bytes.IndexByte(head, '\n'):]
	}
	r.from, r.csv = io.MultiReader(bytes.NewReader(head), from), reader(r, c.delimiterOf(head, wanted))
	return r, err
}

func (r *recordReader) Read(into []byte) (int, error) {
	if r.text.Len() > MaxRowBytes {
		return 0, fmt.Errorf("the row after line %d has more than %d MiB", r.lines, MaxRowBytes>>20)
	}
	n, err := r.from.Read(into)
	if r.carriageReturns {
		copy(into, bytes.ReplaceAll(into[:n], []byte("\r"), []byte("\n")))
	}
	r.text.Write(into[:n])
	return n, err
}

// read returns the next row as it stands in the file, and its last line.
func (r *recordReader) read() (record, []byte, error) {
	cells, err := r.csv.Read()
	text, parser, before := r.text.Next(int(r.csv.InputOffset()-r.offset)), r.csv, r.lines
	lines := slices.Collect(bytes.Lines(text))
	r.offset, r.lines = r.csv.InputOffset(), r.lines+len(lines)
	if i := slices.IndexFunc(lines, func(line []byte) bool { return !utf8.Valid(line) }); i >= 0 {
		return record{}, nil, fmt.Errorf("line %d is not UTF-8: save the file as CSV in UTF-8", before+i+1)
	}
	skipped := 0
	// pandas takes a quote inside a cell for text. Lazy quotes for the whole file would let an open one swallow rows.
	if errors.Is(err, csv.ErrBareQuote) {
		skipped, parser = before, reader(bytes.NewReader(text), parser.Comma)
		parser.LazyQuotes = true
		cells, err = parser.Read()
	}
	start := r.lines + 1
	if err == nil {
		line, _ := parser.FieldPos(0)
		start = skipped + line
	}
	// In a file of one column, an empty line may be meant as a missing value.
	if len(r.first.cells) == 1 && start > before+1 && !r.saidEmpty {
		r.sayEmpty(before + 1)
	}
	if bad, malformed := errors.AsType[*csv.ParseError](err); malformed {
		err = fmt.Errorf("%w: put the cell in quotes, and double each quote inside it", err)
		// Past its own line, there is no telling how many rows the cell has swallowed.
		if bad.StartLine != bad.Line || r.count == 0 {
			return record{}, nil, err
		}
		return record{skipped + bad.Line, cells, err}, nil, nil
	} else if err != nil {
		return record{}, nil, err
	}
	for i := 0; i < len(cells) && parser.TrimLeadingSpace && bytes.ContainsAny(text, " \t"); i++ {
		line, place := parser.FieldPos(i)
		cells[i] = withSpaces(cells[i], lines[skipped+line-1-before], place-1)
	}
	return record{line: start, cells: cells}, lines[len(lines)-1], nil
}

func (r *recordReader) sayEmpty(line int) {
	r.saidEmpty = true
	r.c.Say(`Empty lines, such as line %d, are not sent, as pandas.read_csv skips them. Write "" for a missing value.`, line)
}

// withSpaces restores the spaces that the CSV reader has trimmed before a position in a line.
func withSpaces(cell string, line []byte, place int) string {
	place = min(place, len(bytes.TrimRight(line, "\r\n")))
	spaces := line[len(bytes.TrimRight(line[:place], " \t")):place]
	if len(spaces) > 0 && bytes.HasPrefix(line[place:], []byte(`"`)) {
		cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return string(spaces) + cell
}

// next returns io.EOF at the end. A row of another width has a fault, and is cut or filled to fit.
func (r *recordReader) next() (record, error) {
	row, text, err := r.read()
	for err == nil && row.rowErr == nil && row.blank() && (r.count == 0 || len(row.cells) == 1 && blank(string(text))) {
		if len(r.first.cells) == 1 && !r.saidEmpty {
			r.sayEmpty(row.line)
		}
		row, text, err = r.read()
	}
	if err != nil {
		return row, err
	}
	if r.count++; r.count == 1 {
		r.first = row
	}
	width := len(r.first.cells)
	// R writes no header above its rows' names. pandas takes them for an index.
	if r.count == 2 && width > 1 && len(row.cells) == width+1 && !blank(row.cells[width]) && !slices.ContainsFunc(r.first.cells, r.c.isNumber) {
		r.first.cells, width = slices.Insert(r.first.cells, 0, ""), width+1
	}
	if row.rowErr == nil && !row.blank() && (len(row.cells) < width || !(record{cells: row.cells[width:]}).blank()) {
		row.rowErr = fmt.Errorf("line %d has %d cells, and line %d has %d: give every row the same columns, with no title or comment above them",
			row.line, len(row.cells), r.first.line, width)
	}
	row.cells = append(row.cells, make([]string, max(width-len(row.cells), 0))...)[:width]
	return row, nil
}

// take returns at most the given number of rows, of about size bytes in all. It returns none at the end of the file.
func (r *recordReader) take(rows int, size int64) (records []record, err error) {
	for start := r.offset; len(records) < rows && (r.offset-start < size || r.count < 2); {
		row, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if records = append(records, row); r.count == 2 {
			records[0] = r.first
		}
	}
	return records, nil
}
