package loader

import (
	"cmp"
	"context"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
)

// format is one model format, with the function that loads its engine.
type format struct {
	name string
	load func(l loading, ctx context.Context, format string) (engine.Engine, error)
	// peak is about the most memory that a load takes, for each byte of the files.
	peak int64
	// inPython says that the worker has a module FORMAT_loader for it.
	inPython bool
	// relay marks a transformer or an explainer, whose Python file runs on the relay engine.
	relay bool
}

// formats is a function because a variable would be an initialization cycle: MLflow's loader looks up the other formats.
func formats() []format {
	return []format{
		{name: modelfile.XGBoost, load: loading.booster, peak: 3},
		{name: modelfile.LightGBM, load: loading.booster, peak: 5},
		{name: modelfile.ONNX, load: loading.onnx, peak: 16},
		{name: modelfile.Salver, load: loading.converted},
		{name: modelfile.Sklearn, load: loading.python, inPython: true},
		{name: modelfile.MLflow, load: loading.mlflow, inPython: true},
		{name: modelfile.CatBoost, load: loading.python, inPython: true},
		{name: modelfile.PyTorch, load: loading.python, inPython: true},
		{name: modelfile.TensorFlow, load: loading.python, inPython: true},
		{name: modelfile.HuggingFace, load: loading.python, inPython: true},
		{name: modelfile.Python, load: loading.python, inPython: true},
		{name: "transformer", load: loading.relay, inPython: true, relay: true},
		{name: "explainer", load: loading.relay, inPython: true, relay: true},
	}
}

// Formats lists the formats' names.
func Formats() (names []string) {
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// peakOf returns about the most memory that a load takes.
func peakOf(format string, fileBytes int64) int64 {
	const usual = 6
	return cmp.Or(formatNamed(format).peak, usual) * fileBytes
}

// IsRelay reports whether a format is that of a transformer or an explainer.
func IsRelay(name string) bool { return formatNamed(name).relay }

func formatNamed(name string) format {
	all := formats()
	if i := slices.IndexFunc(all, func(f format) bool { return f.name == name }); i >= 0 {
		return all[i]
	}
	return format{}
}

// acceptedFor returns the formats that the files may have when the user asks for the named format. A user's own Python
// class takes precedence over the model files that it loads.
func acceptedFor(name string) []string {
	switch {
	case name == "":
		return nil
	case name == modelfile.Sklearn:
		// The SDK may have exported the model to the format salver, while the manifest still says sklearn.
		return []string{name, modelfile.Salver, modelfile.Python}
	case formatNamed(name).inPython:
		return []string{name, modelfile.Python}
	}
	return []string{name}
}

func (l loading) load(ctx context.Context, format string) (engine.Engine, error) {
	return formatNamed(format).load(l, ctx, format)
}
