// Package payload turns a user's JSON or CSV into a request.
package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
)

// Request is a body, and the protocol that it is in.
type Request struct {
	Body []byte
	V2   bool
}

// jsonStart does not match a header such as [id].
var jsonStart = regexp.MustCompile(`^\s*(\{|\[\s*([-\d"{\[\]]|null|true|false|NaN))`)

// IsJSON goes by how the file starts, or by its ending.
func IsJSON(file string, text []byte) bool {
	return jsonStart.Match(text) || strings.EqualFold(filepath.Ext(file), ".json")
}

// pythonNumber is what Python writes and the server reads, though it is not JSON.
var pythonNumber = regexp.MustCompile(`NaN|-?Infinity`)

// FromJSON wraps a list of rows, and leaves a request as it is. It is for the server to judge either.
func FromJSON(text []byte) (Request, error) {
	switch trimmed := bytes.TrimSpace(text); {
	case len(trimmed) == 0:
		return Request{}, errors.New("it is empty")
	case trimmed[0] == '[':
		return Request{Body: bytes.Join([][]byte{[]byte(`{"instances":`), trimmed, []byte("}")}, nil)}, nil
	}
	// V1 has inputs too, whose items are rows.
	var request struct {
		Inputs []struct {
			Name, Datatype string
			Shape          []int
		}
	}
	_ = json.Unmarshal(pythonNumber.ReplaceAll(text, []byte("0")), &request)
	return Request{Body: text, V2: len(request.Inputs) > 0 && request.Inputs[0].Name != "" && (request.Inputs[0].Datatype != "" || request.Inputs[0].Shape != nil)}, nil
}
