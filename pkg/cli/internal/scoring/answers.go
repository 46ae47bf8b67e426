package scoring

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/pkg/cli/internal/table"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

const prediction = "prediction"

var errNoRows = errors.New("the model's answer does not have one entry for each row, so it fits no table; leave --to out to see it")

// columnsOf takes a V2 answer apart. The only output is the prediction, and any other has its own name.
func columnsOf(model payload.Model, outputs []tensor.Tensor, rows int) (columns []tensor.Tensor, err error) {
	if shared, ok := tensor.SharedRows(outputs); !ok || shared != rows {
		return nil, errNoRows
	}
	for _, output := range outputs {
		name, width := output.Name, output.Len()/rows
		if len(outputs) == 1 || name == engine.Predict {
			name = prediction
		}
		if width == 1 {
			columns = append(columns, tensor.Tensor{Name: name, Shape: []int{rows}, Data: output.Data, Missing: output.Missing})
			continue
		}
		for i := range width {
			column := tensor.Tensor{Shape: []int{rows, width}, Data: output.Data, Missing: output.Missing}.Column(i)
			if column.Name = name + "_" + strconv.Itoa(i); output.Name == engine.Probabilities {
				column.Name = "probability_" + className(model, i, width)
			}
			columns = append(columns, column)
		}
	}
	return columns, nil
}

func className(model payload.Model, i, count int) string {
	if len(model.Classes) == count {
		return model.Classes[i]
	}
	return strconv.Itoa(i)
}

// columnsOfV1 takes the list under a key apart: each value inside a row is a column, named by its path.
func columnsOfV1(model payload.Model, body []byte, key string, rows int) (columns []tensor.Tensor, err error) {
	var (
		answer map[string]json.RawMessage
		list   []json.RawMessage
	)
	if json.Unmarshal(body, &answer) != nil || json.Unmarshal(answer[key], &list) != nil || len(list) != rows {
		return nil, errNoRows
	}
	var paths []string
	values := map[string][]string{}
	for row, text := range list {
		flatten(text, "", func(path, value string) {
			if values[path] == nil {
				paths, values[path] = append(paths, path), slices.Repeat([]string{"null"}, rows)
			}
			values[path][row] = value
		})
	}
	for _, path := range paths {
		kind := table.KindOf(values[path])
		// JSON writes 2.0 as 2, so only the metadata can tell that all of a column's numbers will be whole.
		whole := key == "predictions" && len(model.Outputs) > 0 && strings.Contains(model.Outputs[0].Datatype, "INT")
		if kind == table.Integers && !whole {
			kind = table.Floats
		}
		column, _ := table.FromJSON(values[path], kind)
		column.Name = nameOf(model, key, path, len(list[0]) > 0 && list[0][0] == '[', paths)
		columns = append(columns, column)
	}
	return columns, nil
}

// nameOf returns the column name for a path inside an answer. The path has a zero byte before each step.
func nameOf(model payload.Model, key, path string, isList bool, paths []string) string {
	steps := strings.Split(path, "\x00")[1:]
	class := ""
	if isList && len(steps) > 1 && key == "explanations" {
		last, _ := strconv.Atoi(strings.Split(paths[len(paths)-1], "\x00")[1])
		i, _ := strconv.Atoi(steps[0])
		class, steps = "_"+className(model, i, last+1), steps[1:]
	}
	switch name := strings.Join(steps, "_"); {
	case key == "predictions" && (isList || name == ""):
		return strings.TrimSuffix(prediction+"_"+name, "_")
	case key == "predictions":
		return name
	case name == "base_value":
		return name + class
	case len(steps) == 2 && steps[0] == "contributions":
		return "contribution_" + steps[1] + class
	default:
		return strings.TrimSuffix("explanation_"+name, "_") + class
	}
}

// flatten calls found with the path of each scalar in text, which must be valid JSON.
func flatten(text json.RawMessage, path string, found func(path, value string)) {
	if text[0] != '{' && text[0] != '[' {
		found(path, string(text))
		return
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, _ = decoder.Token()
	for i := 0; decoder.More(); i++ {
		var (
			key   json.Token
			inner json.RawMessage
		)
		if text[0] == '{' {
			key, _ = decoder.Token()
		}
		_ = decoder.Decode(&inner)
		flatten(inner, path+"\x00"+fmt.Sprint(cmp.Or[any](key, i)), found)
	}
}
