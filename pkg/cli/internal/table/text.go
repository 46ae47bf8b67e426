package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
)

// The first rows and bytes of a file of text settle its columns and their types.
const headRows, headBytes = 10_000, 4 << 20

func (r *Reader) openCSV(text io.Reader, source *counter, options payload.CSV, model payload.Model) error {
	stream, err := options.Open(text, model, headRows, headBytes)
	if err != nil {
		return err
	}
	kept, err := r.keep(stream.Header, options.Keep)
	r.Layout, r.Next = stream.Layout, func() (Chunk, error) {
		rows, err := stream.Next(chunkRows, chunkBytes)
		chunk := r.chunkOf(rows, source.progress())
		// An id such as 007 stays as it is.
		for _, place := range kept {
			cells := array.NewStringBuilder(memory.DefaultAllocator)
			for _, row := range rows {
				cells.AppendValues(row.Cells[place:place+1], []bool{row.Cells[place] != ""})
			}
			chunk.Kept = append(chunk.Kept, cells.NewArray())
		}
		return chunk, err
	}
	return err
}

// chunkOf turns rows of JSON values into columns.
func (r *Reader) chunkOf(rows []payload.Row, progress float64) Chunk {
	chunk, values := Chunk{Rows: len(rows), RowErrors: map[int]error{}, Progress: progress}, make([]string, len(rows))
	for i, row := range rows {
		if chunk.Lines = append(chunk.Lines, row.Line); row.Err != nil {
			chunk.RowErrors[i] = row.Err
		}
	}
	for c, column := range r.Columns {
		for i, row := range rows {
			if values[i] = null; row.Err == nil {
				values[i] = row.Values[c]
			}
		}
		input, invalid := FromJSON(values, kindOf(column, values))
		for _, i := range invalid {
			chunk.RowErrors[i] = fmt.Errorf("line %d, column %q: %.64s is not of the column's type", rows[i].Line, cmp.Or(column.Name, strconv.Itoa(c)), values[i])
		}
		chunk.Inputs = append(chunk.Inputs, input)
	}
	return chunk
}

// jsonLine has an object's values by their keys, and a list's by their places.
type jsonLine struct {
	number int
	keys   []string
	values map[string]string
	isList bool
	rowErr error
}

// pythonNumber finds what json.dumps writes though it is not JSON, and the strings, in which it must be left alone.
var pythonNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

var longInteger = regexp.MustCompile(`^-?\d{16,}$`)

func parseLine(number int, text []byte) jsonLine {
	line := jsonLine{number: number, values: map[string]string{}}
	if !json.Valid(text) {
		text = pythonNumber.ReplaceAllFunc(text, func(found []byte) []byte {
			return []byte(cmp.Or(map[string]string{"NaN": null, "Infinity": "1e999", "-Infinity": "-1e999"}[string(found)], string(found)))
		})
	}
	if !json.Valid(text) {
		line.rowErr = fmt.Errorf("line %d is not JSON; each line must be one whole row, as to_json(orient=\"records\", lines=True) writes it", number)
		return line
	}
	if text[0] != '{' && text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	line.isList = text[0] == '['
	// The text is valid, so nothing fails from here on.
	decoder := json.NewDecoder(bytes.NewReader(text))
	for _, _ = decoder.Token(); decoder.More(); {
		key, value := strconv.Itoa(len(line.keys)), json.RawMessage{}
		if text[0] == '{' {
			token, _ := decoder.Token()
			key = token.(string)
		}
		_ = decoder.Decode(&value)
		line.keys, line.values[key] = append(line.keys, key), string(value)
	}
	return line
}

func (r *Reader) openLines(text io.Reader, source *counter, options payload.CSV, model payload.Model) error {
	scanner, number := bufio.NewScanner(text), 0
	scanner.Buffer(nil, payload.MaxRowBytes)
	take := func(most, size int) (lines []jsonLine, err error) {
		for len(lines) < most && size > 0 && scanner.Scan() {
			if number, size = number+1, size-len(scanner.Bytes()); len(bytes.TrimSpace(scanner.Bytes())) > 0 {
				lines = append(lines, parseLine(number, bytes.TrimSpace(scanner.Bytes())))
			}
		}
		if err := scanner.Err(); err != nil {
			return nil, fmt.Errorf("after line %d: %w", number, err)
		}
		return lines, nil
	}
	head, err := take(headRows, headBytes)
	if err != nil || len(head) == 0 {
		return cmp.Or(err, errors.New("it has no rows"))
	} else if head[0].rowErr != nil {
		return head[0].rowErr
	}
	header, known := []string{}, map[string]bool{}
	for _, line := range head {
		for _, key := range line.keys {
			if !known[key] {
				header, known[key] = append(header, key), true
			}
		}
	}
	kept, err := r.keep(header, options.Keep)
	if err != nil {
		return err
	}
	// Lists have no names, so the model's columns go by place.
	if head[0].isList {
		r.Layout, err = options.ArrangeByPosition(len(header), model)
	} else {
		r.Layout, err = options.Arrange(header, model)
	}
	valuesOf := func(lines []jsonLine, place int) (values []string) {
		for _, line := range lines {
			values = append(values, cmp.Or(line.values[header[place]], null))
		}
		return values
	}
	keptKinds := map[int]Kind{}
	for _, place := range kept {
		// A float would round a long id.
		values := valuesOf(head, place)
		if keptKinds[place] = KindOf(values); keptKinds[place] == Floats && slices.ContainsFunc(values, longInteger.MatchString) {
			keptKinds[place] = Text
		}
	}

	r.Next = func() (chunk Chunk, err error) {
		lines := head
		if head = nil; lines == nil {
			if lines, err = take(chunkRows, chunkBytes); err != nil {
				return chunk, err
			}
		}
		rows := make([]payload.Row, len(lines))
		for i, line := range lines {
			rows[i] = payload.Row{Line: line.number, Err: line.rowErr}
			for _, column := range r.Columns {
				rows[i].Values = append(rows[i].Values, cmp.Or(line.values[header[column.Position]], null))
			}
			if line.isList && len(line.keys) != len(header) {
				rows[i].Err = fmt.Errorf("line %d has %d values, and another has %d; write null for a missing value", line.number, len(line.keys), len(header))
			}
			for key := range maps.Keys(line.values) {
				if !known[key] {
					rows[i].Err = fmt.Errorf("line %d has the key %.64q, which the first rows lack; give the first row every key, with null for no value", line.number, key)
				}
			}
		}
		chunk = r.chunkOf(rows, source.progress())
		for _, place := range kept {
			column, invalid := FromJSON(valuesOf(lines, place), keptKinds[place])
			if len(invalid) > 0 {
				return chunk, fmt.Errorf("line %d: the kept column %q has another type than in the first rows; give it one type", lines[invalid[0]].number, header[place])
			}
			chunk.Kept = append(chunk.Kept, ToArrow(column))
		}
		return chunk, nil
	}
	return err
}
