package predictors

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/onnx"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
)

// mlflowFlavor has the fields of an MLmodel's flavours that decide the engine.
type mlflowFlavor struct {
	Data         string `yaml:"data"`
	ModelClass   string `yaml:"model_class"`
	PickledModel string `yaml:"pickled_model"`
	PredictFn    string `yaml:"predict_fn"`
	Code         string `yaml:"code"`
}

// mlflow uses a flavour's own file where that gives what pyfunc would. XGBoost's and LightGBM's
// scikit-learn estimators do not: they give labels, and stop at the best iteration.
func (l loading) mlflow(ctx context.Context) (engine.Engine, error) {
	text, err := os.ReadFile(filepath.Join(l.path, "MLmodel"))
	if err != nil {
		return nil, err
	}
	var description struct{ Flavors map[string]mlflowFlavor }
	if err := yaml.Unmarshal(text, &description); err != nil {
		return nil, fmt.Errorf("reading MLmodel: %w", err)
	}
	within := func(file, format string) (engine.Engine, error) {
		if !filepath.IsLocal(file) {
			return nil, fmt.Errorf("MLmodel names the file %q, which is not in its folder", file)
		}
		inner := l
		inner.path = filepath.Join(l.path, file)
		return inner.load(ctx, format)
	}

	switch f := description.Flavors; {
	case f["xgboost"].ModelClass == "xgboost.core.Booster":
		return within(f["xgboost"].Data, modelfile.XGBoost)
	case f["lightgbm"].ModelClass == "lightgbm.basic.Booster":
		return within(f["lightgbm"].Data, modelfile.LightGBM)
	case f["sklearn"].PickledModel != "" && f["sklearn"].Code == "" && f["python_function"].PredictFn == engine.Predict:
		return within(f["sklearn"].PickledModel, modelfile.Sklearn)
	case f["onnx"].Data != "":
		if e, err := within(f["onnx"].Data, modelfile.ONNX); !errors.Is(err, onnx.ErrLibrary) {
			return e, err
		}
	}
	return l.python(ctx, modelfile.MLflow)
}
