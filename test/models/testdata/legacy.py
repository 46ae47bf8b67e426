"""Files from XGBoost 1.7 and scikit-learn 1.5."""

import joblib
import numpy as np
import xgboost as xgb
from cases import GAPPY, REAL, THREE, TWO, X, ask, case, customers, folder, records
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

for name, y, params in [
    ("logistic", TWO, {"objective": "binary:logistic", "base_score": 0.3}),
    ("forest", THREE, {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2}),
    ("dart", REAL, {"booster": "dart", "rate_drop": 0.4}),
    ("linear", THREE, {"booster": "gblinear", "objective": "multi:softmax", "num_class": 3}),
    ("pruned", REAL, {"tree_method": "exact", "gamma": 2}),
    ("poisson", THREE, {"objective": "count:poisson"}),
    ("targets", np.column_stack([REAL, TWO]), {}),
]:
    booster = xgb.train(params, xgb.DMatrix(GAPPY, y), 6)
    path = folder(f"binary-{name}") / "model.bst"
    booster.save_model(path)
    case(f"binary-{name}", ask(GAPPY, xgb.Booster(model_file=path).predict(xgb.DMatrix(GAPPY))))
    for cut in (200, path.stat().st_size // 2, path.stat().st_size - 3):
        (folder(f"binary-{name}-cut-{cut}") / "model.bst").write_bytes(path.read_bytes()[:cut])
        case(f"binary-{name}-cut-{cut}", fails=["cut short"])

train, test = xgb.DMatrix(GAPPY[:200], THREE[:200]), xgb.DMatrix(GAPPY[200:], THREE[200:])
params = {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2, "eta": 0.9}
booster = xgb.train(params, train, 99, evals=[(test, "test")], early_stopping_rounds=4, verbose_eval=False)
for ending in ("bst", "json"):
    booster.save_model(folder(f"best-{ending}") / f"model.{ending}")
    want = booster.predict(xgb.DMatrix(GAPPY), iteration_range=(0, booster.best_iteration + 1))
    case(f"best-{ending}", ask(GAPPY, want), flags=["--best-iteration"])

simple = LogisticRegression().fit(X, TWO)
joblib.dump(simple, folder("pickle-warns") / "model.joblib")
case("pickle-warns", ask(X, simple.predict(X)), logs=["saved with scikit-learn 1.5.2, and this is 1.9.1"])

# Later releases lack a class that this pickle names.
frame = customers().dropna()
columns = make_column_transformer((OneHotEncoder(), ["plan"]), remainder="passthrough")
pipeline = make_pipeline(columns, LogisticRegression(max_iter=999)).fit(frame, frame["fee"] > 0)
for name in ("pickle-fails", "pickle-with-requirements"):
    joblib.dump(pipeline, folder(name) / "model.joblib", compress=3)
case("pickle-fails", fails=["InvalidModel", "saved with scikit-learn 1.5.2, and this is 1.9.1", "requirements.txt"])
(folder("pickle-with-requirements") / "requirements.txt").write_text("scikit-learn==1.5.2\n")
case("pickle-with-requirements", ask(records(frame), pipeline.predict(frame)), logs=["scikit-learn==1.5.2"])

boosting = GradientBoostingClassifier(n_estimators=5).fit(X, THREE)
joblib.dump(boosting, folder("old-ensemble") / "model.joblib")
(folder("old-ensemble") / "requirements.txt").write_text("scikit-learn==1.5.2\n")
case("old-ensemble", ask(X, boosting.predict_proba(X), "predict_proba"), logs=["on the native engine"])
