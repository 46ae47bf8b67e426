package v2_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
	"github.com/salver-dev/salver/predictors/tensor"
)

func request(datatype, shape, data string) string {
	return `{"inputs": [{"data": ` + data + `, "name": "x", "datatype": "` + datatype + `", "shape": ` + shape + `}]}`
}

var echoed = map[string]string{
	request("INT64", "[2]", "[-9223372036854775808, 9007199254740993]"): `"shape":[2],"data":[-9223372036854775808,9007199254740993]`,
	request("UINT64", "[1]", "[18446744073709551615]"):                  `"data":[18446744073709551615]`,
	request("FP32", "[2, 2]", "[[1, null], [NaN, 0.5]]"):                `"shape":[2,2],"data":[1,null,null,0.5]`,
	request("BYTES", "[2]", `["\"é", null]`):                            `"data":["\"é",null]`,
	request("INT8", "[]", "3.0"):                                        `"shape":[],"data":[3]`,
	request("BOOL", "[0, 3]", "[]"):                                     `"shape":[0,3],"data":[]`,
	"\ufeff" + strings.Replace(request("FP16", "[1]", "[0.5]"), "{", "{\r\n\"id\": null, \"parameters\": {\"content_type\": \"np\"},", 1): `"data":[0.5]`,
}

func TestInputsComeBackUnchanged(t *testing.T) {
	g := NewWithT(t)
	for body, want := range echoed {
		decoded, err := v2.Decode([]byte(body))
		g.Expect(string(v2.Encode("m", decoded.ID, decoded.Inputs)), err).To(ContainSubstring(want))
	}
}

func TestMistakesAreNamed(t *testing.T) {
	g := NewWithT(t)
	for body, want := range map[string]string{
		request("FP32", "[2, 2]", "[1, 2, 3]"):                "inputs[0]: the shape is [2 2], but the data has 3 values",
		request("FP32", "[4294967296, 4294967296]", "[]"):     "the data has 0 values",
		request("FP32", "[2000000000, 0]", "[]"):              "the data has 0 values",
		request("FP32", "[-1]", "[1]"):                        "the shape is [-1]",
		request("FP32", "[2, 3]", "[[1, 2], [3, 4], [5, 6]]"): "nested as [3 2]",
		request("FP32", "[3]", "[[1, 2], [3]]"):               "all must be alike",
		request("FP32", "[1]", strings.Repeat("[", 1000)):     "nested more than 16",
		request("float", "[1]", "[1]"):                        `the datatype is "float"`,
		request("FP64", "[2]", `[1, "2"]`):                    `value 1: the string "2" is not a value of the datatype FP64`,
		request("FP16", "[1]", "[1e6]"):                       "is not a value of the datatype FP16",
		request("UINT64", "[1]", "[-1]"):                      "-1 is not a value",
		request("INT64", "[1]", "[9223372036854775808]"):      "is not a value",
		request("INT32", "[1]", "[null]"):                     "null is not a value",
		`{"instances": [[1]]}`:                                `the field "instances" is unknown`,
		`{"inputs": []}`:                                      "no inputs",
		`{"parameters": {"temperature": 1}}`:                  `the parameter "temperature" is not supported`,
		request("BOOL", "[1]", "[true]") + "x":                "expected the end",
	} {
		_, err := v2.Decode([]byte(body))
		g.Expect(err).To(MatchError(ContainSubstring(want)), body)
	}
}

// What is accepted must survive the binary form, and be written as valid JSON.
func FuzzDecode(f *testing.F) {
	for body := range echoed {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		decoded, err := v2.Decode(body)
		if err != nil {
			return
		}
		g, want := NewWithT(t), v2.Encode("m", "", decoded.Inputs)
		g.Expect(json.Valid(want)).To(BeTrue())
		for i, input := range decoded.Inputs {
			spec := tensor.Spec{Name: input.Name, Datatype: input.Datatype(), Shape: input.Shape}
			_, _ = tensor.FromBinary(spec, body) // any bytes, which must not panic
			data, err := input.AppendBinary(nil)
			g.Expect(err).NotTo(HaveOccurred())
			decoded.Inputs[i], err = tensor.FromBinary(spec, data)
			g.Expect(err).NotTo(HaveOccurred())
		}
		g.Expect(v2.Encode("m", "", decoded.Inputs)).To(Equal(want))
	})
}
