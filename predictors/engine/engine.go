// Package engine defines what the server needs of a loaded model, whatever computes it.
package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// The names of a table model's tensors.
const (
	Input         = "input"
	Predict       = "predict"
	Probabilities = "predict_proba"
	// Route is the output of a graph that says which nodes each row was sent to.
	Route = "node"
)

// The values of Metadata.Engine.
const (
	Native = "native"
	Python = "python"
	ONNX   = "onnx"
)

// Engine is a loaded model. Its methods other than Close may be called concurrently.
type Engine interface {
	Metadata() Metadata
	// Predict gives the named outputs, or with none named the model's usual ones. It stops early when
	// ctx ends, and returns an *InputError when the fault is the caller's.
	Predict(ctx context.Context, inputs []tensor.Tensor, outputs ...string) ([]tensor.Tensor, error)
	// Close releases what the engine holds outside Go's heap.
	Close() error
}

// Splitter is an Engine whose outputs take their type and shape from their values. It cuts the answer to
// joined requests up before that happens, so that no request's answer depends on another's.
type Splitter interface {
	// PredictParts gives the outputs for each run of that many rows, or none if an output does not have
	// one entry for each row.
	PredictParts(ctx context.Context, inputs []tensor.Tensor, rows []int, outputs ...string) ([][]tensor.Tensor, error)
}

// Monitored is an Engine that can lose its ability to answer.
type Monitored interface {
	// Health says why the engine cannot answer at the moment, or returns nil.
	Health() error
	// Failed delivers the cause once the engine has stopped trying to recover.
	Failed() <-chan error
}

// ErrBusy refuses work that has waited, or would have to wait, too long.
var ErrBusy = errors.New("the queue is too long")

// Explainer is an Engine that can say what each column adds to a prediction.
type Explainer interface {
	// Explain gives FP64 contributions of the shape [rows, raw scores, columns + 1]. The last of each
	// is the base value, and together they add up to the raw score.
	Explain(ctx context.Context, inputs []tensor.Tensor) (tensor.Tensor, error)
}

// ErrNoExplanation answers a request to explain any other model.
var ErrNoExplanation = BadInput("this model has no built-in explanations; tree models and linear models have them on the native engine, and so has CatBoost")

// Metadata describes a model. Callers must not change it.
type Metadata struct {
	// Platform is the library that trained the model, such as "xgboost".
	Platform string
	// Engine is what computes it: Native, Python, ONNX or "graph". WhyPython says why that is not Native.
	Engine, WhyPython string
	// Inputs and Outputs are empty where the model does not say.
	Inputs, Outputs []tensor.Spec
	// Declared is what a model says of itself to clients, where nothing is to be checked against it.
	Declared Signature
	// Parallel is how many calls the engine computes at once, or 0 if it runs on the caller's goroutine.
	Parallel int
	// Aliases are other names of outputs, with their indexes.
	Aliases map[string]int
	// Classes are the labels of predict_proba's columns, if they are known.
	Classes []string
	// Prediction names the output that is the answer, where a protocol has room for only one.
	Prediction string
	// Columns describes the rows of a model that takes a table. Its Count is 0 for any other.
	Columns Columns
	// Encoded says that the table must come as one FP64 tensor, with categories as codes: see
	// Columns.Encode. Otherwise it may also come as one tensor for each column.
	Encoded bool
	// Notes are facts about the model that its owner should see in the log.
	Notes []string
	// Warnings are doubts about the model's answers. They go to the log, and into its metadata.
	Warnings []string
	// Schema is what the model was trained on, or nil. It describes Columns, if it has any.
	Schema *schema.Schema
	// RowBytes is the memory that a row needs in this process beyond its inputs and outputs.
	RowBytes int
	// Bytes is about what the loaded model holds in memory, or 0 if it is not known.
	Bytes int64
	// Routes says that Predict gives Route as one more output, after those that were asked for.
	Routes bool
	// Calls names the services that a prediction may reach.
	Calls []string
	// Text is nil unless the model tokenizes text.
	Text *Text
}

// Digest lets a caller see that a model's classes or inputs have changed.
func Digest[T string | tensor.Spec](list []T) string {
	var text []byte
	for _, item := range list {
		text = fmt.Appendf(text, "%q", fmt.Sprint(item))
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// Output returns the index of an output.
func (m Metadata) Output(name string) (int, error) {
	i := slices.IndexFunc(m.Outputs, func(spec tensor.Spec) bool { return spec.Name == name })
	if alias, ok := m.Aliases[name]; i < 0 && ok {
		return alias, nil
	}
	if i < 0 {
		return 0, BadInput("the model has no output %s; it has %s", excerpt.Quote(name), Names(m.Outputs))
	}
	return i, nil
}

// HasOutput reports whether an output has that very name. An alias does not count.
func (m Metadata) HasOutput(name string) bool {
	return slices.ContainsFunc(m.Outputs, func(spec tensor.Spec) bool { return spec.Name == name })
}

// ClassesOf writes the labels in a tensor's Data, which may be nil.
func ClassesOf(labels any) (classes []string) {
	for i := 0; labels != nil && i < reflect.ValueOf(labels).Len(); i++ {
		classes = append(classes, fmt.Sprint(reflect.ValueOf(labels).Index(i)))
	}
	return classes
}

// Names lists tensors for a message.
func Names(specs []tensor.Spec) string {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	return excerpt.List(names)
}

// InputError says what is wrong with the inputs, in words for the client.
type InputError struct {
	Message string
}

func (e *InputError) Error() string { return e.Message }

// ModelError is a failure inside the model, with details that are for its owner's log and not for the client.
type ModelError struct {
	Message, Step, Traceback string
}

func (e *ModelError) Error() string { return e.Message }

// BadInput returns an *InputError.
func BadInput(format string, args ...any) error {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}
