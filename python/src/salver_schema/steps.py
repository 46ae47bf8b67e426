"""Follows each column through a fitted model's steps, which show what it held in training."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from . import boosters
from .columns import MAX_SEEN, Column, describe, is_missing, plain
from .parts import LIBRARIES, changes_nothing, fields_of, is_a, is_step, library_of, works_on_numbers

# These steps accept, or may accept, objects of any type.
INDIFFERENT = ("DummyClassifier", "DummyRegressor", "MissingIndicator")
OPEN_ENDED = ("DictVectorizer", "FeatureHasher", "GaussianProcessClassifier", "GaussianProcessRegressor")
# A step stores these attributes in the precision of its input.
PRECISE = ("data_min_", "max_abs_", "center_", "coef_", "components_")


@dataclass(eq=False)
class Evidence:
    """What the steps show of one column of the request."""

    name: str
    # Whether any step reads it, and whether one does whose code is not the libraries'.
    used: bool = False
    own: bool = False
    # The dtypes of the steps that compute with it: "float32", or "number" for any.
    numeric: set[str] = field(default_factory=set)
    # What an encoder, a vectorizer or a booster found in it.
    found: Column | None = None
    # What stands for a missing value, if it held Python objects.
    missing: str | None = None
    # A booster behind a custom step has a category column of the same name.
    namesake: Column | None = None
    # The column reaches a LightGBM model that does not show which of its columns are categories.
    unplaced: bool = False

    def column(self) -> Column:
        """Return the column as far as it is known."""
        found = self.found
        # A custom step may tell an integer from a float, which the libraries' steps do not.
        if found and not (self.own and (found.is_whole or found.dtype in ("number", "object[float]"))):
            return replace(found, nullable=found.is_whole, missing=found.missing or self.missing)
        if self.numeric and not (self.own or self.namesake or self.missing):
            return Column(dtype="float32" if self.numeric == {"float32"} else "number")
        hint = found or self.namesake or Column()
        return Column(optional=not self.used, missing=hint.missing or self.missing, categories=hint.categories)


# The columns on their way into a step. One that an earlier step has computed is None.
Flow = list[Evidence | None]


def inner_steps(step: Any) -> list[Any]:
    """Return the fitted models that a wrapper passes its rows to."""
    fields = fields_of(step)
    if is_a(step, "Pipeline"):
        return steps_of(step)[:1]
    for name in ("best_estimator_", "regressor_", "calibrated_classifiers_", "estimators_", "estimator_", "estimator"):
        inner = fields.get(name)
        if found := [one for one in (inner if isinstance(inner, list) else [inner]) if is_step(one)]:
            return found
    return []


def steps_of(pipeline: Any) -> list[Any]:
    """Leave out what does nothing at prediction, such as imbalanced-learn's samplers."""
    steps = [step for _, step in pipeline.steps if not isinstance(step, (str, type(None)))]
    return [step for step in steps if not hasattr(step, "fit_resample")]


def first_step(model: Any) -> Any:
    inner = inner_steps(model) if library_of(model) in LIBRARIES or is_a(model, "Pipeline") else []
    return first_step(inner[0]) if inner else model


def columns_of(model: Any) -> tuple[int, list[str]]:
    """Return the number of columns and their names, as far as the model has recorded them."""
    if is_a(model, "Booster"):
        return boosters.width_of(model), boosters.names_of(model)
    names = [str(name) for name in getattr(model, "feature_names_in_", [])]
    width = int(getattr(model, "n_features_in_", 0) or len(names))
    if not width and (first := first_step(model)) is not model:
        return columns_of(first)
    return width, names


def learn(model: Any, names: list[str]) -> list[Evidence]:
    reader = Reader([Evidence(name) for name in names])
    reader.through(model, list(reader.columns))
    return reader.columns


class Reader:
    def __init__(self, columns: list[Evidence]) -> None:
        self.columns = columns

    def through(self, step: Any, flow: Flow) -> Flow:
        """Note what a step shows of the columns that reach it, and return those that it passes on as they are."""
        if step is None or isinstance(step, str):
            return [] if step == "drop" else flow
        fields, booster = fields_of(step), boosters.booster_of(step)
        width = boosters.width_of(booster) if booster else fields.get("n_features_in_") or len(flow)
        if len(flow) > width:
            flow = self.lose(flow)
        flow = flow + [None] * (width - len(flow))  # what a step adds comes last
        present = [column for column in flow if column]

        if is_a(step, "Pipeline"):
            for column in present if library_of(step) not in (*LIBRARIES, "imblearn") else []:
                column.used = True  # a subclass may read what its steps drop
            for inner in steps_of(step):
                flow = self.through(inner, flow)
            return flow
        if library_of(step) not in LIBRARIES:  # a subclass still shows what its base class learnt
            self.lose(flow)
        if "transformers_" in fields and "_transformer_to_input_indices" in fields:
            return self.through_branches(fields, flow)
        if is_a(step, "FeatureUnion"):
            for _, inner in step.transformer_list:
                self.lose(self.through(inner, flow))
            return []
        if is_a(step, "FunctionTransformer") and changes_nothing(step.func) and not step.validate:
            return flow
        if library_of(step) in LIBRARIES and (inner := inner_steps(step)) and "support_" not in fields:
            return self.through_wrapper(step, inner, flow)

        for column in present:
            column.used = True
        if booster:
            self.read_booster(booster, flow)
        elif is_a(step, "SimpleImputer") and "statistics_" in fields:
            return self.through_imputer(step, flow)
        elif is_a(step, "_BaseEncoder") and "categories_" in fields:
            for reached, values in zip(flow, step.categories_, strict=False):
                if reached:
                    self.read_encoder(reached, values)
        elif hasattr(step, "build_analyzer"):
            for column in present:
                column.found = column.found or Column(dtype="object")
        elif fields.get("_preprocessor") is not None:  # histogram gradient boosting's own encoder
            self.through(fields["_preprocessor"], flow)
        elif self.computes(step):
            single = any(getattr(fields.get(name), "dtype", None) == np.float32 for name in PRECISE)
            for column in present:
                column.numeric.add("float32" if single else "number")
        elif not is_a(step, *INDIFFERENT):
            self.lose(flow)
        return []

    @staticmethod
    def computes(step: Any) -> bool:
        """Whether a step turns its input into floats before anything else."""
        fields = fields_of(step)
        if is_a(step, "FunctionTransformer"):
            return bool(step.validate or works_on_numbers(step.func))
        custom = any(
            callable(fields.get(name)) and library_of(fields[name]) != "sklearn" for name in ("kernel", "metric")
        )
        return library_of(step) in LIBRARIES and not (custom or is_a(step, *INDIFFERENT, *OPEN_ENDED))

    @staticmethod
    def lose(flow: Flow) -> Flow:
        """Note that columns go where they cannot be followed."""
        for column in flow:
            if column:
                column.used = column.own = True
        return []

    def through_branches(self, fields: dict[str, Any], flow: Flow) -> Flow:
        places = fields.get("output_indices_", {})
        passed: Flow = [None] * max((place.stop for place in places.values()), default=0)
        for name, inner, _ in fields["transformers_"]:
            if not (picked := [flow[i] for i in fields["_transformer_to_input_indices"].get(name, [])]):
                continue
            out, place = self.through(inner, picked), places.get(name, slice(0, 0))
            if len(out) > place.stop - place.start:
                out = self.lose(out)
            passed[place.start : place.start + len(out)] = out
        return passed

    def through_wrapper(self, step: Any, inner: list[Any], flow: Flow) -> Flow:
        fields = fields_of(step)
        for column in filter(None, flow if fields.get("estimators_features_") else []):
            column.used = True  # bagging checks the columns that none of its models has drawn
        subsets = fields.get("estimators_features_") or [range(len(flow))] * len(inner)
        if is_a(step, "BaseForest", "IsolationForest"):  # every tree shows the same
            inner, subsets = inner[:1], [range(len(flow))]
        outs = [self.through(one, [flow[i] for i in subset]) for one, subset in zip(inner, subsets, strict=False)]
        if fields.get("passthrough"):
            computed: Flow = [None] * (step.final_estimator_.n_features_in_ - len(flow))
            self.through(step.final_estimator_, computed + flow)
        if hasattr(step, "get_support"):
            return [column for column, kept in zip(flow, step.get_support(), strict=False) if kept]
        return outs[0]

    @staticmethod
    def through_imputer(step: Any, flow: Flow) -> Flow:
        """An imputer keeps the dtype of objects and of integers. It drops a column that had no values."""
        fitted = np.dtype(getattr(step, "_fit_dtype", step.statistics_.dtype))
        boxed = step.statistics_.dtype == object and fitted.kind in "OU"
        for column, statistic in zip(flow, step.statistics_, strict=False):
            if column and boxed:
                column.missing = "None" if step.missing_values is None else column.missing or "NaN"
                if step.strategy == "most_frequent" and isinstance(statistic, str):
                    column.found = column.found or Column(dtype="object")
            elif column:
                column.numeric.add("float32" if fitted == np.float32 else "number")
        if not boxed and fitted.kind not in "iub":
            return []
        keeps_all = getattr(step, "keep_empty_features", False)
        return [column for column, x in zip(flow, step.statistics_, strict=False) if keeps_all or not is_missing(x)]

    @staticmethod
    def read_encoder(column: Evidence, values: Any) -> None:
        try:
            found = describe(values)
        except TypeError:
            return
        levels = [plain(x) for x in values if not is_missing(x)]
        if found.dtype is None or (
            column.missing and len(levels) < 2
        ):  # the encoder may have seen only an imputed value
            column.missing = found.missing or column.missing
            return
        if found.dtype.startswith("float"):
            found.dtype = "float32" if found.dtype == "float32" else "number"
        elif found.dtype.startswith("int") or found.dtype in ("uint8", "uint16", "uint32"):
            found.dtype = "int64"
        if len(levels) <= MAX_SEEN and not any(x in (np.inf, -np.inf) for x in levels):
            found.categories = levels
        if not (column.found and column.found.dtype in ("category", "codes")):
            column.found = found

    def read_booster(self, booster: Any, flow: Flow) -> None:
        categories, names = boosters.category_columns(booster), boosters.names_of(booster)
        # A ColumnTransformer puts its own name before a column's, and LightGBM writes spaces as underscores.
        by_name = {column.name.replace(" ", "_"): column for column in self.columns}
        for place, column in enumerate(flow):
            category = (categories or {}).get(place)
            if column and category:
                column.found = category
            elif column:
                column.numeric.add("number")
                column.unplaced = categories is None
            elif category:
                name = names[place].replace(" ", "_")
                if namesake := by_name.get(name) or by_name.get(name.partition("__")[2]):
                    namesake.namesake = category
