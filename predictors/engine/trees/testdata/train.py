"""Train small models with the real libraries, and record what they predict for hard rows.

Usage: train.py DIR

Each case is NAME.model, NAME.request (a V1 body) and NAME.want (Booster.predict's answer). Where the
library explains the model, NAME.shap has a request, and the contributions in the order of the columns.
"""

import json
import sys
import warnings
from pathlib import Path

import lightgbm as lgb
import numpy as np
import pandas as pd
import xgboost as xgb

OUT = Path(sys.argv[1])
RNG = np.random.default_rng(2)
ROWS, ROUNDS = 400, 5
NUMERIC = ["tenure", "net balance", "refunds", "visits"]
# There are enough cities for codes that need several words of a bit set.
CATEGORIES = {
    "plan": ["basic", "pro", "trial"],
    "city": sorted(["Zürich", "東京", *(f"city-{i}" for i in range(298))]),
    "zip": np.array([7, 300, 40000, 65000], dtype=np.uint16),
}


def make_data():
    """Return features with gaps, zeros and category codes, and a signal that depends on all."""
    x = RNG.normal(size=(ROWS, len(NUMERIC))).round(3)
    x[RNG.random(ROWS) < 0.3, 2] = 0
    x[:, 3] = RNG.integers(-3, 4, ROWS)
    signal = x[:, 0] - x[:, 1] + x[:, 2] + 2 * (x[:, 2] == 0) + 0.4 * x[:, 3]
    for values in CATEGORIES.values():
        used = np.linspace(0, len(values) - 1, min(len(values), 20)).astype(int)
        codes = RNG.choice(used, ROWS)
        signal += RNG.normal(size=len(values))[codes]
        x = np.column_stack([x, codes])
    for column, effect in {0: 3, 1: -3, 5: 2}.items():
        gaps = RNG.random(ROWS) < 0.12
        x[gaps, column] = np.nan
        signal += effect * gaps
    return x, (signal - signal.mean()) / signal.std()


X, REAL = make_data()
CODED = list(range(len(NUMERIC), X.shape[1]))
BINARY = (REAL > 0.3).astype(int)
CLASSES = np.digitize(REAL, [-0.7, 0.3])
POSITIVE = np.exp(REAL)
FRACTION = 1 / (1 + np.exp(-REAL))
SEVERAL = np.column_stack([REAL + 2, np.abs(REAL), -np.tanh(REAL)])


def as_frame(x, ordered=False):
    frame = pd.DataFrame(x[:, : len(NUMERIC)], columns=NUMERIC)
    for column, (name, values) in zip(CODED, CATEGORIES.items(), strict=True):
        codes = np.nan_to_num(x[:, column], nan=-1).astype(int)
        frame[name] = pd.Categorical.from_codes(codes, values, ordered=ordered)
    return frame


def hard_rows(splits, layout, infinite=True):
    """Return ordinary rows, and rows with one value that is special, or on or beside a threshold."""
    special = [np.nan, 0.0, -0.0, 1e-36, -1e-36, 2e-35, -2e-35, 1e30, -1e30]
    special += [np.inf, -np.inf, 1e300, -1e300] if infinite else []
    changes = [(column, value) for column in range(len(NUMERIC)) for value in special]
    for column, threshold in dict.fromkeys(splits):
        if abs(threshold) < 1e30 and (layout == "numbers" or column < len(NUMERIC)):
            single = np.float32(threshold)
            near = [threshold, single, *np.nextafter(threshold, [-np.inf, np.inf])]
            near += list(np.nextafter(single, np.float32([-np.inf, np.inf])))
            changes += [(column, float(value)) for value in near]
    strangers = [-1, -0.5, 0.5, 1.9, 299, 5000, 2**24, 3e9, np.inf] if layout == "codes" else []
    changes += [(column, value) for column in CODED for value in [np.nan, *strangers]]
    rows = X[RNG.integers(ROWS, size=3 * len(changes))]
    for row, (column, value) in zip(rows, changes * 3, strict=True):
        row[column] = value
    return np.vstack([X[:60], rows, np.full(X.shape[1], np.nan)])


def request(data):
    if isinstance(data, pd.DataFrame):
        return {"instances": data[data.columns[::-1]].astype(object).to_dict("records")}
    return {"instances": data.tolist()}


def write_explanation(name, data, contributions):
    (OUT / f"{name}.shap").write_text(json.dumps({"request": request(data), "want": contributions.ravel().tolist()}))


def write(name, model, data, want):
    (OUT / f"{name}.model").write_bytes(model)
    (OUT / f"{name}.request").write_text(json.dumps(request(data)))
    answer = np.where(np.isfinite(want), want.astype(object), None).tolist()
    (OUT / f"{name}.want").write_text(json.dumps({"predictions": answer}))


def xgboost_case(name, objective, label, layout="numbers", rewrite=None, **params):
    types = ["q"] * len(NUMERIC) + ["c"] * len(CODED) if layout == "codes" else None
    convert = as_frame if layout == "frame" else np.asarray
    train = xgb.DMatrix(convert(X), label, feature_types=types, enable_categorical=True)
    if objective.startswith("rank:"):
        train.set_group([20] * (ROWS // 20))
    if objective == "survival:aft":
        train.set_info(label_lower_bound=label, label_upper_bound=label)
    params = {
        "objective": objective,
        "nthread": 1,
        "seed": 1,
        "max_depth": 4,
        "verbosity": 0,
    } | params
    booster = xgb.train(params, train, ROUNDS)
    files = {encoding: bytes(booster.save_raw(encoding)) for encoding in ("json", "ubj")}
    document = json.loads(files["json"])
    splits = [
        (column, float(np.float32(threshold)))
        for tree in document["learner"]["gradient_booster"]["model"].get("trees", [])[:4]
        for column, threshold, left in zip(
            tree["split_indices"],
            tree["split_conditions"],
            tree["left_children"],
            strict=True,
        )
        if left != -1
    ]
    if rewrite:
        rewrite(document["learner"])
        files = {"json": json.dumps(document, indent=1).encode()}
    # DMatrix refuses infinities. inplace_predict takes them, but not for gblinear.
    linear = params.get("booster") == "gblinear"
    data = convert(hard_rows(splits, layout, infinite=not linear))
    for encoding, model in files.items():
        loaded = xgb.Booster({"nthread": 1}, model_file=bytearray(model))
        want = loaded.predict(xgb.DMatrix(data)) if linear else loaded.inplace_predict(data)
        write(f"xgboost-{name}-{encoding}", model, data, want)
        finite = convert(hard_rows(splits, layout, infinite=False)[::4])
        if layout != "codes":
            matrix = xgb.DMatrix(finite, enable_categorical=True)
            write_explanation(f"xgboost-{name}-{encoding}", finite, loaded.predict(matrix, pred_contribs=True))


def older_spelling(learner):
    """Write dart and base_score as XGBoost did before 3.1."""
    booster, params = learner["gradient_booster"], learner["learner_model_param"]
    weights = booster["model"].pop("weight_drop")
    learner["gradient_booster"] = {
        "name": "dart",
        "gbtree": booster,
        "weight_drop": weights,
    }
    params["base_score"] = params["base_score"].strip("[]").split(",")[0]


def lightgbm_case(name, objective, label, layout="numbers", **params):
    convert = {"frame": as_frame, "ordered": lambda x: as_frame(x, ordered=True)}.get(layout, np.asarray)
    train = lgb.Dataset(
        convert(X),
        label,
        group=[20] * (ROWS // 20) if objective in ("lambdarank", "rank_xendcg") else None,
        categorical_feature=CODED if layout == "codes" else "auto",
    )
    defaults = {
        "objective": objective,
        "num_leaves": 12,
        "learning_rate": 0.3,
        "min_data_in_leaf": 5,
    }
    defaults |= {
        "min_data_per_group": 5,
        "cat_smooth": 1,
        "seed": 1,
        "num_threads": 1,
        "verbose": -1,
    }
    path = OUT / f"lightgbm-{name}.model"
    lgb.train(defaults | params, train, ROUNDS).save_model(path)
    booster = lgb.Booster(model_file=path)

    def splits(node):
        if node.get("decision_type") == "<=":
            yield node["split_feature"], float(node["threshold"])
        for side in {"left_child", "right_child"} & node.keys():
            yield from splits(node[side])

    found = sorted(s for tree in booster.dump_model()["tree_info"][:4] for s in splits(tree["tree_structure"]))
    data = convert(hard_rows(found, layout))
    if layout == "frame":
        data["plan"] = data["plan"].cat.rename_categories({"trial": "never seen"})
    write(path.stem, path.read_bytes(), data, booster.predict(data, num_threads=1))
    if not params.get("linear_tree"):
        write_explanation(path.stem, data[::4], booster.predict(data[::4], pred_contrib=True, num_threads=1))


def xgboost_cases():
    objectives = [
        (REAL, ["reg:squarederror", "reg:pseudohubererror", "reg:absoluteerror"]),
        (
            POSITIVE,
            ["reg:squaredlogerror", "count:poisson", "reg:gamma", "reg:tweedie"],
        ),
        (POSITIVE, ["survival:cox", "survival:aft"]),
        (FRACTION, ["reg:logistic"]),
        (BINARY, ["binary:logistic", "binary:logitraw", "binary:hinge"]),
        (BINARY, ["rank:pairwise", "rank:ndcg", "rank:map"]),
    ]
    for label, names in objectives:
        for objective in names:
            xgboost_case(objective.replace(":", "-"), objective, label)
    case, squares, softprob = xgboost_case, "reg:squarederror", "multi:softprob"
    dart, vector = (
        {"booster": "dart", "rate_drop": 0.5},
        {"multi_strategy": "multi_output_tree"},
    )
    case("softprob", softprob, CLASSES, num_class=3)
    case("softmax", "multi:softmax", CLASSES, num_class=3)
    case("quantiles", "reg:quantileerror", REAL, quantile_alpha=[0.45, 0.5, 0.55], eta=1)
    case("expectiles", "reg:expectileerror", REAL, expectile_alpha=[0.1, 0.5, 0.9])
    case("multi-output", squares, SEVERAL)
    case("multi-label", "binary:logistic", (SEVERAL > 0.5).astype(int))
    case("vector-leaf", squares, SEVERAL, **vector)
    case("vector-leaf-frame", softprob, CLASSES, "frame", num_class=3, **vector)
    case("dart", "binary:logistic", BINARY, **dart)
    case("older-dart", softprob, CLASSES, rewrite=older_spelling, num_class=3, **dart)
    case("forest", softprob, CLASSES, num_class=3, num_parallel_tree=3, subsample=0.7)
    case("pruned", squares, REAL, tree_method="exact", gamma=5, max_depth=6)
    case("deep", squares, REAL, grow_policy="lossguide", max_depth=0, max_leaves=60)
    case("no-splits", squares, REAL, gamma=1e9)
    case(
        "gblinear",
        "binary:logistic",
        BINARY,
        booster="gblinear",
        updater="coord_descent",
    )
    case(
        "gblinear-classes",
        softprob,
        CLASSES,
        booster="gblinear",
        updater="coord_descent",
        num_class=3,
    )
    case("codes", squares, REAL, "codes")
    case("frame", squares, REAL, "frame")


def lightgbm_cases():
    objectives = [
        (REAL, ["regression", "regression_l1", "huber", "fair", "quantile", "mape"]),
        (POSITIVE, ["poisson", "gamma", "tweedie"]),
        (FRACTION, ["cross_entropy", "cross_entropy_lambda"]),
        (CLASSES, ["lambdarank", "rank_xendcg"]),
    ]
    for label, names in objectives:
        for objective in names:
            lightgbm_case(objective, objective, label)
    case = lightgbm_case
    case("binary", "binary", BINARY, sigmoid=0.7)
    case("multiclass", "multiclass", CLASSES, num_class=3)
    case("multiclassova", "multiclassova", CLASSES, num_class=3, sigmoid=1.5)
    case("sqrt", "regression", REAL, reg_sqrt=True)
    case("custom", lambda scores, _: (scores - REAL, np.ones(ROWS)), REAL)
    case("zero-as-missing", "regression", REAL, zero_as_missing=True)
    case("no-missing", "regression", REAL, use_missing=False)
    case(
        "rf",
        "multiclass",
        CLASSES,
        num_class=3,
        boosting="rf",
        bagging_freq=1,
        bagging_fraction=0.7,
    )
    case("dart", "regression", REAL, boosting="dart", drop_rate=0.5, skip_drop=0)
    case("linear", "regression", REAL, linear_tree=True)
    case("no-splits", "regression", REAL, min_gain_to_split=1e9)
    case("codes", "regression", REAL, "codes")
    case("frame", "regression", REAL, "frame")
    case("ordered", "regression", REAL, "ordered")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    xgboost_cases()
    lightgbm_cases()
