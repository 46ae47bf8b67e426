package cli

import (
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
)

// readRows reads a whole file of text, or standard input for "-".
func readRows(name string, from io.Reader) ([]byte, error) {
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		from = file
	}
	return io.ReadAll(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
}

// readJSON refuses the flags that would have no effect.
func readJSON(csv payload.CSV, text []byte) (payload.Request, error) {
	if csv.Header+csv.Decimal != "" || len(csv.Ignore)+len(csv.Text) > 0 {
		return payload.Request{}, usage("--header, --decimal, --ignore-columns and --text-columns are for CSV, and this is JSON")
	}
	return payload.FromJSON(text)
}
