"""A model for each engine, with the case that the scripts in test/clients take."""

import json

import joblib
import lightgbm as lgb
import numpy as np
import onnxruntime
import skl2onnx
import xgboost as xgb
from cases import OUT, REAL, TWO, WORDS, X, customers, folder, plain, rows, tensors
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder


def write(name, inputs, want, takes, gives, **fields):
    case = {"inputs": tensors(inputs), "want": want, "metadata": {"inputs": takes, "outputs": gives}, **fields}
    (OUT / f"{name}.json").write_text(json.dumps(case, default=plain))


def write_table(name, want, gives, **fields):
    takes = [[column, "BYTES" if column == "plan" else "FP64", [-1]] for column in few]
    columns = {column: np.array(few[column].tolist()) for column in few}
    write(name, columns, want, takes, gives, instances=rows(few), frame=columns, **fields)


table = customers().fillna({"age": 0, "plan": "basic"}).astype({"plan": "category"})
few, single = table[:5], X[:5].astype(np.float32)

booster = xgb.train({"objective": "binary:logistic"}, xgb.DMatrix(table, TWO, enable_categorical=True), 5)
booster.save_model(folder("xgboost") / "model.json")
matrix = xgb.DMatrix(few, enable_categorical=True)
gives = [["predict", "FP32", [-1]], ["predict_proba", "FP32", [-1, 2]]]
write_table("xgboost", booster.predict(matrix), gives, contributions=booster.predict(matrix, pred_contribs=True))

booster = lgb.train({"verbose": -1}, lgb.Dataset(table, REAL), 5)
booster.save_model(folder("lightgbm") / "model.txt")
contributions = booster.predict(few, pred_contrib=True)
write_table("lightgbm", booster.predict(few), [["predict", "FP64", [-1]]], contributions=contributions)

encoder = make_column_transformer((OneHotEncoder(), ["plan"]), remainder="passthrough")
model = make_pipeline(encoder, LogisticRegression()).fit(table, WORDS)
joblib.dump(model, folder("pipeline") / "model.joblib")
write_table("pipeline", model.predict(few), [["predict", "BYTES", [-1]], ["predict_proba", "FP64", [-1, 3]]])

model = lgb.LGBMRegressor(n_estimators=5, verbose=-1).fit(table, REAL)
joblib.dump(model, folder("pickled") / "model.joblib")
write_table("pickled", model.predict(few), [["predict", "FP64", [-1]]])

model = RandomForestClassifier(5, random_state=0).fit(X, TWO)
joblib.dump(model, folder("forest") / "model.joblib")
gives = [["predict", "INT64", [-1]], ["predict_proba", "FP64", [-1, 2]]]
write("forest", {"any": single}, model.predict(single), [["input", "FP64", [-1, 5]]], gives, instances=single)

graph = skl2onnx.to_onnx(Ridge().fit(X, REAL), single).SerializeToString()
(folder("onnx") / "model.onnx").write_bytes(graph)
want = onnxruntime.InferenceSession(graph).run(None, {"X": single})[0]
write("onnx", {"X": single}, want, [["X", "FP32", [-1, 5]]], [["variable", "FP32", [-1, 1]]], instances=single)

(folder("echo") / "model.py").write_text("""
class Echo:
    output_specs = [("int64", "INT64", [-1, 2])]
    def load(self): pass
    def predict(self, inputs): return inputs
""")
integers = [f"{sign}int{bits}" for sign in ("", "u") for bits in (64, 32, 16, 8)]
every = {kind: np.array([[np.iinfo(kind).min, np.iinfo(kind).max]], dtype=kind) for kind in integers}
every |= {kind: np.array([[0.1, -3]], dtype=kind) for kind in ("float16", "float32", "float64")}
every |= {"bool": np.array([[True, False]]), "text": np.array([["", "高\n"]])}
write("echo", every, every["int64"], [], [["int64", "INT64", [-1, 2]]], echo=True)
