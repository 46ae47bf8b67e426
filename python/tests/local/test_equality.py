"""The served model's predict and predict_proba equal the object's own."""

import asyncio
import sys

import lightgbm as lgb
import numpy as np
import onnxruntime
import pandas as pd
import pytest
import scipy.sparse
import skl2onnx
import xgboost as xgb
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from salver import AsyncPredictor, InvalidError, PredictionError

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 4))
REAL = X[:, 0] + X[:, 1] * X[:, 2] + RNG.normal(size=400)
TWO, THREE = (REAL > 0).astype(int), np.digitize(REAL, [-0.5, 0.5])
WORDS = np.array(["low", "mittel", "高"])[THREE]
FRAME = pd.DataFrame(
    {
        "net fee": np.where(X[:, 3] > 1, np.nan, X[:, 0]),
        "plan": pd.Categorical(np.array(["pro", "básic", None, "trial"])[(THREE + RNG.integers(2, size=400)) % 4]),
        "zip": pd.Categorical(1000 + 7 * (X[:, 1] > 0)),
        "visits": pd.array([None if x > 1.5 else int(3 * x) for x in X[:, 2]], dtype="Int64"),
        "new": X[:, 3] > 0,
    },
    index=range(1000, 1400),
)
SHUFFLED = pd.DataFrame(X, columns=[2, 0, 3, 1])
SHUFFLED_WORDS = pd.DataFrame({1: WORDS, 0: X[:, 0]})
HASTY = {"pred_early_stop": True, "pred_early_stop_freq": 1, "pred_early_stop_margin": 0.1}
MARKED = np.where(X > 1, -999, X)


def stopped_xgboost(kind, data, y, **params):
    model = kind(n_estimators=60, learning_rate=0.5, early_stopping_rounds=3, enable_categorical=True, **params)
    model.fit(data[:300], y[:300], eval_set=[(data[300:], y[300:])], verbose=False)
    assert model.best_iteration + 1 < model.get_booster().num_boosted_rounds()
    return model


def stopped_lightgbm(kind, data, y):
    stop = lgb.early_stopping(3, verbose=False)
    model = kind(n_estimators=60, learning_rate=0.5, verbose=-1)
    model.fit(data[:300], y[:300], eval_set=[(data[300:], y[300:])], callbacks=[stop])
    assert model.best_iteration_ < 60
    return model


def pipeline():
    columns = make_column_transformer((OneHotEncoder(), ["plan", "zip"]), (SimpleImputer(), ["net fee", "new"]))
    return make_pipeline(columns, LogisticRegression()).fit(FRAME, WORDS)


small = {"n_estimators": 5}
light = {**small, "verbose": -1}
CASES = {
    "XGBClassifier": ("xgboost", FRAME, lambda: stopped_xgboost(xgb.XGBClassifier, FRAME, TWO)),
    "XGBClassifier of three": ("xgboost", FRAME, lambda: stopped_xgboost(xgb.XGBClassifier, FRAME, THREE)),
    "softmax": ("xgboost", X, lambda: stopped_xgboost(xgb.XGBClassifier, X, THREE, objective="multi:softmax")),
    "dart": ("xgboost", X, lambda: stopped_xgboost(xgb.XGBRegressor, X, REAL, booster="dart", rate_drop=0.2)),
    "XGBRegressor": ("xgboost", FRAME, lambda: stopped_xgboost(xgb.XGBRegressor, FRAME, REAL)),
    "missing marker": ("xgboost", MARKED, lambda: xgb.XGBClassifier(missing=-999, **small).fit(MARKED, TWO)),
    "XGBRF": ("xgboost", X, lambda: xgb.XGBRFClassifier(**small).fit(X, THREE)),
    "frame for an array": (
        "xgboost",
        pd.DataFrame(X, columns=list("dcba")),
        lambda: xgb.XGBRegressor(**small).fit(X, REAL),
    ),
    "numbered columns": ("sklearn", SHUFFLED, lambda: Ridge().fit(SHUFFLED, REAL)),
    "numbered columns of a forest": ("sklearn", SHUFFLED, lambda: RandomForestClassifier(5).fit(SHUFFLED, TWO)),
    "numbered columns for an array": ("xgboost", SHUFFLED, lambda: xgb.XGBRegressor(**small).fit(X, REAL)),
    "numbers for names": ("xgboost", SHUFFLED, lambda: xgb.XGBRegressor(**small).fit(SHUFFLED, REAL)),
    "numbered columns for LightGBM": ("lightgbm", SHUFFLED, lambda: lgb.LGBMRegressor(**light).fit(X, REAL)),
    "numbered words": (
        "sklearn",
        SHUFFLED_WORDS,
        lambda: make_pipeline(make_column_transformer((OneHotEncoder(), [0])), Ridge()).fit(SHUFFLED_WORDS, REAL),
    ),
    "pred_early_stop": ("sklearn", X, lambda: lgb.LGBMClassifier(**light, **HASTY).fit(X, THREE)),
    "hinge": ("sklearn", X, lambda: xgb.XGBClassifier(objective="binary:hinge", **small).fit(X, TWO)),
    "multi-label": ("sklearn", X, lambda: xgb.XGBClassifier(**small).fit(X, np.column_stack([TWO, THREE > 1]))),
    "LGBMClassifier": ("lightgbm", FRAME, lambda: stopped_lightgbm(lgb.LGBMClassifier, FRAME, WORDS)),
    "two words": ("lightgbm", FRAME, lambda: stopped_lightgbm(lgb.LGBMClassifier, FRAME, np.array(["no", "ja"])[TWO])),
    "booleans": ("lightgbm", X, lambda: lgb.LGBMClassifier(**light).fit(X, TWO == 1)),
    "odd numbers": ("lightgbm", X, lambda: lgb.LGBMClassifier(**light).fit(X, 10 * THREE - 5)),
    "LGBMRegressor": ("lightgbm", FRAME, lambda: stopped_lightgbm(lgb.LGBMRegressor, FRAME, REAL)),
    "LightGBM Booster": ("lightgbm", FRAME, lambda: stopped_lightgbm(lgb.LGBMClassifier, FRAME, THREE).booster_),
    "forest": ("sklearn", X, lambda: RandomForestClassifier(5).fit(X, WORDS)),
    "pipeline": ("sklearn", FRAME, pipeline),
    "targets": ("sklearn", X, lambda: Ridge().fit(X, X[:, :2])),
    "lambda": ("sklearn", X, lambda: make_pipeline(FunctionTransformer(lambda x: np.abs(x)), Ridge()).fit(X, REAL)),
    "text": ("sklearn", list(WORDS), lambda: make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(WORDS, TWO)),
}


def expect_equal(got, want):
    got, want = np.asarray(got), np.asarray(want)
    assert got.shape == want.shape
    if want.dtype.kind == "f":
        np.testing.assert_allclose(got, want, rtol=2e-6, atol=1e-6 if want.dtype == np.float32 else 1e-12)
    else:
        assert [(x, type(x)) for x in got.ravel().tolist()] == [(x, type(x)) for x in want.ravel().tolist()]


@pytest.mark.parametrize("name", CASES)
def test_answers_equal_the_objects_own(serve, name):
    platform, rows, fit = CASES[name]
    model = fit()
    served = serve(model)
    assert served.metadata()["platform"] == platform
    for method in ("predict", "predict_proba"):
        if hasattr(model, method):
            want = getattr(model, method)(rows)
            expect_equal(getattr(served, method)(rows), want)
            if rows is FRAME:
                expect_equal(getattr(served, method)(rows[rows.columns[::-1]]), want)
                expect_equal(getattr(served, method)(rows.to_dict("records")), want)
                expect_equal(getattr(served, method)(rows.to_numpy().tolist()), want)
                alone = np.flatnonzero(rows["plan"].isna())[:1]
                expect_equal(getattr(served, method)(rows.iloc[alone]), want[alone])


def test_a_booster_uses_every_tree_and_explains_like_the_library(serve):
    booster = stopped_xgboost(xgb.XGBClassifier, FRAME, THREE).get_booster()
    served, matrix = serve(booster), xgb.DMatrix(FRAME, enable_categorical=True)
    expect_equal(served.predict(FRAME), booster.predict(matrix))
    explained = served.explain(FRAME)
    assert list(explained[2].columns) == [*FRAME.columns, "base_value"] and explained.index.equals(FRAME.index)
    np.testing.assert_allclose(
        explained.to_numpy().reshape(400, 3, 6), booster.predict(matrix, pred_contribs=True), atol=1e-5
    )


def test_the_like_comes_out(serve):
    model = lgb.LGBMClassifier(**light).fit(X, WORDS)
    served, frame = serve(model, "--output=predict_proba"), pd.DataFrame(X[:3], index=list("abc"))
    assert served.predict(X[:3].tolist()) == model.predict(X[:3]).tolist()
    assert isinstance(served.predict(X[:3]), np.ndarray)
    assert served.predict(frame).to_dict() == dict(zip("abc", model.predict(X[:3]), strict=True))
    assert served.predict_proba(frame).index.tolist() == list("abc")
    assert served.explain(X[:3]).shape == (3, 3, 5)
    with pytest.raises(PredictionError, match=r"takes rows of 4.*HTTP 400") as raised:
        served.predict(X[:3, :2])
    assert raised.value.status == 400
    with pytest.raises(InvalidError, match="rows of one length"):
        served.predict([[1, 2, 3, 4], [1]])

    async def at_once():
        async with AsyncPredictor(served.url, "m") as client:
            return await asyncio.gather(*(client.predict(X[i : i + 1]) for i in range(20)))

    expect_equal(np.concatenate(asyncio.run(at_once())), model.predict(X[:20]))


@pytest.mark.parametrize("model", [xgb.XGBRegressor(**small), lgb.LGBMRegressor(**light), Ridge()], ids=type)
def test_a_sparse_matrix_means_what_it_means_to_the_library(serve, model):
    sparse = scipy.sparse.csr_matrix(np.where(X > 0.5, X, 0))
    expect_equal(serve(model.fit(sparse, REAL)).predict(sparse), model.predict(sparse))


def test_onnx_gets_the_types_that_it_declares(serve):
    graph = skl2onnx.to_onnx(LogisticRegression().fit(X, WORDS), X[:1].astype(np.float32), options={"zipmap": False})
    labels, probabilities = onnxruntime.InferenceSession(graph.SerializeToString()).run(
        None, {"X": X.astype(np.float32)}
    )
    served = serve(graph)
    for rows in (X, X.tolist(), pd.DataFrame(X, columns=list("abcd"))):
        expect_equal(served.predict(rows), labels)
        expect_equal(served.predict_proba(rows), probabilities)


def test_the_users_own_module_travels_inside_the_pickle(serve, tmp_path, monkeypatch):
    (tmp_path / "my_steps.py").write_text("import numpy\nFACTOR = 3\ndef scale(x): return numpy.abs(x) * FACTOR\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    model = make_pipeline(FunctionTransformer(__import__("my_steps").scale), Ridge()).fit(X, REAL)
    expect_equal(serve(model).predict(X), model.predict(X))


def test_a_local_folder_is_served_as_it_is(serve, tmp_path):
    folder = tmp_path / "own"
    (folder / "data").mkdir(parents=True)
    (folder / "data/word").write_text("hi")
    (folder / "model.py").write_text(
        "class M:\n  def load(self): self.word = open('data/word').read()\n"
        "  def predict(self, rows): return {'word': [self.word] * len(rows), 'twice': 2 * rows['a']}"
    )
    assert serve(folder).predict(pd.DataFrame({"a": [1, 2]})).to_dict("list") == {"word": ["hi", "hi"], "twice": [2, 4]}
