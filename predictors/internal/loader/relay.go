package loader

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/relay"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
)

func openRelay(ctx context.Context, o Options, path string) (*Model, error) {
	l := loading{Options: o, path: path}
	if isDir(path) {
		file, err := findScript(path, o.Format)
		if err != nil {
			return nil, err
		}
		l.path, l.folder = file, filepath.Dir(file)
	}
	digest, err := modelfile.Digest(path)
	if err != nil {
		return nil, err
	}
	file := modelfile.File{Path: l.path, Name: filepath.Base(l.path), Format: o.Format}
	e, err := l.load(ctx, o.Format)
	if err != nil {
		return nil, fmt.Errorf("loading %s as the %s: %w", file.Name, o.Format, err)
	}
	return &Model{Engine: e, File: file, Digest: digest}, nil
}

func (l loading) relay(ctx context.Context, format string) (engine.Engine, error) {
	functions, err := l.python(ctx, format)
	if err != nil {
		return nil, err
	}
	return relay.New(functions, l.Relay), nil
}

// findScript takes transformer.py or explainer.py, or else the folder's only Python file. It looks into the
// one folder that an archive may have at its top.
func findScript(dir, format string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	if len(entries) == 1 && entries[0].IsDir() {
		return findScript(filepath.Join(dir, entries[0].Name()), format)
	}
	var scripts []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".py" && entry.Name()[0] != '.' {
			scripts = append(scripts, entry.Name())
		}
	}
	switch {
	case slices.Contains(scripts, format+".py"):
		return filepath.Join(dir, format+".py"), nil
	case len(scripts) == 1:
		return filepath.Join(dir, scripts[0]), nil
	}
	return "", fmt.Errorf("the folder has %d Python files (%s); call the one to run %s.py", len(scripts), excerpt.List(scripts), format)
}
