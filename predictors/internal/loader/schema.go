package loader

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/internal/tabular"
	"github.com/salver-dev/salver/predictors/internal/trial"
)

// readSchema returns the schema stored beside a model, or nil. If the user named a single file, the schema is read only
// if that folder holds no other model.
func (l loading) readSchema() (*schema.Schema, error) {
	if l.folder != "" {
		return schema.Read(l.folder)
	}
	dir := filepath.Dir(l.path)
	if _, err := os.Stat(filepath.Join(dir, schema.File)); err != nil {
		return nil, nil
	}
	if _, err := modelfile.Find(dir); err != nil {
		l.Log.Warn(schema.File+" is not read, as it may belong to another model; give the model a folder of its own", "cause", err)
		return nil, nil
	}
	return schema.Read(dir)
}

// withSchema wraps a native engine so that requests are checked against the model's schema. MLflow does not check that a
// signature matches its model, so a signature that does not match is ignored.
func (l loading) withSchema(e engine.Engine) (engine.Engine, error) {
	over, err := tabular.Over(e, l.schema)
	switch {
	case err == nil:
		return over, nil
	case l.schema.Source == schema.FromFile:
		return nil, fmt.Errorf("%s does not fit the model: %w", schema.File, err)
	}
	l.Log.Warn("MLflow's signature is not used, as it does not fit the model", "cause", err)
	return e, nil
}

// tryBooster tries a booster on its example. An answer that differs from the recorded one is an error, because a booster
// is deterministic. With --best-iteration it is only a warning.
func (l loading) tryBooster(ctx context.Context, e engine.Engine) (_ engine.Engine, err error) {
	if l.schema == nil {
		return e, nil
	}
	if e, err = l.withSchema(e); err != nil {
		return nil, err
	}
	found, err := trial.Run(ctx, e, trial.Options{Output: l.Output})
	if err == nil && found.Differs && !l.BestIteration {
		err = fmt.Errorf("%s; if the model was replaced, export it again, or remove the answers from %s", found.Warnings[0], schema.File)
	}
	for _, warning := range found.Warnings {
		l.Log.Warn(warning)
	}
	return e, err
}

// described is an engine with more in its metadata.
type described struct {
	engine.Engine
	metadata engine.Metadata
}

func (d *described) Metadata() engine.Metadata { return d.metadata }

// tryGraph tries an ONNX model. An answer that differs from the recorded one is only a warning, because an ONNX graph may
// draw random numbers.
func (l loading) tryGraph(ctx context.Context, e engine.Engine) (_ engine.Engine, err error) {
	// An ONNX graph with several inputs already names them, so it does not need the names in MLflow's signature.
	if l.schema.Count() > 0 && (l.schema.Source == schema.FromFile || l.schema.Names() != nil && len(e.Metadata().Inputs) == 1) {
		if e, err = l.withSchema(e); err != nil {
			return nil, err
		}
	}
	d := &described{e, e.Metadata()}
	if l.schema != nil && d.metadata.Schema == nil {
		d.metadata.Schema = &schema.Schema{Source: l.schema.Source, Example: l.schema.Example}
	}
	found, err := trial.Run(ctx, d, trial.Options{Output: l.Output, MakeUp: true})
	d.metadata.Warnings = found.Warnings
	return d, err
}
