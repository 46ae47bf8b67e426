// Package loader turns a location into an engine: it fetches the files, finds the model among them, and
// loads it by its format.
package loader

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/python"
	"github.com/salver-dev/salver/predictors/engine/relay"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/storage"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Options says how to load. predictors.Config explains the fields that have the same name there.
type Options struct {
	Format, Dir, Output string
	ONNXRuntime, Python string
	BestIteration       bool
	Requirements        bool
	NeverNative         bool
	PyfuncONNX          bool
	Workers             int
	MaxUnpacked         int64
	Timeout             time.Duration
	Text                engine.TextOptions
	// MaxQueueWait is how long a call waits for a free Python worker.
	MaxQueueWait time.Duration
	// Batches says that requests will be batched.
	Batches bool
	// Exported, if it is set, receives the file of a model that has been converted.
	Exported *[]byte
	// Relay is what a transformer or an explainer calls.
	Relay relay.Options
	// Memory is nil if there is no limit.
	Memory *memory.Budget
	Log    *slog.Logger

	// member is nil unless the model is one of a multi-model server's.
	member *member
	// graph is nil unless the model is a node of a graph.
	graph *graphMember
}

// Model is one that has loaded.
type Model struct {
	engine.Engine
	File modelfile.File
	// Digest identifies its content.
	Digest string
}

// loading is the state of a model whose files have been found, while its engine is being loaded.
type loading struct {
	Options
	// path is its file or folder, and folder is where its other files are, if it may have any.
	path, folder string
	// content holds the bytes of a booster's file, if the file has been read already.
	content []byte
	// schema is the one that came with the model, and flavor is what an MLmodel says of its pickle. Either may be nil.
	schema *schema.Schema
	flavor *python.MLflow
	// fromMLflow says that MLflow wrote the folder's requirements.txt.
	fromMLflow bool
}

// Load returns the one model at a URI. The error is that of ctx, or else a *contract.Failure.
func Load(ctx context.Context, uri string, o Options) (*Model, error) {
	path, err := storage.Fetch(ctx, uri, storage.Options{Dir: o.Dir, MaxUnpacked: o.MaxUnpacked, Format: o.Format, Python: python.Interpreter(o.interpreter()), Log: o.Log})
	if err != nil {
		return nil, err
	}
	m, err := open(ctx, o, path)
	if err != nil {
		return nil, o.Failure(uri, err)
	}
	return m, nil
}

func open(ctx context.Context, o Options, path string) (*Model, error) {
	if IsRelay(o.Format) {
		return openRelay(ctx, o, path)
	}
	file, err := modelfile.Find(path, acceptedFor(o.Format)...)
	if err != nil && o.Format == modelfile.HuggingFace && modelfile.IsONNXWithTokenizer(path) {
		file, err = modelfile.File{Path: path, Name: "tokenizer.json", Format: o.Format}, nil
	}
	switch several := errors.As(err, new(modelfile.Several)); {
	case several && o.member == nil:
		return nil, fmt.Errorf("%w; name the file of one, or serve them all with multiModel (--multi-model)", err)
	case several:
		return nil, fmt.Errorf("%w; each folder directly under the location must hold one", err)
	case err == nil && o.member != nil:
		err = o.member.reserve(file.Format)
	}
	if err != nil {
		return nil, err
	}
	l := loading{Options: o, path: file.Path}
	// If the user named a single file, folder stays empty, because the files beside it may belong to another model.
	if isDir(file.Path) {
		l.folder = file.Path
	} else if isDir(path) {
		l.folder = filepath.Dir(file.Path)
	}

	m, content := &Model{File: file}, file.Path
	if l.folder != "" && (file.Format == modelfile.Python || file.Format == modelfile.ONNX) {
		content = l.folder // their weights may be other files
	}
	if file.Format == modelfile.XGBoost || file.Format == modelfile.LightGBM {
		// One read serves the digest and the engine.
		l.content, err = os.ReadFile(file.Path)
		m.Digest = modelfile.DigestOf(l.content)
	} else {
		m.Digest, err = modelfile.Digest(content)
	}
	if err != nil {
		return nil, err
	}
	if l.schema, err = l.readSchema(); err != nil {
		return nil, err
	}
	return l.finish(ctx, m)
}

// finish loads the model's engine, and checks that the flags suit it.
func (l loading) finish(ctx context.Context, m *Model) (_ *Model, err error) {
	if m.Engine, err = l.load(ctx, m.File.Format); err != nil {
		return nil, fmt.Errorf("loading %s as %s: %w", m.File.Name, m.File.Format, err)
	}
	if err := checkFlags(l.Options, m.Metadata()); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func checkFlags(o Options, metadata engine.Metadata) error {
	if o.BestIteration && metadata.Platform != modelfile.XGBoost {
		return fmt.Errorf("--best-iteration is for XGBoost's own formats: %w", errFlag)
	}
	if o.Text != (engine.TextOptions{}) && metadata.Text == nil && o.member == nil && o.graph == nil {
		return fmt.Errorf("--pooling, --normalize and --max-length are for the format huggingface: %w", errFlag)
	}
	for _, input := range metadata.Signature().Inputs {
		if o.Batches && len(input.Shape) > 0 && input.Shape[0] != tensor.Dynamic {
			return fmt.Errorf("the input %q has the fixed shape %v, so requests cannot be batched (batcher, --max-batch-size): %w", input.Name, input.Shape, errFlag)
		}
	}
	// If a model does not list its outputs, --output cannot be checked here, and is passed on with each request. A graph
	// checks the outputs of its nodes itself.
	if o.Output != "" && len(metadata.Outputs) > 0 && o.graph == nil {
		if _, err := metadata.Output(o.Output); err != nil {
			return fmt.Errorf("--output: %w: %w", err, errFlag)
		}
	}
	return nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
