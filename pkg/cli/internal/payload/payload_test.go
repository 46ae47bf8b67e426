package payload

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var (
	named   = []Input{{"age", "FP64", []int{-1}}, {"plan", "BYTES", []int{-1}}, {"net_worth", "FP64", []int{-1}}}
	unnamed = []Input{{"input", "FP64", []int{-1, 2}}}
	texts   = []Input{{"text", "BYTES", []int{-1}}}
)

func rows(c CSV, text string, inputs []Input) (string, error) {
	c.Say = func(string, ...any) {}
	request, err := c.Request([]byte(text), inputs)
	return strings.TrimSuffix(strings.TrimPrefix(string(request.Body), `{"instances":`), "}"), err
}

func TestCSVAsPeopleSaveItGivesTheSameRows(t *testing.T) {
	const want = `[{"age":42,"plan":"NA","net_worth":-0.5},{"age":null,"plan":null,"net_worth":1e3}]`
	for text, c := range map[string]CSV{
		"age,plan,net_worth\n42,NA,-0.5\n,,1e3\n":                           {},
		"42,NA,-0.5\n,,1e3":                                                 {},
		"Net Worth; AGE ;plan;\r\n-.5;+042;\"NA\";\r\n\r\n;;;\r\n1e3;NaN;;": {},
		"sep=;\nage;plan;net_worth\n42;NA;-0,5\n#N/A;;1e3":                  {Decimal: "comma"},
		"\tage\tplan\tnet_worth\r0\t42\tNA\t-0.5\r1\t\t\t1e3\r":             {},
		"id,age,plan,net_worth\na,42.,NA,-0.5\nb,NULL, ,1e3":                {Ignore: []string{"ID"}},
	} {
		NewWithT(t).Expect(rows(c, text, named)).To(Equal(want), text)
	}
}

func TestCSVSuitsOtherModels(t *testing.T) {
	g := NewWithT(t)
	g.Expect(rows(CSV{}, "a,b\n1,9007199254740993", unnamed)).To(Equal("[[1,9007199254740993]]"))
	g.Expect(rows(CSV{Header: "no"}, "0,1", unnamed)).To(Equal("[[0,1]]"))
	g.Expect(rows(CSV{}, "text\n\"fine, thanks\"\n\"\"\ngood; bad", texts)).To(Equal(`["fine, thanks",null,"good; bad"]`))
	g.Expect(rows(CSV{Text: []string{"ZIP"}}, "zip,n\n10,1", nil)).To(Equal(`[{"zip":"10","n":1}]`))
	g.Expect(rows(CSV{}, "zip,n,ok\n007,1,true\n1,,FALSE", nil)).To(Equal(`[{"zip":"007","n":1,"ok":true},{"zip":"1","n":null,"ok":false}]`))
}

func TestUnclearCSVIsRefusedByName(t *testing.T) {
	for _, c := range []struct {
		text   string
		inputs []Input
		want   string
	}{
		{"age;plan;net_worth\n1;a;0,5", named, `line 2, column "net_worth": "0,5" has a comma: give --decimal comma`},
		{"age,plan,net_worth\n\nold,a,1", named, `line 3, column "age": "old" is not a number`},
		{"age,plan\n1,a", named, `lacks columns of the model's ("net_worth")`},
		{"age,plan,net_worth,label\n1,a,1,1", named, `("label"): name them in --ignore-columns`},
		{"age,plan,age\n1,a,1", named, `"age" twice`},
		{"age,plan,net_worth\n1,a", named, "line 2 has 2 cells"},
		{"Customers\nage,plan,net_worth\n1,a,1", named, "no title"},
		{"age,plan,net_worth\n1,caf\xe9,1", named, "line 2 is not UTF-8"},
		{"age,plan,net_worth\n", named, "no rows"},
		{"0,1\n5,6", unnamed, "--header"},
		{"review\ngood", texts, "--header"},
		{"1,2,3", unnamed, "it has 3 columns, and the model takes 2"},
		{"1", []Input{{"image", "FP32", []int{-1, 8, 8}}}, "send JSON"},
	} {
		_, err := rows(CSV{}, c.text, c.inputs)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)))
	}
}

func TestJSONFindsItsProtocol(t *testing.T) {
	g := NewWithT(t)
	g.Expect([]bool{IsJSON("a.csv", []byte(`{"instances": [],}`)), IsJSON("-", []byte("[id],age"))}).To(Equal([]bool{true, false}))
	g.Expect(FromJSON([]byte(" [[1]]\n"))).To(Equal(Request{Body: []byte(`{"instances":[[1]]}`)}))
	g.Expect(FromJSON([]byte(`{"inputs": [{"name": "Ann", "age": 1}]}`))).To(HaveField("V2", false))
	g.Expect(FromJSON([]byte(`{"inputs": [{"data": [NaN], "name": "x", "datatype": "FP64"}]}`))).To(HaveField("V2", true))
}

func FuzzCSV(f *testing.F) {
	f.Add("age;plan;net_worth\n1;\"a\";.5e1\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, inputs := range [][]Input{named, unnamed, texts, nil} {
			if body, err := rows(CSV{}, text, inputs); err == nil && !json.Valid(pythonNumber.ReplaceAll([]byte(body), []byte("0"))) {
				t.Errorf("%q gave %s", text, body)
			}
		}
	})
}
