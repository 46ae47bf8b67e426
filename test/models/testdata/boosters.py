"""What the native engine adds to Booster.predict: probabilities, the best iteration, and V2."""

import lightgbm as lgb
import numpy as np
import xgboost as xgb
from cases import GAPPY, REAL, THREE, TWO, ask, case, customers, folder, infer, refuse

for name, y, params in [
    ("binary", TWO, {}),
    ("softprob", THREE, {}),
    ("softmax", THREE, {"objective": "multi:softmax"}),
]:
    model = xgb.XGBClassifier(n_estimators=5, **params).fit(GAPPY, y)
    model.save_model(folder(f"xgboost-{name}") / "model.json")
    probabilities = model.predict_proba(GAPPY)
    case(
        f"xgboost-{name}",
        ask(GAPPY, probabilities, "predict_proba"),
        infer({"x": GAPPY.astype(np.float32)}, {"predict_proba": probabilities}, named=True),
        refuse(GAPPY[:1], "it has predict, predict_proba", "labels"),
    )

for name, y in [("binary", TWO), ("multiclass", THREE)]:
    model = lgb.LGBMClassifier(n_estimators=5, verbose=-1).fit(GAPPY, y)
    model.booster_.save_model(folder(f"lightgbm-{name}") / "model.txt")
    raw = model.booster_.predict(GAPPY)
    exchanges = [ask(GAPPY, model.predict_proba(GAPPY)), ask(GAPPY, raw, "predict")]
    case(f"lightgbm-{name}", *exchanges, flags=["--output=predict_proba"])

for name, y, kind, params in [
    ("forest", THREE, xgb.XGBClassifier, {"num_parallel_tree": 2}),
    ("regressor", REAL, xgb.XGBRegressor, {}),
]:
    model = kind(n_estimators=99, learning_rate=0.9, early_stopping_rounds=4, **params)
    model.fit(GAPPY[:200], y[:200], eval_set=[(GAPPY[200:], y[200:])], verbose=False)
    best = getattr(model, "predict_proba", model.predict)(GAPPY)
    every = model.get_booster().inplace_predict(GAPPY)
    assert not np.allclose(best, every)
    for variant, want, fields in [
        ("best", best, {"flags": ["--best-iteration"]}),
        ("all", every, {"logs": ["best_iteration"]}),
    ]:
        model.save_model(folder(f"{name}-{variant}") / "model.ubj")
        case(f"{name}-{variant}", ask(GAPPY, want), **fields)

frame = customers().dropna().astype({"plan": "category", "zip": "category"})
booster = xgb.train({}, xgb.DMatrix(frame, frame["fee"], enable_categorical=True), 5)
for name in ("columns", "no-best", "no-probabilities"):
    booster.save_model(folder(name) / "model.json")
columns = {name: np.asarray(frame[name]) for name in reversed(frame.columns)}
case(
    "columns",
    infer(columns, {"predict": booster.inplace_predict(frame)}),
    {**infer({**columns, "extra": columns["age"]}, {}), "refused": 'unknown column "extra"'},
    {**infer({"age": columns["age"], "fee": columns["fee"]}, {}), "refused": 'lack the column "plan"'},
)
case("no-best", flags=["--best-iteration"], fails=["records no best_iteration"])
case("no-probabilities", flags=["--output=predict_proba"], fails=["InvalidConfiguration", "it has predict"])
