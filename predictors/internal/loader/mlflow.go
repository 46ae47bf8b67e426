package loader

import (
	"cmp"
	"context"
	"errors"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/onnx"
	"github.com/salver-dev/salver/predictors/engine/python"
	"github.com/salver-dev/salver/predictors/internal/mlflow"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/internal/schema"
)

// mlflow loads a flavor's own model file directly if that gives the same answers as pyfunc. That is not so for XGBoost's
// and LightGBM's scikit-learn estimators, which return labels and stop at the best iteration.
func (l loading) mlflow(ctx context.Context, _ string) (engine.Engine, error) {
	description, err := mlflow.Read(l.path)
	if err != nil {
		return nil, err
	}
	signature, err := description.Schema()
	if err != nil {
		return nil, err
	}
	l.schema, l.fromMLflow = completed(l.schema, signature), true
	within := func(file, format string) (_ engine.Engine, err error) {
		inner, own := l, *l.schema
		// MLflow does not pass params to the flavors that are loaded this way.
		inner.schema, own.Params = &own, nil
		if inner.path, err = description.Path(file); err != nil {
			return nil, err
		}
		return inner.load(ctx, format)
	}

	switch f := description.Flavors; {
	case f["xgboost"].ModelClass == "xgboost.core.Booster" && len(signature.Params) == 0:
		return within(f["xgboost"].Data, modelfile.XGBoost)
	case f["lightgbm"].ModelClass == "lightgbm.basic.Booster":
		return within(f["lightgbm"].Data, modelfile.LightGBM)
	// The class CatBoost itself gives raw scores, where the file's loss would suggest labels.
	case f["catboost"].Data != "" && f["catboost"].ModelType != "CatBoost":
		return within(f["catboost"].Data, modelfile.CatBoost)
	case f["sklearn"].PickledModel != "" && f["python_function"].PredictFn != "":
		l.flavor = &python.MLflow{Code: f["sklearn"].Code, Trusted: f["sklearn"].TrustedTypes, Predict: f["python_function"].PredictFn}
		if _, err := description.Path(cmp.Or(l.flavor.Code, ".")); err != nil {
			return nil, err
		}
		return within(f["sklearn"].PickledModel, modelfile.Sklearn)
	case f["onnx"].Data != "" && !l.PyfuncONNX:
		if e, err := within(f["onnx"].Data, modelfile.ONNX); !errors.Is(err, onnx.ErrLibrary) {
			return e, err
		}
	}
	return l.python(ctx, modelfile.MLflow)
}

// completed fills in what the schema file leaves out from MLflow's signature. With no file, it returns the signature.
func completed(file, signature *schema.Schema) *schema.Schema {
	if file == nil {
		return signature
	}
	if file.Count() == 0 && file.Container == "" {
		signature.IndependentRows = file.IndependentRows
		file.Source, file.Table = signature.Source, signature.Table
	}
	file.Params, file.Example = signature.Params, cmp.Or(file.Example, signature.Example)
	return file
}
