"""Train the benchmark's models: train.py FOLDER. Each gets rows, and its library's answers to them."""

import json
import sys
from pathlib import Path

import joblib
import lightgbm as lgb
import numpy as np
import xgboost as xgb
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

TRAINING, ASKED = 10_000, 1_000


def table(features=30, classes=2, categorical=0, missing=0.0):
    """Make data that is hard and noisy enough for trees to grow large."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=(TRAINING + ASKED, features)).round(4)
    score = np.sin(x) @ rng.normal(size=features)
    score += (x[:, 0::2] * x[:, 1::2]) @ rng.normal(scale=0.5, size=features // 2)
    score += rng.normal(scale=1.5, size=len(x))
    for column in range(categorical):
        codes = rng.integers(40, size=len(x))
        x[:, column] = codes
        score += rng.normal(scale=2, size=40)[codes]
    x[rng.random(x.shape) < missing] = np.nan
    cuts = [0.3] if classes == 2 else np.quantile(score, np.arange(1, classes) / classes)
    return x[:TRAINING], np.digitize(score[:TRAINING], cuts), x[TRAINING:]


def xgboost(path, x, y, rounds=500, **params):
    params = {"objective": "binary:logistic", "max_depth": 6, "learning_rate": 0.05, **params}
    booster = xgb.train(params, xgb.DMatrix(x, y), rounds)
    booster.save_model(path)
    return booster.inplace_predict


def lightgbm(path, x, y, categorical=0, **params):
    params = {
        "objective": "binary",
        "num_leaves": 63,
        "learning_rate": 0.05,
        "verbose": -1,
        "deterministic": True,
        **params,
    }
    booster = lgb.train(params, lgb.Dataset(x, y, categorical_feature=list(range(categorical))), 500)
    booster.save_model(path)
    return booster.predict


def sklearn(path, x, y, estimator):
    joblib.dump(estimator.fit(x, y), path)
    return estimator.predict


FILES = {xgboost: "model.ubj", lightgbm: "model.txt", sklearn: "model.joblib"}
MODELS = {
    "xgboost": (xgboost, {}, {}),
    "lightgbm": (lightgbm, {}, {}),
    "forest": (sklearn, {}, {"estimator": RandomForestClassifier(100, max_depth=12, random_state=1)}),
    "pipeline": (sklearn, {}, {"estimator": make_pipeline(StandardScaler(), LogisticRegression())}),
    "deep": (xgboost, {}, {"rounds": 200, "max_depth": 16, "objective": "reg:squarederror", "learning_rate": 0.02}),
    "classes": (xgboost, {"classes": 10}, {"rounds": 100, "objective": "multi:softprob", "num_class": 10}),
    "wide": (xgboost, {"features": 500}, {"colsample_bytree": 0.2}),
    "categories": (lightgbm, {"categorical": 10}, {"categorical": 10}),
    "missing": (xgboost, {"missing": 0.2}, {}),
}

for name, (train, shape, params) in MODELS.items():
    folder = Path(sys.argv[1], name)
    (folder / "model").mkdir(parents=True, exist_ok=True)
    x, y, rows = table(**shape)
    predict = train(folder / "model" / FILES[train], x, y, **params)
    case = {
        "format": train.__name__,
        "file": FILES[train],
        "rows": np.where(np.isnan(rows), None, rows).tolist(),
        "want": np.asarray(predict(rows), dtype=float).ravel().tolist(),
    }
    (folder / "case.json").write_text(json.dumps(case))
