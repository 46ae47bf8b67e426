package openai

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

var (
	tooMany       = `["a"` + strings.Repeat(`,"a"`, MaxTexts) + `]`
	badEmbeddings = map[string]string{
		``: "not valid JSON", `[]`: "a JSON object", "{\"input\": \"\xff\"}": "UTF-8", `{}`: "input must be a list", `{"input": {"a": 1}}`: "input must be a list",
		`{"input": ["a", null]}`: "index 1", `{"input": [1, 2]}`: "token ids", `{"Input": "a"}`: `"Input" is not supported`,
		`{"input": "a", "dimensions": 1.5}`: "dimensions must be", `{"input": "a", "encoding_format": "int8"}`: `"float" or "base64"`,
		`{"input": ` + tooMany + `}`: "more than 2048",
	}
	badReranks = map[string]string{
		`{"documents": ["a"]}`: "query is missing", `{"query": "q", "documents": "a"}`: "documents must be a list",
		`{"query": "q", "documents": [{"text": "a", "title": "b"}]}`: `only "text"`, `{"query": "q", "documents": ["a"], "top_n": 0}`: "at least 1",
		`{"query": "q", "documents": ["a"], "rank_fields": ["title"]}`: `"rank_fields" is not supported`,
		`{"query": "` + strings.Repeat("q", maxQuery+1) + `"}`:         "the limit is 16384",
	}
)

func TestBadRequestsNameTheirCause(t *testing.T) {
	for body, words := range badEmbeddings {
		_, err := DecodeEmbeddings([]byte(body))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(words)), "%.80s", body)
	}
	for body, words := range badReranks {
		_, err := DecodeRerank([]byte(body))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(words)), "%.80s", body)
	}
}

func TestOnlyAModelThatNormalisesIsNormalisedAgainWhenShortened(t *testing.T) {
	g, output := NewWithT(t), tensor.Tensor{Data: []float32{3, 4, 12}}
	r, err := DecodeEmbeddings([]byte("\ufeff" + `{"input": "a", "dimensions": 2, "encoding_format": null}`))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(r.Answer("m", &engine.Text{Dimensions: 3, Normalized: true}, output, 5)).To(MatchJSON(`{"object": "list", "model": "m",
		"data": [{"object": "embedding", "index": 0, "embedding": [0.6, 0.8]}], "usage": {"prompt_tokens": 5, "total_tokens": 5}}`))
	g.Expect(r.Answer("m", &engine.Text{Dimensions: 3}, output, 5)).To(ContainSubstring("[3,4]"))
	_, err = r.Answer("m", &engine.Text{Dimensions: 3}, tensor.Tensor{Data: []float32{3, 4, float32(math.NaN())}}, 5)
	g.Expect(err).To(MatchError(ContainSubstring("not numbers")))
}

func TestDocumentsComeInTheOrderOfTheirScores(t *testing.T) {
	g := NewWithT(t)
	r, err := DecodeRerank([]byte(`{"query": "q", "documents": ["a", {"text": "b"}, "c", "d"], "top_n": 3}`))
	g.Expect(r.Inputs()[0].Data, err).To(Equal(strings.Fields("q a q b q c q d")))
	g.Expect(r.Answer("7", "m", tensor.Tensor{Data: []float32{-1, 2, -3, 2}}, 9)).To(MatchJSON(`{"id": "7", "model": "m", "usage": {"total_tokens": 9}, "results": [
		{"index": 1, "relevance_score": 2, "document": {"text": "b"}}, {"index": 3, "relevance_score": 2, "document": {"text": "d"}},
		{"index": 0, "relevance_score": -1, "document": {"text": "a"}}]}`))
}

func FuzzAcceptedRequestsGetValidAnswers(f *testing.F) {
	f.Add(`{"input": ["a", ""], "dimensions": 1, "encoding_format": "base64"}`)
	f.Add(`{"query": "q", "documents": ["a", {"text": "b"}], "top_n": 9}`)
	f.Fuzz(func(t *testing.T, body string) {
		model, answer := &engine.Text{Dimensions: 2, Normalized: true}, []byte("{}")
		if r, err := DecodeEmbeddings([]byte(body)); err == nil {
			if _, err = r.Inputs(model); err == nil {
				answer, _ = r.Answer(r.Model, model, tensor.Tensor{Data: make([]float32, 2*len(r.texts))}, 1)
			}
		} else if r, err := DecodeRerank([]byte(body)); err == nil {
			answer, _ = r.Answer("", r.Model, tensor.Tensor{Data: make([]float32, len(r.documents))}, 1)
		}
		if !json.Valid(answer) {
			t.Errorf("%s gave %s", body, answer)
		}
	})
}
