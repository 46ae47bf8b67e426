"""scikit-learn estimators, and those of XGBoost and LightGBM, saved with pickle, joblib or skops."""

from functools import partial
from pathlib import Path
from typing import Any

from . import export
from .categories import library_of
from .columns import steps_of
from .model import Model, methods_of
from .pickles import unpickle
from .signature import TEXTS, Spec, example, spec
from .tables import Table, preparer, texts


def load(path: Path) -> Model:
    estimator, notes = unpickle(path)
    methods = methods_of(estimator)
    if "predict" not in methods:
        raise TypeError(f"the file holds a {type(estimator).__name__}, which has no predict; save the fitted estimator")
    if hasattr(estimator, "inplace_predict"):  # XGBoost's Booster, whose predict takes only a DMatrix
        methods["predict"] = estimator.inplace_predict
    elif type(estimator).__module__.startswith("sklearn."):
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(estimator)

    width, names = columns_of(estimator)
    prepare = preparer(estimator, width, names)
    takes = TEXTS if prepare is texts else prepare.specs() if isinstance(prepare, Table) else []
    return Model(
        methods,
        prepare=prepare,
        takes=takes,
        gives=classifier_outputs(estimator, methods),
        example=prepare.example if isinstance(prepare, Table) else partial(example, takes) if takes else None,
        input_errors=(ValueError, TypeError, KeyError, IndexError, AttributeError),
        columns=width,
        names=names,
        underscored=library_of(steps_of(estimator)[0]) == "lightgbm",
        closed=True,
        notes=notes,
        exporter=partial(export.export, estimator) if export.is_ensemble(estimator) else None,
    )


def classifier_outputs(estimator: Any, methods: dict[str, Any]) -> list[Spec]:
    """These are known even of a classifier that refuses made-up rows."""
    classes: Any = getattr(estimator, "classes_", None)
    if getattr(classes, "ndim", 0) != 1:
        return []
    known = [spec("predict", classes.dtype), spec("predict_proba", float, [None, len(classes)])]
    return [output for output in known if output["name"] in methods]


def columns_of(estimator: Any) -> tuple[int, list[str]]:
    if hasattr(estimator, "inplace_predict"):
        return estimator.num_features(), estimator.feature_names or []
    if hasattr(estimator, "feature_name"):  # LightGBM's Booster
        return estimator.num_feature(), estimator.feature_name()
    return getattr(estimator, "n_features_in_", 0), [str(name) for name in getattr(estimator, "feature_names_in_", [])]
