package table

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/google/uuid"
)

type batchWriter interface {
	Write(arrow.RecordBatch) error
	Close() error
}

// Writer makes a file that appears whole, or not at all.
type Writer struct {
	// EscapeFormulas keeps a spreadsheet from running the text in a CSV file. Escaped counts the cells.
	EscapeFormulas bool
	Escaped        int

	name string
	// partial is nil for standard output.
	partial *os.File
	buffer  *bufio.Writer
	batches batchWriter
}

// Create takes a name with the ending of one of the formats, or "-" for CSV on standard output.
func Create(name string, stdout io.Writer) (w *Writer, err error) {
	if w = (&Writer{name: name}); name == "-" {
		w.buffer = bufio.NewWriter(stdout)
		return w, nil
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is no file", name)
	}
	w.partial, err = os.OpenFile(filepath.Join(filepath.Dir(name), ".salver-"+uuid.NewString()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	w.buffer = bufio.NewWriterSize(w.partial, 256<<10)
	return w, nil
}

// Write adds rows. The first batch settles the columns.
func (w *Writer) Write(batch arrow.RecordBatch) (err error) {
	switch format := FormatOf(w.name); {
	case w.batches != nil:
	case format == Parquet:
		w.batches, err = newParquetWriter(w.buffer, batch.Schema())
	case format == JSONLines:
		w.batches = linesWriter{w.buffer}
	default:
		w.batches, err = w.newCSVWriter(batch.Schema())
	}
	if err != nil {
		return err
	}
	return w.batches.Write(batch)
}

// Finish puts the file in its place, once rows have been written.
func (w *Writer) Finish() error {
	if err := errors.Join(w.batches.Close(), w.buffer.Flush()); err != nil || w.partial == nil {
		return err
	}
	if err := errors.Join(w.partial.Sync(), w.partial.Close()); err != nil {
		return err
	}
	return os.Rename(w.partial.Name(), w.name)
}

// Discard removes what is left of a file that was not finished.
func (w *Writer) Discard() {
	if w.partial != nil {
		_, _ = w.partial.Close(), os.Remove(w.partial.Name())
	}
}

func isMissing(a arrow.Array, i int) bool {
	switch a := a.(type) {
	case *array.Float64:
		return a.IsNull(i) || math.IsNaN(a.Value(i))
	case *array.Float32:
		return a.IsNull(i) || math.IsNaN(float64(a.Value(i)))
	}
	return a.IsNull(i) || a.DataType().ID() == arrow.NULL
}

func isNumber(a arrow.Array) bool {
	id := a.DataType().ID()
	return arrow.IsInteger(id) || arrow.IsFloating(id) || arrow.IsDecimal(id)
}

type csvWriter struct {
	owner *Writer
	csv   *csv.Writer
}

func (w *Writer) newCSVWriter(schema *arrow.Schema) (csvWriter, error) {
	c, header := csvWriter{w, csv.NewWriter(w.buffer)}, []string{}
	if strings.EqualFold(filepath.Ext(w.name), ".tsv") {
		c.csv.Comma = '\t'
	}
	for _, field := range schema.Fields() {
		header = append(header, w.asText(field.Name))
	}
	return c, c.csv.Write(header)
}

var signedNumber = regexp.MustCompile(`^[-+](\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?$`)

func (w *Writer) asText(cell string) string {
	text := strings.TrimLeft(cell, " \t\r\n")
	if w.EscapeFormulas && text != "" && strings.Contains("=+-@", text[:1]) && !signedNumber.MatchString(text) {
		w.Escaped++
		return "'" + cell
	}
	return cell
}

func (c csvWriter) Write(batch arrow.RecordBatch) error {
	cells, texts := make([]string, batch.NumCols()), textsOf(batch)
	for row := range int(batch.NumRows()) {
		for i, column := range batch.Columns() {
			if isMissing(column, row) {
				cells[i] = ""
			} else if cells[i] = texts[i](row); !isNumber(column) {
				cells[i] = c.owner.asText(cells[i])
			}
		}
		// A reader would skip an empty line, and so lose the row.
		if slices.Equal(cells, []string{""}) {
			c.csv.Flush()
			_, _ = c.owner.buffer.WriteString("\"\"\n") // the next write returns any error
		} else if err := c.csv.Write(cells); err != nil {
			return err
		}
	}
	return nil
}

func (c csvWriter) Close() error {
	c.csv.Flush()
	return c.csv.Error()
}

func textsOf(batch arrow.RecordBatch) (texts []func(int) string) {
	for _, column := range batch.Columns() {
		texts = append(texts, textOf(column))
	}
	return texts
}

type linesWriter struct{ *bufio.Writer }

func (w linesWriter) Write(batch arrow.RecordBatch) error {
	keys, texts := make([][]byte, batch.NumCols()), textsOf(batch)
	for i := range keys {
		name, _ := json.Marshal(batch.ColumnName(i))
		keys[i] = slices.Concat([]byte{"{,"[min(i, 1)]}, name, []byte(":"))
	}
	var line []byte
	for row := range int(batch.NumRows()) {
		line = line[:0]
		for i, column := range batch.Columns() {
			line = appendJSON(append(line, keys[i]...), column, row, texts[i])
		}
		if _, err := w.Writer.Write(append(line, "}\n"...)); err != nil {
			return err
		}
	}
	return nil
}

func (linesWriter) Close() error { return nil }

// appendJSON writes one value, given what writes it as text. JSON has no infinity, so that is null too.
func appendJSON(line []byte, a arrow.Array, row int, text func(int) string) []byte {
	switch id := a.DataType().ID(); {
	case isMissing(a, row) || arrow.IsFloating(id) && strings.HasSuffix(text(row), "Inf"):
		return append(line, null...)
	case isNumber(a) || id == arrow.BOOL || arrow.IsNested(id):
		return append(line, text(row)...)
	}
	quoted, _ := json.Marshal(text(row))
	return append(line, quoted...)
}
