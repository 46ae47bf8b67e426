// Package blocks computes a large request in blocks of rows. If the rows may depend on each other, the request cannot be
// split. When such a request does not fit in memory, the package finds out how many rows would fit.
package blocks

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/tensor"
)

// These bound a block. They are large enough that the overhead of each call is negligible.
const (
	maxRows  = 8192
	maxBytes = 2 << 20
)

// Predict is one call of an engine. It wraps memory.ErrExhausted if the inputs need too much memory, and
// memory.ErrBusy too if they might fit with no other request in flight.
type Predict func(inputs []tensor.Tensor) ([]tensor.Tensor, error)

// Run returns the outputs for all rows. What cannot fit gives a *memory.TooLarge.
func Run(inputs []tensor.Tensor, independent bool, budget *memory.Budget, predict Predict) ([]tensor.Tensor, error) {
	rows, isTable := tensor.SharedRows(inputs)
	if independent && isTable && rows > 1 {
		return inBlocks(inputs, rows, budget, predict)
	}
	outputs, err := predict(inputs)
	if !errors.Is(err, memory.ErrExhausted) || errors.Is(err, memory.ErrBusy) {
		return outputs, err
	}
	for count := rows / 2; isTable && count > 0; count /= 2 {
		switch _, err := predict(slice(inputs, 0, count)); {
		case errors.Is(err, memory.ErrExhausted):
		case err != nil:
			return nil, err
		case count > 1:
			return nil, &memory.TooLarge{Share: float64(count) / float64(rows)}
		default:
			// A single row runs with no memory limit, which lets a lazily loaded model finish loading. So the whole
			// request may fit now.
			if outputs, err = predict(inputs); errors.Is(err, memory.ErrExhausted) {
				err = &memory.TooLarge{Share: 1 / float64(rows)}
			}
			return outputs, err
		}
	}
	return nil, &memory.TooLarge{}
}

func slice(tensors []tensor.Tensor, first, count int) []tensor.Tensor {
	part := make([]tensor.Tensor, len(tensors))
	for i, t := range tensors {
		part[i] = t.Rows(first, count)
	}
	return part
}

func inBlocks(inputs []tensor.Tensor, rows int, budget *memory.Budget, predict Predict) ([]tensor.Tensor, error) {
	size := int(max(1, min(maxRows, int64(rows)*maxBytes/max(1, memory.Size(inputs)))))
	answer := memory.Hold{Budget: budget}
	defer answer.Release()
	var (
		parts [][]tensor.Tensor
		held  int64
	)
	for first := 0; first < rows; {
		count := min(size, rows-first)
		part, err := predict(slice(inputs, first, count))
		switch exhausted := errors.Is(err, memory.ErrExhausted); {
		case exhausted && count > 1:
			size = (count + 1) / 2
			continue
		case exhausted && !errors.Is(err, memory.ErrBusy):
			return nil, &memory.TooLarge{}
		case err != nil || count == rows:
			return part, err
		}
		if got, ok := tensor.SharedRows(part); !ok || got != count {
			return nil, errUnlike
		}
		// The blocks' outputs and their concatenation are in memory at the same time. Extrapolating from the rows so far
		// detects early that the whole answer will not fit.
		parts, first, held = append(parts, part), first+count, held+memory.Size(part)
		if err := answer.Grow(2 * held * int64(rows) / int64(first)); err != nil {
			if large, ok := errors.AsType[*memory.TooLarge](err); ok {
				large.Share /= 8 // encoding the response will need more memory
			}
			return nil, err
		}
	}
	return join(parts)
}

var errUnlike = errors.New("the outputs for one block of rows do not continue those of another; if the schema has independentRows, remove it")

func join(parts [][]tensor.Tensor) ([]tensor.Tensor, error) {
	outputs := make([]tensor.Tensor, len(parts[0]))
	for i, first := range parts[0] {
		var pieces []tensor.Tensor
		for _, part := range parts {
			if len(part) != len(outputs) || part[i].Name != first.Name || !slices.Equal(part[i].Shape[1:], first.Shape[1:]) {
				return nil, fmt.Errorf("%s: %w", first.Name, errUnlike)
			}
			pieces = append(pieces, part[i])
		}
		// Python's integers become floats in a block that has a fraction or a missing value.
		mixed := slices.ContainsFunc(pieces, func(t tensor.Tensor) bool { return t.Datatype() != first.Datatype() })
		for k := 0; mixed && k < len(pieces); k++ {
			floats, numeric := pieces[k].Floats()
			if pieces[k].Data = floats; !numeric {
				return nil, fmt.Errorf("%s: %w", first.Name, errUnlike)
			}
		}
		outputs[i] = tensor.Join(pieces)
	}
	return outputs, nil
}
