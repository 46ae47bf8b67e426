package v2_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
)

const mixed = `{"parameters": {"binary_data_output": true, "headers": null}, "outputs": [{"name": "b", "parameters": {"binary_data": false}}], "inputs": [
	{"name": "a", "datatype": "INT16", "shape": [2], "parameters": {"binary_data_size": 4}},
	{"name": "b", "datatype": "BYTES", "shape": [1], "data": ["aGk="], "parameters": {"content_type": "base64"}},
	{"name": "c", "datatype": "BYTES", "shape": [1], "parameters": {"binary_data_size": 4}}]}`

const tensors = "\x01\x00\xff\xff" + "\xff\xff\xff\xff"

func TestBinaryAndJSONTensorsMix(t *testing.T) {
	g := NewWithT(t)
	request, err := v2.Decoder{}.Decode([]byte(mixed), []byte(tensors))
	g.Expect(err).NotTo(HaveOccurred())
	body, length, err := request.Answer("m", "1", request.Inputs)
	g.Expect(body[:length], err).To(MatchJSON(`{"model_name": "m", "model_version": "1", "outputs": [
		{"name": "a", "datatype": "INT16", "shape": [2], "parameters": {"binary_data_size": 4}},
		{"name": "b", "datatype": "BYTES", "shape": [1], "data": ["hi"]},
		{"name": "c", "datatype": "BYTES", "shape": [1], "data": [null]}]}`))
	g.Expect(string(body[length:])).To(Equal(tensors[:4]))

	request.Inputs[1].Data = []string{"\xff"}
	_, _, err = request.Answer("m", "", request.Inputs)
	g.Expect(err).To(MatchError(ContainSubstring("bytes that JSON cannot carry")))
	g.Expect(request.JSON("m")).To(ContainSubstring(`"parameters":{"content_type":"base64"},"data":["/w=="]`))

	for binary, want := range map[string]string{tensors[:7]: "is 4, but 3 bytes are left", tensors + "x": "1 bytes follow", "\x00\x00\x00\x00\x01\x00\x00\x00": "are not BYTES"} {
		_, err := v2.Decoder{}.Decode([]byte(mixed), []byte(binary))
		g.Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

// What is accepted can be logged as JSON, which is a request in its own right.
func FuzzDecodeBinary(f *testing.F) {
	f.Add([]byte(mixed), []byte(tensors))
	f.Fuzz(func(t *testing.T, header, binary []byte) {
		if request, err := (v2.Decoder{}).Decode(header, binary); err == nil {
			logged := request.JSON("m")
			again, err := v2.Decode(logged)
			NewWithT(t).Expect(json.Valid(logged) && len(again.Inputs) == len(request.Inputs), err).To(BeTrue())
		}
	})
}

// Another server's answer may say anything beside its outputs.
func FuzzDecodeAnswer(f *testing.F) {
	f.Add([]byte(`{"model_name": "m", "parameters": {"a": [{}]}, "outputs": [{"name": "a", "datatype": "INT16", "shape": [1],
		"parameters": {"content_type": "np", "binary_data_size": 2}}]}`), []byte("ab"))
	f.Fuzz(func(t *testing.T, header, binary []byte) {
		if outputs, err := v2.DecodeAnswer(header, binary); err == nil {
			NewWithT(t).Expect(json.Valid(v2.Encode("m", "", outputs))).To(BeTrue())
		}
	})
}
