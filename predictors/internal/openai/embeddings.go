package openai

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/jsondata"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Embeddings is a request to /v1/embeddings.
type Embeddings struct {
	Model      string
	texts      []string
	format     string
	dimensions *int
}

// DecodeEmbeddings reads a request. Its errors are for the client.
func DecodeEmbeddings(body []byte) (r Embeddings, err error) {
	var input json.RawMessage
	const formats = `"float" or "base64"`
	r.format = "float"
	if err := read(body, field{"model", &r.Model, "a string"}, field{"input", &input, ""}, field{"encoding_format", &r.format, formats},
		field{"dimensions", &r.dimensions, "a whole number"}, field{"user", new(string), "a string"}); err != nil {
		return r, err
	}
	if r.format != "float" && r.format != "base64" {
		return r, Refuse("encoding_format", "must be %s", formats)
	}
	if text, ok := asText(input); ok {
		r.texts = []string{text}
		return r, nil
	}
	err = readList("input", input, func(i int, entry json.RawMessage) error {
		text, ok := asText(entry)
		switch r.texts = append(r.texts, text); {
		case ok:
			return nil
		case i == 0 && (entry[0] == '[' || entry[0] >= '0' && entry[0] <= '9'):
			return Refuse("input", "has token ids, which belong to another tokenizer; send strings. In LangChain, set check_embedding_ctx_length=False")
		}
		return Refuse("input", "has no string at index %d", i)
	})
	return r, err
}

// Inputs returns what the model is to be called with.
func (r Embeddings) Inputs(model *engine.Text) ([]tensor.Tensor, error) {
	if r.dimensions != nil && (*r.dimensions < 1 || *r.dimensions > model.Dimensions) {
		return nil, Refuse("dimensions", "is %d; it must be from 1 to the model's %d", *r.dimensions, model.Dimensions)
	}
	return []tensor.Tensor{{Name: engine.Input, Shape: []int{len(r.texts)}, Data: r.texts}}, nil
}

// Answer writes the model's output. A shortened embedding of a model that normalises is normalised again, as OpenAI's are.
func (r Embeddings) Answer(name string, model *engine.Text, output tensor.Tensor, tokens int) ([]byte, error) {
	values, _ := output.Data.([]float32)
	if len(values) != len(r.texts)*model.Dimensions {
		return nil, fmt.Errorf("the model gave the shape %v for %d texts", output.Shape, len(r.texts))
	}
	body := append(make([]byte, 0, 200+6*len(values)), `{"object":"list","data":[`...)
	for i := range r.texts {
		vector := values[i*model.Dimensions:][:model.Dimensions]
		length := norm(vector)
		if math.IsNaN(length) || math.IsInf(length, 0) {
			return nil, errors.New("the model gave an embedding that has values that are not numbers")
		}
		if r.dimensions != nil && *r.dimensions < len(vector) {
			vector = shortened(vector[:*r.dimensions], model.Normalized)
		}
		body = fmt.Appendf(body, `{"object":"embedding","index":%d,"embedding":`, i)
		body = append(r.appendVector(body, vector), "},"...)
	}
	body = jsondata.AppendString(append(body[:len(body)-1], `],"model":`...), name)
	return fmt.Appendf(body, `,"usage":{"prompt_tokens":%d,"total_tokens":%[1]d}}`+"\n", tokens), nil
}

func norm(vector []float32) (sum float64) {
	for _, x := range vector {
		sum += float64(x) * float64(x)
	}
	return math.Sqrt(sum)
}

// shortened leaves the model's own output as it is, since a rollout may still compare it.
func shortened(start []float32, normalize bool) []float32 {
	length := norm(start)
	if !normalize || length == 0 {
		return start
	}
	unit := make([]float32, len(start))
	for i, x := range start {
		unit[i] = float32(float64(x) / length)
	}
	return unit
}

func (r Embeddings) appendVector(body []byte, vector []float32) []byte {
	if r.format == "base64" {
		raw, _ := binary.Append(nil, binary.LittleEndian, vector) // a slice of floats cannot fail
		return append(base64.StdEncoding.AppendEncode(append(body, '"'), raw), '"')
	}
	body = append(body, '[')
	for _, x := range vector {
		body = append(strconv.AppendFloat(body, float64(x), 'g', -1, 32), ',')
	}
	return append(body[:len(body)-1], ']')
}
