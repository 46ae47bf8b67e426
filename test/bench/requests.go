package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/salver-dev/salver/predictors/protocol/grpc/inference"
	"github.com/salver-dev/salver/predictors/tensor"
)

// The forms of a request. A server is measured in each that it has, and its best one counts.
const (
	v1JSON    = "V1 JSON"
	v2JSON    = "V2 JSON"
	v2Binary  = "V2 binary"
	grpcRaw   = "gRPC"
	grpcTyped = "gRPC, typed"
)

type object = map[string]any

// encode returns a whole HTTP request, or a gRPC message. Binary forms carry FP32, as XGBoost's clients would.
func encode(form string, m *model, first, count int) []byte {
	if m.Texts != nil {
		return encodeText(form, m, m.Texts[first])
	}
	if m.Records != nil {
		return encodeRecords(form, m, m.Records[first:][:count])
	}
	shape := []int64{int64(count), int64(len(m.Rows[0]))}
	var singles []float32
	for _, x := range m.values(first, count) {
		singles = append(singles, float32(x))
	}
	raw := must(binary.Append(nil, binary.LittleEndian, singles))
	input := object{"name": "input", "shape": shape, "datatype": "FP64"}
	switch form {
	case v1JSON:
		return post("/v1/models/"+m.served+":predict", "Content-Type: application/json", must(json.Marshal(object{"instances": m.Rows[first:][:count]})))
	case v2JSON:
		var flat []*float64
		for _, row := range m.Rows[first:][:count] {
			flat = append(flat, row...)
		}
		input["data"] = flat
		return post("/v2/models/"+m.served+"/infer", "Content-Type: application/json", must(json.Marshal(object{"inputs": []any{input}})))
	case v2Binary:
		input["datatype"], input["parameters"] = "FP32", object{"binary_data_size": len(raw)}
		head := must(json.Marshal(object{"model_name": m.served, "inputs": []any{input}, "parameters": object{"binary_data_output": true}}))
		return post("/v2/models/"+m.served+"/infer", fmt.Sprint("Content-Type: application/octet-stream\r\nInference-Header-Content-Length: ", len(head)), append(head, raw...))
	}
	request := &inference.ModelInferRequest{ModelName: m.served, Inputs: []*inference.ModelInferRequest_InferInputTensor{{Name: "input", Datatype: "FP32", Shape: shape}}}
	if form == grpcRaw {
		request.RawInputContents = [][]byte{raw}
	} else {
		request.Inputs[0].Contents = &inference.InferTensorContents{Fp32Contents: singles}
	}
	return must(proto.Marshal(request))
}

// encodeRecords sends records as they are in V1. V2 has no records, and gets one input for each column.
func encodeRecords(form string, m *model, records []object) []byte {
	if form == v1JSON {
		return post("/v1/models/"+m.served+":predict", "Content-Type: application/json", must(json.Marshal(object{"instances": records})))
	}
	var inputs []object
	for _, column := range m.Columns {
		var data []any
		for _, record := range records {
			data = append(data, record[column.Name])
		}
		inputs = append(inputs, object{"name": column.Name, "datatype": column.Datatype, "shape": []int{len(data)}, "data": data})
	}
	return post("/v2/models/"+m.served+"/infer", "Content-Type: application/json", must(json.Marshal(object{"inputs": inputs})))
}

func post(path, headers string, body []byte) []byte {
	return append(fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n%s\r\n\r\n", path, len(body), headers), body...)
}

// decode returns the numbers of an answer's first output. jsonLength is the header of V2's binary form.
func decode(form string, body []byte, jsonLength string) (numbers []float64, err error) {
	if form == openAIJSON {
		return decodeEmbedding(body)
	}
	if form == grpcRaw || form == grpcTyped {
		var answer inference.ModelInferResponse
		if err := proto.Unmarshal(body, &answer); err != nil {
			return nil, err
		}
		if len(answer.RawOutputContents) > 0 {
			return singlesOf(answer.RawOutputContents[0])
		}
		numbers, _ = tensor.Tensor{Data: answer.Outputs[0].Contents.Fp32Contents}.Floats()
		return numbers, nil
	}
	if length, err := strconv.Atoi(jsonLength); err == nil {
		return singlesOf(body[length:])
	}
	var answer struct {
		Predictions any
		Outputs     []struct{ Data any }
	}
	if err = json.Unmarshal(body, &answer); len(answer.Outputs) > 0 {
		return flatten(nil, answer.Outputs[0].Data), err
	}
	return flatten(nil, answer.Predictions), err
}

func singlesOf(data []byte) ([]float64, error) {
	t, err := tensor.FromBinary(tensor.Spec{Datatype: tensor.FP32, Shape: []int{len(data) / 4}}, data)
	numbers, _ := t.Floats()
	return numbers, err
}

func flatten(numbers []float64, value any) []float64 {
	list, _ := value.([]any)
	for _, item := range list {
		numbers = flatten(numbers, item)
	}
	if x, ok := value.(float64); ok {
		return append(numbers, x)
	}
	return numbers
}
