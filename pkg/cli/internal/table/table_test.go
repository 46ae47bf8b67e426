package table

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
)

var model = payload.Model{Inputs: []payload.Input{{Name: "age", Datatype: "FP64", Shape: []int{-1}}, {Name: "plan", Datatype: "BYTES", Shape: []int{-1}}}}

// read returns each row's values, or its fault.
func read(t *testing.T, text []byte) (rows []string, err error) {
	r, err := Open(t.Context(), "-", bytes.NewReader(text), payload.CSV{Say: func(string, ...any) {}}, model)
	for err == nil {
		var chunk Chunk
		if chunk, err = r.Next(); chunk.Rows == 0 {
			break
		}
		for row := 0; err == nil && row < chunk.Rows; row++ {
			if rowErr := chunk.RowErrors[row]; rowErr != nil {
				rows = append(rows, rowErr.Error())
			} else {
				rows = append(rows, fmt.Sprint(chunk.Inputs[0].Rows(row, 1).Data, chunk.Inputs[1].Rows(row, 1).Data))
			}
		}
	}
	return rows, err
}

var samples = []string{
	"age,plan\n1.5,\"a\nb\"\n,é\n",
	"\ufeffPlan;Age;note\r\n\"a\nb\";1.5;x\r\n\r\né;NA;y",
	`{"age": 1.5, "plan": "a\nb"}` + "\n" + `{"plan": "\u00e9"}`,
	"\ufeff" + `{"AGE": 1.5, "plan": "a\nb", "note": [1]}` + "\r\n\r\n" + `{"plan": "é", "AGE": NaN}` + "\r\n",
	`[1.5, "a\nb"]` + "\n" + `[null, "é"]`,
}

func TestFilesAsPeopleSaveThemGiveTheSameRows(t *testing.T) {
	for _, text := range samples {
		NewWithT(t).Expect(read(t, []byte(text))).To(Equal([]string{"[1.5] [a\nb]", "[NaN] [é]"}), text)
	}
}

func TestAFaultFarIntoAFileHasItsLine(t *testing.T) {
	g, rows := NewWithT(t), 3*chunkRows
	for text, want := range map[string]string{
		"age,plan\n" + strings.Repeat("1,\"a\nb\"\n", rows) + "x,5\" nail\n":        fmt.Sprintf(`line %d, column "age"`, 2*rows+2),
		strings.Repeat(`{"age": 1, "plan": "a"}`+"\n", rows) + `{"age": "x"}`:       fmt.Sprintf(`line %d, column "age"`, rows+1),
		strings.Repeat(`{"age": 1, "plan": "a"}`+"\n", rows) + `{"age": 1, "b": 2}`: fmt.Sprintf(`line %d has the key "b"`, rows+1),
		"age,plan\n" + strings.Repeat("1,a\n", rows) + "1,\"a\"b\n":                 fmt.Sprintf("parse error on line %d", rows+2),
		strings.Repeat(`[1, "a"]`+"\n", rows) + `[1]`:                               fmt.Sprintf("line %d has 1 values", rows+1),
		strings.Repeat(`{"age": 1, "plan": "a"}`+"\n", rows) + `{"age": 1,`:         fmt.Sprintf(`line %d is not JSON`, rows+1),
	} {
		got, err := read(t, []byte(text))
		g.Expect(got, err).To(HaveLen(rows + 1))
		g.Expect(got[rows]).To(HavePrefix(want))
	}
}

func TestALongIDIsKeptWhole(t *testing.T) {
	g, text := NewWithT(t), `{"id": 18446744073709551615, "age": 1, "plan": "a"}`
	r, err := Open(t.Context(), "-", strings.NewReader(text), payload.CSV{Keep: []string{"id"}}, model)
	g.Expect(err).NotTo(HaveOccurred())
	chunk, err := r.Next()
	g.Expect(chunk.Kept[0].ValueStr(0), err).To(Equal("18446744073709551615"))
}

func FuzzText(f *testing.F) {
	for _, text := range samples {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if rows, err := read(t, text); err == nil && (len(rows) == 0 || len(rows) > len(text)) {
			t.Errorf("%d bytes gave %d rows", len(text), len(rows))
		}
	})
}
