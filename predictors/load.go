package predictors

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/trees"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/storage"
)

// loaders has the engine for each format.
var loaders = map[string]func(data []byte) (engine.Engine, error){
	modelfile.XGBoost:  trees.LoadXGBoost,
	modelfile.LightGBM: trees.LoadLightGBM,
}

// Formats lists the model formats that can be served.
func Formats() []string { return slices.Sorted(maps.Keys(loaders)) }

type model struct {
	engine.Engine
	file   modelfile.File
	digest string
}

func load(ctx context.Context, config Config) (*model, error) {
	path, err := storage.Fetch(ctx, config.URI, storage.Options{Dir: config.Dir, Log: config.Log})
	if err != nil {
		return nil, err
	}
	m, err := open(path, config.Format)
	if err == nil {
		return m, nil
	}
	reason := contract.InvalidModel
	switch {
	case errors.Is(err, modelfile.ErrEmpty):
		reason = contract.ModelNotFound
	case errors.Is(err, fs.ErrPermission):
		reason = contract.AccessDenied
	}
	return nil, &contract.Failure{Reason: reason, Message: fmt.Sprintf("%s: %v", contract.RedactURI(config.URI), err)}
}

func open(path, format string) (*model, error) {
	file, err := modelfile.Find(path, format)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file.Path)
	if err != nil {
		return nil, err
	}
	loaded, err := loaders[file.Format](data)
	if err != nil {
		return nil, fmt.Errorf("loading %s as %s: %w", file.Name, file.Format, err)
	}
	return &model{loaded, file, fmt.Sprintf("sha256:%x", sha256.Sum256(data))}, nil
}
