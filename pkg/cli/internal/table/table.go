// Package table reads and writes CSV, Parquet and JSON Lines a chunk at a time.
package table

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/predictors/tensor"
)

// The formats.
const (
	CSV       = "CSV"
	Parquet   = "Parquet"
	JSONLines = "JSON Lines"
)

// A chunk has about chunkBytes of inputs, and at most chunkRows rows.
const chunkBytes, chunkRows = 512 << 10, 1 << 14

// FormatOf goes by a file's ending, and returns "" if that is none of the formats'.
func FormatOf(file string) string {
	return map[string]string{
		".csv": CSV, ".tsv": CSV, ".parquet": Parquet, ".pq": Parquet, ".jsonl": JSONLines, ".ndjson": JSONLines,
	}[strings.ToLower(filepath.Ext(file))]
}

// Chunk is some rows of a file.
type Chunk struct {
	Rows int
	// Inputs has a tensor of one dimension for each column of the Layout.
	Inputs []tensor.Tensor
	Kept   []arrow.Array
	// Lines has the line on which each row starts, in a file of text.
	Lines []int
	// RowErrors says, by row, why it cannot be sent.
	RowErrors map[int]error
	// Progress is how much of the file has been read, from 0 to 1. It stays 0 for a pipe.
	Progress float64
}

// Reader gives a file's rows as a model takes them.
type Reader struct {
	payload.Layout
	// KeptNames are those of the kept columns, as the file has them.
	KeptNames []string
	// Next returns a chunk of no rows at the end.
	Next  func() (Chunk, error)
	Close func() error
}

// Open reads a file, or standard input for "-". The content tells Parquet and JSON Lines from CSV.
func Open(ctx context.Context, name string, stdin io.Reader, options payload.CSV, model payload.Model) (r *Reader, err error) {
	source, file := &counter{Reader: stdin}, (*os.File)(nil)
	if r = (&Reader{Close: func() error { return nil }}); name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		source.Reader, r.Close = file, file.Close
		if info, err := file.Stat(); err == nil {
			source.size = info.Size()
		}
	}
	text := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), 64<<10)
	head, err := text.Peek(text.Size())
	switch isCSV := FormatOf(name) == CSV || FormatOf(name) == "" && !payload.IsJSON(name, head); {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		err = errors.New("it is compressed: unpack it, as with gunzip -c FILE | salver predict … -d -")
	case isCSV && !bytes.HasPrefix(head, []byte("PAR1\x15")):
		err = r.openCSV(text, source, options, model)
	case options.Header+options.Decimal != "" || len(options.Text) > 0:
		err = errors.New("--header, --decimal and --text-columns are for CSV, and this is not")
	case FormatOf(name) != Parquet && !bytes.HasPrefix(head, []byte("PAR1")):
		err = r.openLines(text, source, options, model)
	case file == nil:
		err = errors.New("a Parquet file cannot come through a pipe: give its name")
	default:
		err = r.openParquet(ctx, file, options, model)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// keep returns the places of the columns that the user has named.
func (r *Reader) keep(header, names []string) (places []int, err error) {
	for _, name := range names {
		place := payload.Find(header, strings.TrimSpace(name))
		if place < 0 {
			return nil, fmt.Errorf("--keep names the column %q, and the file has none of that name; if it was the index of a DataFrame, save it after reset_index()", name)
		}
		places, r.KeptNames = append(places, place), append(r.KeptNames, strings.TrimSpace(header[place]))
	}
	return places, nil
}

// counter knows how far a file has been read.
type counter struct {
	io.Reader
	read, size int64
}

func (c *counter) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	c.read += int64(n)
	return n, err
}

func (c *counter) progress() float64 {
	if c.size == 0 {
		return 0
	}
	return float64(c.read) / float64(c.size)
}
