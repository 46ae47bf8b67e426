package v2

import (
	"encoding/base64"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/protocol/internal/jsondata"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Encode returns an answer that is all JSON, with each output's data flat.
func Encode(model, id string, outputs []tensor.Tensor) []byte {
	return append(appendTensors(head(model, "", id), "outputs", outputs, nil), "}\n"...)
}

// Answer returns the body that answers the request, and how many of its bytes are JSON if binary tensors
// follow, or else 0. An output with missing strings stays JSON, as the binary form has no null.
func (r Request) Answer(model, version string, outputs []tensor.Tensor) (body []byte, jsonLength int, err error) {
	var binary []byte
	sizes := map[int]int{}
	for i, t := range outputs {
		asked, decided := r.Binary[t.Name]
		if (asked || (!decided && r.BinaryOutputs)) && t.Missing == nil {
			start := len(binary)
			if binary, err = t.AppendBinary(binary); err != nil {
				return nil, 0, err
			}
			sizes[i] = len(binary) - start
		} else if isOpaque(t) {
			return nil, 0, engine.BadInput("the output %q holds bytes that JSON cannot carry; ask for it with the parameter binary_data", t.Name)
		}
	}
	body = append(appendTensors(head(model, version, r.ID), "outputs", outputs, sizes), "}\n"...)
	if len(sizes) == 0 {
		return body, 0, nil
	}
	return append(body, binary...), len(body), nil
}

// JSON returns the request with all of its data as JSON.
func (r Request) JSON(model string) []byte { return r.appendJSON(head(model, "", r.ID), nil) }

func (r Request) appendJSON(body []byte, binarySizes map[int]int) []byte {
	body = appendTensors(body, "inputs", r.Inputs, binarySizes)
	if len(r.Outputs) > 0 {
		var output jsondata.Writer = func(body []byte, i int) []byte {
			return append(jsondata.AppendString(append(body, `{"name":`...), r.Outputs[i]), '}')
		}
		body = output.AppendNested(append(body, `,"outputs":`...), []int{len(r.Outputs)}, 0)
	}
	return append(body, "}\n"...)
}

// isOpaque reports whether a tensor has bytes that are no text.
func isOpaque(t tensor.Tensor) bool {
	texts, _ := t.Data.([]string)
	return slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) })
}

func inBase64(texts []string) []string {
	encoded := make([]string, len(texts))
	for i, text := range texts {
		encoded[i] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return encoded
}

func head(model, version, id string) []byte {
	body := jsondata.AppendString(append(make([]byte, 0, 256), `{"model_name":`...), model)
	if version != "" {
		body = jsondata.AppendString(append(body, `,"model_version":`...), version)
	}
	if id != "" {
		body = jsondata.AppendString(append(body, `,"id":`...), id)
	}
	return body
}

// appendTensors writes the size in place of the data, for the tensors whose index binarySizes has.
func appendTensors(body []byte, key string, tensors []tensor.Tensor, binarySizes map[int]int) []byte {
	var one jsondata.Writer = func(body []byte, i int) []byte {
		t := tensors[i]
		var size jsondata.Writer = func(body []byte, i int) []byte { return strconv.AppendInt(body, int64(t.Shape[i]), 10) }
		body = jsondata.AppendString(append(body, `{"name":`...), t.Name)
		body = jsondata.AppendString(append(body, `,"datatype":`...), string(t.Datatype()))
		body = size.AppendNested(append(body, `,"shape":`...), []int{len(t.Shape)}, 0)
		if n, binary := binarySizes[i]; binary {
			return append(strconv.AppendInt(append(body, `,"parameters":{"binary_data_size":`...), int64(n), 10), "}}"...)
		}
		if isOpaque(t) {
			body, t.Data = append(body, `,"parameters":{"content_type":"base64"}`...), inBase64(t.Data.([]string))
		}
		return append(jsondata.NewWriter(t).AppendNested(append(body, `,"data":`...), []int{t.Len()}, 0), '}')
	}
	return one.AppendNested(append(jsondata.AppendString(append(body, ','), key), ':'), []int{len(tensors)}, 0)
}
