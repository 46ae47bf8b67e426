package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// maxQuery bounds the bytes of a query, which the model reads once for each document.
const maxQuery = 16 << 10

// Rerank is a request to /v1/rerank.
type Rerank struct {
	Model     string
	query     *string
	documents []string
	topN      *int
	// returnsDocuments is true by default, as at Jina.
	returnsDocuments bool
}

type document struct {
	Text string `json:"text"`
}

// DecodeRerank reads a request. Its errors are for the client.
func DecodeRerank(body []byte) (r Rerank, err error) {
	var documents json.RawMessage
	r.returnsDocuments = true
	err = read(body, field{"model", &r.Model, "a string"}, field{"query", &r.query, "a string"}, field{"documents", &documents, ""},
		field{"top_n", &r.topN, "a whole number"}, field{"return_documents", &r.returnsDocuments, "true or false"})
	switch {
	case err != nil:
		return r, err
	case r.query == nil:
		return r, Refuse("query", "is missing")
	case len(*r.query) > maxQuery:
		return r, Refuse("query", "has %d bytes, and the limit is %d", len(*r.query), maxQuery)
	case r.topN != nil && *r.topN < 1:
		return r, Refuse("top_n", "is %d; it must be at least 1", *r.topN)
	}
	err = readList("documents", documents, func(i int, entry json.RawMessage) error {
		var object params
		if json.Unmarshal(entry, &object) == nil && len(object) == 1 {
			entry = object["text"]
		}
		text, ok := asText(entry)
		if r.documents = append(r.documents, text); !ok {
			return Refuse("documents", `has an entry at index %d that is neither a string nor an object that has only "text"`, i)
		}
		return nil
	})
	return r, err
}

// Inputs returns a pair of the query and a document for each row.
func (r Rerank) Inputs() []tensor.Tensor {
	pairs := make([]string, 0, 2*len(r.documents))
	for _, text := range r.documents {
		pairs = append(pairs, *r.query, text)
	}
	return []tensor.Tensor{{Name: engine.Input, Shape: []int{len(r.documents), 2}, Data: pairs}}
}

// Answer writes the documents in the order of their scores. Those with equal scores keep the request's order.
func (r Rerank) Answer(id, name string, output tensor.Tensor, tokens int) ([]byte, error) {
	type result struct {
		Index    int       `json:"index"`
		Score    float32   `json:"relevance_score"`
		Document *document `json:"document,omitempty"`
	}
	scores, _ := output.Data.([]float32)
	if len(scores) != len(r.documents) {
		return nil, fmt.Errorf("the model gave the shape %v for %d documents", output.Shape, len(r.documents))
	}
	results := make([]result, len(scores))
	for i, score := range scores {
		if results[i] = (result{Index: i, Score: score}); r.returnsDocuments {
			results[i].Document = &document{r.documents[i]}
		}
	}
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(b.Score, a.Score) })
	if r.topN != nil {
		results = results[:min(len(results), *r.topN)]
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // the escapes could make the documents six times as long
	err := encoder.Encode(map[string]any{"id": id, "model": name, "results": results, "usage": map[string]int{"total_tokens": tokens}})
	return body.Bytes(), err
}
