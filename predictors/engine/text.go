package engine

// Usage is an output of a text model, of the shape [rows, 2]: the tokens that the model read, and 1 if the text was truncated.
const Usage = "usage"

// The values of Text.Task. A model that only classifies has another.
const (
	Embed  = "embed"
	Rerank = "rerank"
)

// Text describes a model that reads tokenized text. It has the output Usage.
type Text struct {
	Task string `json:"task"`
	// Dimensions is the length of an embedding, and Normalized says that its norm is 1.
	Dimensions int  `json:"dimensions"`
	Normalized bool `json:"normalized"`
}

// TextOptions are for a text model whose own settings lack them. The JSON has the flags' names.
type TextOptions struct {
	Pooling   string `json:"pooling,omitempty"`
	Normalize *bool  `json:"normalize,omitempty"`
	MaxLength int    `json:"max-length,omitempty"`
}
