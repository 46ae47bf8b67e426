package v1_test

import (
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salver-dev/salver/predictors/engine"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/predictors/tensor"
)

func decoder(columns engine.Columns) *v1.Decoder {
	return v1.NewDecoder(engine.Metadata{Inputs: []tensor.Spec{{Name: "input"}}, Columns: columns, Encoded: true})
}

func namedDecoder(t testing.TB) *v1.Decoder {
	plans, err := engine.NewCategories([]any{"basic", "prö"}, false)
	if err != nil {
		t.Fatal(err)
	}
	return decoder(engine.Columns{
		Count: 3, Names: []string{"age", "plan", "net_sum"}, Underscored: true,
		Categories: []*engine.Categories{nil, plans, nil},
	})
}

var validBodies = map[string][]float64{
	`{"instances": []}`: {},
	`{"instances": [[1, "prö", -2.5e1], [0.1, "pr\u00f6", 1e999]]}`:       {1, 1, -25, 0.1, 1, math.Inf(1)},
	`{"instances": [[null, NaN, -Infinity], [true, 1, Infinity]]}`:        {math.NaN(), math.NaN(), math.Inf(-1), 1, 1, math.Inf(1)},
	`{"instances": [{"net sum": 3, "plan": "basic", "age": 1}, [4,0,6]]}`: {1, 0, 3, 4, 0, 6},
	"\ufeff{\r\n\t\"instances\" : [ [ 1 , 0 , false ] ]\r\n}\r\n":         {1, 0, 0},
}

func TestDecode(t *testing.T) {
	for body, values := range validBodies {
		got, err := namedDecoder(t).Decode([]byte(body))
		want := []tensor.Tensor{{Name: "input", Shape: []int{len(values) / 3, 3}, Data: values}}
		if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", body, err, diff)
		}
	}
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	rows := func(text string) string { return `{"instances": [` + text + `]}` }
	for _, test := range [][2]string{
		{``, "not a JSON object"},
		{`[[1, 0, 3]]`, "not a JSON object"},
		{`{}`, `"instances" is missing`},
		{`{"instances": {}}`, `"instances" is an object`},
		{`{"instances": [], "parameters": {}}`, `"parameters" is not supported`},
		{`{"instances": [], "instances": []}`, "occurs twice"},
		{`{"instances": []} x`, "expected the end"},
		{`{"instances": [[1, 0`, "found the end"},
		{rows(`[1, 0, 3], [1, 0]`), "row 1 has 2 values; the model takes 3 (age, plan, net_sum)"},
		{rows(`["basic", 3]`), "row 0 has 2 values"},
		{rows(`[1, 0, 3, "x"]`), "row 0 has 4 values"},
		{rows(`1, 0, 3`), "row 0 is a number"},
		{rows(`["1", 0, 3]`), `row 0, column "age": "1" is a string`},
		{rows(`[1, "gold", 3]`), `"gold" is not a category that the model was trained on ("basic", "prö")`},
		{rows("[1, \"pr\xf6\", 3]"), "UTF-8"},
		{rows(strings.Repeat("[", 1e6)), `row 0, column "age" is a list`},
		{rows(`{"age": 1, "plan": 0}`), `row 0 lacks the column "net_sum"`},
		{rows(`{"age": 1, "Plan": 0}`), `row 0 has the unknown column "Plan"`},
		{rows(`{"age": 1, "age": 0}`), `column "age" twice`},
		{rows(`{"` + strings.Repeat("x", 1e6) + `": 1}`), "unknown column"},
		{rows(`[01, 0, 3]`), "invalid JSON at byte 17"},
		{rows(`[1., 0, 3]`), "expected a number"},
		{rows(`[1, 0, 3],`), "expected a row"},
		{rows(`[nan, 0, 3]`), "invalid JSON"},
	} {
		_, err := namedDecoder(t).Decode([]byte(test[0]))
		if err == nil || !strings.Contains(err.Error(), test[1]) || len(err.Error()) > 300 {
			t.Errorf("%.60s: got %.400v, want %q", test[0], err, test[1])
		}
	}
	_, err := decoder(engine.Columns{Count: 2}).Decode([]byte(rows(`{"a": 1}`)))
	if err == nil || !strings.Contains(err.Error(), "no column names") {
		t.Errorf("an object for a model without names: got %v", err)
	}
}

func TestEncode(t *testing.T) {
	for want, output := range map[string]tensor.Tensor{
		`[]`:                      {Shape: []int{0, 2}, Data: []float64{}},
		`[0.10000000149011612,2]`: {Shape: []int{2}, Data: []float32{0.1, 2}},
		`[[null,null],[1e-07,0]]`: {Shape: []int{2, 2}, Data: []float64{math.NaN(), math.Inf(1), 1e-7, 0}},
	} {
		got, err := v1.Encode([]tensor.Tensor{output})
		if err != nil || string(got) != `{"predictions":`+want+"}\n" {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

// FuzzDecode checks that what is accepted is JSON, but for Python's words, with as many rows.
func FuzzDecode(f *testing.F) {
	for body := range validBodies {
		f.Add([]byte(body))
	}
	d, pythonWords := namedDecoder(f), regexp.MustCompile(`NaN|-?Infinity`)
	f.Fuzz(func(t *testing.T, body []byte) {
		inputs, err := d.Decode(body)
		if err != nil {
			return
		}
		var request struct{ Instances []json.RawMessage }
		strict := pythonWords.ReplaceAllString(strings.TrimPrefix(string(body), "\ufeff"), "null")
		if err := json.Unmarshal([]byte(strict), &request); err != nil {
			t.Fatalf("accepted %q: %v", body, err)
		}
		if got := len(inputs[0].Data.([]float64)); got != 3*len(request.Instances) {
			t.Errorf("%q gave %d values", body, got)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	row := "[" + strings.Repeat("-1.2345, ", 29) + "0.5]"
	body, d := []byte(`{"instances": [`+strings.Repeat(row+",", 999)+row+`]}`), decoder(engine.Columns{Count: 30})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := d.Decode(body); err != nil {
			b.Fatal(err)
		}
	}
}
