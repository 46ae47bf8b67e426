"""The quickest way to call each training library on one core."""

import numpy as np


def load(model_format, path):
    """Return the function that predicts, and the type that it takes with no conversion."""
    if model_format == "xgboost":
        import xgboost

        return xgboost.Booster({"nthread": 1}, model_file=path).inplace_predict, np.float32
    if model_format == "lightgbm":
        import lightgbm

        booster = lightgbm.Booster(model_file=path)
        return lambda x: booster.predict(x, num_threads=1), np.float64
    import joblib

    return joblib.load(path).predict, np.float64
