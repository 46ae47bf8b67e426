"""Write a model for the ONNX and the Python runtimes, each with its library's answer to request.json."""

import json
import sys
import zipfile
from pathlib import Path

import joblib
import numpy as np
import onnxruntime
import skl2onnx
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

out = Path(sys.argv[1])
request = np.array(json.loads((out / "request.json").read_text())["instances"], dtype=float)
x = np.random.default_rng(0).uniform(0, 100, (200, 3))
y = x @ [1, 2, 3]


def folder(name, predictions):
    (out / name).mkdir(exist_ok=True)
    (out / f"{name}.json").write_text(json.dumps({"predictions": np.ravel(predictions).tolist()}))
    return out / name


pipeline = make_pipeline(SimpleImputer(), Ridge()).fit(x, y)
joblib.dump(pipeline, folder("pipeline", pipeline.predict(request)) / "model.joblib")

forest = RandomForestRegressor(5, random_state=0).fit(x, y)
joblib.dump(forest, folder("forest", forest.predict(request)) / "model.joblib")

graph = skl2onnx.to_onnx(
    make_pipeline(SimpleImputer(), Ridge()).fit(x, -y), x[:1].astype(np.float32)
).SerializeToString()
answer = onnxruntime.InferenceSession(graph).run(None, {"X": request.astype(np.float32)})[0]
(folder("onnx", answer) / "model.onnx").write_bytes(graph)

# The user's own class, with a package that the image lacks.
own = folder("own", 7 * request[:, 0])
(own / "requirements.txt").write_text("./factor-1-py3-none-any.whl\n")
(own / "model.py").write_text("""
import factor, lightgbm, mlflow.pyfunc, xgboost
class Scaler:
    def load(self): pass
    def predict(self, rows): return factor.VALUE * rows[:, 0]
""")
with zipfile.ZipFile(own / "factor-1-py3-none-any.whl", "w") as wheel:
    wheel.writestr("factor.py", "VALUE = 7")
    wheel.writestr("factor-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: factor\nVersion: 1\n")
    wheel.writestr("factor-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    wheel.writestr("factor-1.dist-info/RECORD", "")
