"""Tables whose dtypes JSON cannot carry. Each kind of row is also sent alone, where it is hardest to tell."""

import joblib
import lightgbm as lgb
import numpy as np
import pandas as pd
import xgboost as xgb
from cases import THREE, TWO, X, ask, case, folder, records, rows
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder


def table(*values, dtype=object):
    return pd.DataFrame({"the plan": pd.Series(np.array(values, dtype=object)[THREE], dtype=dtype), "fee": X[:, 4]})


def encoded(*steps):
    encoder = make_pipeline(*steps, OneHotEncoder(handle_unknown="ignore"))
    return make_pipeline(
        make_column_transformer((encoder, ["the plan"]), remainder="passthrough"), LogisticRegression()
    )


words, categories = table("a", "b", None), table("a", "b", None, dtype="category")
light, boost = (
    lgb.LGBMClassifier(n_estimators=5, verbose=-1),
    xgb.XGBClassifier(n_estimators=5, enable_categorical=True),
)
selector = make_column_transformer(("passthrough", ["the plan", "fee"])).set_output(transform="pandas")
for name, model, frame in [
    ("none-passes-an-imputer", encoded(SimpleImputer(strategy="constant")), words),
    ("none-is-imputed", encoded(SimpleImputer(strategy="constant", missing_values=None)), words),
    ("nan-is-imputed", encoded(SimpleImputer(strategy="constant")), table("a", "b", np.nan)),
    ("booleans", encoded(), table(True, False, None)),
    ("numbers-made-text", encoded(FunctionTransformer(np.asarray, kw_args={"dtype": str})), table(1, 2, 3, dtype=int)),
    ("histogram", HistGradientBoostingClassifier(max_iter=5), categories),
    ("lightgbm", light, categories),
    ("lightgbm-in-pipeline", make_pipeline(selector, light), categories),
    ("xgboost-in-pipeline", make_pipeline(selector, boost), categories),
    ("xgboost-in-search", GridSearchCV(boost, {"max_depth": [2]}, cv=2), categories),
]:
    joblib.dump(model.fit(frame, TWO), folder(name) / "model.joblib")
    want = model.predict_proba(frame)
    alone = [ask(rows(frame[i : i + 1]), want[i : i + 1]) for i in np.unique(THREE, return_index=True)[1]]
    case(name, ask(records(frame), want), *alone, flags=["--output=predict_proba"])

dictionaries = [{key: x for key, x in row.items() if x is not None} for row in records(words)]
model = make_pipeline(DictVectorizer(), LogisticRegression()).fit(dictionaries, TWO)
joblib.dump(model, folder("dictionaries") / "model.joblib")
case("dictionaries", ask(records(words), model.predict_proba(dictionaries), "predict_proba"))
