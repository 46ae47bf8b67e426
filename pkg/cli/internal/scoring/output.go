package scoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/salver-dev/salver/pkg/cli/internal/table"
	"github.com/salver-dev/salver/predictors/tensor"
)

// output writes the chunks: the kept columns, the answers, and the errors if bad rows are kept.
type output struct {
	Options
	Summary
	// The first answer settles the columns. Until then the chunks wait.
	schema    *arrow.Schema
	answers   []arrow.Field
	waiting   []*scored
	dependent bool
}

func (o *output) write(ctx context.Context, s *scored) error {
	for _, r := range s.runs {
		if o.Rows += r.rows; r.rowErr != nil {
			o.Failed, o.FirstFailure = o.Failed+1, cmp.Or(o.FirstFailure, r.rowErr)
			continue
		}
		if o.dependent {
			return errDependent
		}
		o.dependent = r.dependent
		if o.Requests, o.Revisions[r.revision] = o.Requests+1, o.Revisions[r.revision]+r.rows; o.schema == nil {
			if err := o.settle(s.Kept, r.columns); err != nil {
				return err
			}
		}
	}
	if o.waiting = append(o.waiting, s); o.schema == nil {
		return nil
	}
	for _, s := range o.waiting {
		batch, err := o.batchOf(ctx, s)
		if err == nil {
			err = o.To.Write(batch)
		}
		if err != nil {
			return err
		}
	}
	o.waiting = nil
	o.Progress(o.Rows, s.Progress)
	return nil
}

func (o *output) end() error {
	if o.schema == nil && o.Rows > 0 {
		return fmt.Errorf("every row fails, such as %w", o.FirstFailure)
	}
	return nil
}

func (o *output) settle(kept []arrow.Array, columns []tensor.Tensor) error {
	var fields []arrow.Field
	for i, name := range o.From.KeptNames {
		fields = append(fields, arrow.Field{Name: name, Type: kept[i].DataType(), Nullable: true})
	}
	for _, column := range columns {
		o.answers = append(o.answers, arrow.Field{Name: column.Name, Type: table.ToArrow(column).DataType(), Nullable: true})
	}
	if fields = append(fields, o.answers...); o.KeepBadRows {
		fields = append(fields, arrow.Field{Name: "error", Type: arrow.BinaryTypes.String, Nullable: true})
	}
	o.schema = arrow.NewSchema(fields, nil)
	for _, field := range fields {
		if len(o.schema.FieldIndices(field.Name)) > 1 {
			return fmt.Errorf("the output would have two columns called %q; keep each column once, and none with the name of an answer's", field.Name)
		}
	}
	return nil
}

func (o *output) batchOf(ctx context.Context, s *scored) (arrow.RecordBatch, error) {
	parts, rowErrors := make([][]arrow.Array, len(o.answers)), array.NewStringBuilder(memory.DefaultAllocator)
	for _, r := range s.runs {
		if r.rowErr != nil {
			rowErrors.Append(r.rowErr.Error())
		} else {
			rowErrors.AppendNulls(r.rows)
		}
		given := map[string]tensor.Tensor{}
		for _, column := range r.columns {
			if given[column.Name] = column; !o.schema.HasField(column.Name) {
				return nil, fmt.Errorf("a later answer has the column %q, and the first had not; during a canary, pick one model with --side", column.Name)
			}
		}
		for i, field := range o.answers {
			part := array.MakeArrayOfNull(memory.DefaultAllocator, field.Type, r.rows)
			if column, ok := given[field.Name]; ok {
				var err error
				if part, err = compute.CastToType(ctx, table.ToArrow(column), field.Type); err != nil {
					return nil, fmt.Errorf("a later answer's %q is not %s, as the first was: %w", field.Name, field.Type, err)
				}
			}
			parts[i] = append(parts[i], part)
		}
	}
	columns := slices.Clone(s.Kept)
	for _, own := range parts {
		column, err := array.Concatenate(own, memory.DefaultAllocator)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	if o.KeepBadRows {
		columns = append(columns, rowErrors.NewArray())
	}
	return array.NewRecordBatch(o.schema, columns, int64(s.Rows)), nil
}
