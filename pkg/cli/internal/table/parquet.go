package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
)

// rowGroupRows bounds what the writer holds.
const rowGroupRows = 1 << 17

func (r *Reader) openParquet(ctx context.Context, from *os.File, options payload.CSV, model payload.Model) error {
	// Without a buffered stream, each column of a row group is read whole.
	properties := parquet.NewReaderProperties(memory.DefaultAllocator)
	properties.BufferedStreamEnabled, properties.BufferSize = true, 32<<10
	stored, err := file.NewParquetReader(from, file.WithReadProps(properties))
	if err != nil {
		return fmt.Errorf("it is no whole Parquet file: %w", err)
	}
	if stored.NumRows() == 0 {
		return errors.New("it has no rows")
	}
	reader, err := pqarrow.NewFileReader(stored, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	if err != nil {
		return err
	}
	var header []string
	for _, field := range reader.Manifest.Fields {
		header = append(header, field.Field.Name)
	}
	kept, err := r.keep(header, options.Keep)
	if err != nil {
		return err
	}
	if r.Layout, err = options.Arrange(header, model); err != nil {
		return err
	}

	places := slices.Clone(kept)
	for _, column := range r.Columns {
		places = append(places, column.Position)
	}
	places = slices.Compact(slices.Sorted(slices.Values(places)))
	var leaves []int
	for _, place := range places {
		leaves = append(leaves, leavesOf(reader.Manifest.Fields[place])...)
	}
	first := stored.MetaData().RowGroup(0)
	rowBytes := max(8*int64(len(leaves)), first.TotalByteSize()/max(first.NumRows(), 1)*int64(len(leaves))/int64(first.NumColumns()))
	reader.Props.BatchSize = min(max(chunkBytes/rowBytes, 1), chunkRows)
	batches, err := reader.GetRecordReader(ctx, leaves, nil)
	read := int64(0)
	r.Next = func() (chunk Chunk, err error) {
		if !batches.Next() {
			if err = batches.Err(); err == nil && read < stored.NumRows() {
				err = fmt.Errorf("only %d of its %d rows can be read", read, stored.NumRows())
			}
			return chunk, err
		}
		batch := batches.RecordBatch()
		batch.Retain() // the garbage collector frees it
		read += batch.NumRows()
		chunk = Chunk{Rows: int(batch.NumRows()), Progress: float64(read) / float64(stored.NumRows())}
		columns := map[int]arrow.Array{}
		for i, place := range places {
			if columns[place], err = decoded(ctx, batch.Column(i)); err != nil {
				return chunk, fmt.Errorf("the column %q: %w", header[place], err)
			}
		}
		for _, place := range kept {
			chunk.Kept = append(chunk.Kept, columns[place])
		}
		for _, column := range r.Columns {
			input, err := fromArrow(ctx, columns[column.Position], column)
			if err != nil {
				return chunk, fmt.Errorf("the column %q: %w", header[column.Position], err)
			}
			chunk.Inputs = append(chunk.Inputs, input)
		}
		return chunk, nil
	}
	return err
}

func leavesOf(field pqarrow.SchemaField) (leaves []int) {
	if field.IsLeaf() {
		return []int{field.ColIndex}
	}
	for _, child := range field.Children {
		leaves = append(leaves, leavesOf(child)...)
	}
	return leaves
}

type parquetWriter struct{ *pqarrow.FileWriter }

func newParquetWriter(to io.Writer, schema *arrow.Schema) (parquetWriter, error) {
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryDefault(false), parquet.WithMaxRowGroupLength(rowGroupRows))
	w, err := pqarrow.NewFileWriter(schema, to, properties, pqarrow.NewArrowWriterProperties(pqarrow.WithStoreSchema()))
	return parquetWriter{w}, err
}

func (w parquetWriter) Write(batch arrow.RecordBatch) error { return w.WriteBuffered(batch) }
