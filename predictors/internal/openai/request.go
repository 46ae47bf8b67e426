// Package openai reads and writes the bodies of OpenAI's embeddings API, and of reranking as Cohere and Jina have it.
package openai

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/jsonscan"
)

// MaxTexts is the most texts in a request, as at OpenAI.
const MaxTexts = 2048

// ParamError refuses one parameter of a request.
type ParamError struct{ Param, Message string }

func (e *ParamError) Error() string { return e.Message }

// Refuse returns a *ParamError whose message starts with the parameter's name.
func Refuse(param, format string, args ...any) error {
	return &ParamError{param, param + " " + fmt.Sprintf(format, args...)}
}

// params has a body's fields. A null counts as absent, as clients send it for what they leave out.
type params map[string]json.RawMessage

func parse(body []byte) (p params, err error) {
	if !utf8.Valid(body) {
		return nil, errors.New("the body is not valid UTF-8")
	}
	err = json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &p)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("the body is not valid JSON: %w", syntax)
	} else if err != nil {
		return nil, errors.New("the body must be a JSON object")
	}
	maps.DeleteFunc(p, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return p, nil
}

// field is a parameter, where its value goes, and what it must be.
type field struct {
	name string
	into any
	kind string
}

// read refuses any parameter that is not among the fields.
func read(body []byte, fields ...field) error {
	p, err := parse(body)
	var names []string
	for _, f := range fields {
		if value, ok := p[f.name]; ok && json.Unmarshal(value, f.into) != nil {
			return Refuse(f.name, "must be %s", f.kind)
		}
		delete(p, f.name)
		names = append(names, f.name)
	}
	if len(p) > 0 {
		name := slices.Min(slices.Collect(maps.Keys(p)))
		return &ParamError{fmt.Sprintf("%.64s", name), fmt.Sprintf("the parameter %s is not supported; this route takes %s", excerpt.Quote(name), strings.Join(names, ", "))}
	}
	return err
}

// Model returns the name of the model that a body asks for. It copies nothing else, as no memory is reserved for the request yet.
func Model(body []byte) (name string, err error) {
	scanner := jsonscan.New(body)
	err = scanner.Object(func(key []byte) error {
		value, err := scanner.Raw()
		if string(key) == "model" {
			name, _ = asText(value)
		}
		return err
	})
	if err == nil && name == "" {
		err = Refuse("model", "must name a model; GET /v1/models lists them")
	}
	return name, err
}

// readList calls one for each entry of a JSON list, and stops as soon as there are too many.
func readList(param string, list json.RawMessage, one func(i int, entry json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(list))
	if first, _ := decoder.Token(); first != json.Delim('[') || !decoder.More() {
		return Refuse(param, "must be a list of at least one text")
	}
	for i := 0; decoder.More(); i++ {
		var entry json.RawMessage
		if i == MaxTexts {
			return Refuse(param, "has more than %d texts; send fewer at a time", MaxTexts)
		} else if err := decoder.Decode(&entry); err != nil {
			return err
		} else if err := one(i, entry); err != nil {
			return err
		}
	}
	return nil
}

func asText(value json.RawMessage) (text string, ok bool) {
	ok = bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &text) == nil
	return text, ok
}
