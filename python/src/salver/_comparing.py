"""Compares two servers' answers by the rules of the Go package internal/compare. A test checks that both agree."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _rows
from ._schema import Json
from .comparison import Comparison
from .errors import InvalidError, PredictionError
from .predictor import Predictor

DEFAULT_LIMITS = {"maxDisagreementPercent": 25.0, "maxErrorPercent": 1.0, "tolerance": 0.2}
ROWS_PER_REQUEST, MAX_LISTED, MIN_DIFFERING, MAX_LABEL, MAX_TARGETS, MAX_SHOWN = 10_000, 10, 3, 32, 32, 8
OTHER = "(other)"
# These statuses mean that the model failed on the rows. Any other error status stops the comparison.
MODEL_ERROR_STATUSES = (400, 413, 422, 500, 504)


def rounded(x: float) -> float:
    return float(f"{x:.3g}")


def text(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False, default=str)


def rows_text(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def row_differences(old: Any, new: Any) -> Any:
    """Return each row's largest difference. Labels that differ are infinitely far apart."""
    kinds = {old.dtype.kind, new.dtype.kind}
    if "f" not in kinds or not kinds <= set("biuf"):
        return np.where((old.astype(object) != new.astype(object)).any(axis=1), np.inf, 0.0)
    old, new = old.astype(float), new.astype(float)
    with np.errstate(invalid="ignore"):
        gap = np.abs(new - old) / np.maximum(1, np.abs(old))
    same = (old == new) | np.isnan(old) & np.isnan(new)
    return np.where(same, 0.0, np.where(np.isnan(gap), np.inf, gap)).max(axis=1, initial=0)


def are_probabilities(output: Any) -> Any:
    adds_up = (output.shape[1] == 1) | (np.abs(output.sum(axis=1) - 1) < 0.01)
    return ((output >= -1e-6) & (output <= 1 + 1e-6)).all(axis=1) & adds_up


def targets_of(outputs: dict[str, Any]) -> dict[str, Any]:
    """Return each output, or each of its columns if a row has many labels."""
    targets: dict[str, Any] = {}
    for name, output in outputs.items():
        width, room = output.shape[1], MAX_TARGETS - len(targets)
        if width == 1 or width > room or (output.dtype.kind == "f" and are_probabilities(output[:1]).all()):
            targets |= {name: output} if room else {}
        else:
            targets |= {f"{name} column {i}".strip(): output[:, i : i + 1] for i in range(width)}
    return targets


def classes_of(output: Any) -> list[str | None]:
    """Return each row's label, or its likeliest class. A number that is no probability has None."""
    if output.dtype.kind != "f":
        labels = (",".join(map(text, row)) for row in output.tolist())
        return [label if len(label.encode()) <= MAX_LABEL else OTHER for label in labels]
    width = output.shape[1]
    likely = are_probabilities(output)
    if 10 * (~likely & ~np.isnan(output[:, 0])).sum() > len(output):
        return [None] * len(output)
    if width > 2:
        names = [f"column {column}" for column in output.argmax(axis=1)]
    else:
        names = ["more than 0.5" if p > 0.5 else "0.5 or less" for p in output[:, -1]]
    return [name if ok else None for name, ok in zip(names, likely, strict=True)]


@dataclass
class Side:
    predictor: Predictor
    options: Json
    # Each part has an array for each output, with a row for each row that both sides answered.
    parts: list[dict[str, Any]] = field(default_factory=list)
    report: Json = field(default_factory=lambda: {"errors": 0, "milliseconds": 0.0})
    own_failures: int = 0

    def __post_init__(self) -> None:
        outputs = self.predictor.metadata(model=self.options["model"]).get("outputs") or []
        self.classifies = self.options["output"] in (None, "predict") and "predict_proba" in [
            o["name"] for o in outputs
        ]

    def ask(self, rows: Any) -> dict[str, Any] | PredictionError:
        try:
            answer = self.predictor.predict(rows, **self.options)
        except InvalidError as error:  # the rows lack what this side's metadata asks for
            return PredictionError(str(error))
        except PredictionError as error:
            if error.status not in MODEL_ERROR_STATUSES:
                raise
            return error
        named = answer if isinstance(answer, Mapping) else {"": answer}
        arrays = {name: np.asarray(value) for name, value in named.items()}
        if any(array.shape[:1] != (len(rows),) for array in arrays.values()):
            raise InvalidError("the model does not give one answer for each row, so its rows cannot be compared")
        return arrays

    def outputs(self) -> dict[str, Any]:
        joined = {name: np.concatenate([part[name] for part in self.parts]) for name in self.parts[0]}
        # A classifier whose classes are 1.0 and 2.0 gives labels, and not numbers that may be close.
        whole = self.classifies and all(x.dtype.kind == "f" and (x % 1 == 0).all() for x in joined.values())
        return {name: array.astype(np.int64) if whole else array for name, array in joined.items()}


def answered(sides: Sequence[Side], rows: Any, first: int, end: int) -> Iterator[int]:
    """Yield the rows that both sides answer. A part that fails is halved until the rows at fault are found."""
    part = _rows.slice_rows(rows, first, end)
    answers, seconds = [], []
    for side in sides:
        start = time.perf_counter()
        answers.append(side.ask(part))
        seconds.append(time.perf_counter() - start)
    failures = sum(isinstance(answer, PredictionError) for answer in answers)
    if failures and end - first > 1:
        yield from answered(sides, rows, first, middle := (first + end) // 2)
        yield from answered(sides, rows, middle, end)
        return
    for side, answer, took in zip(sides, answers, seconds, strict=True):
        if isinstance(answer, PredictionError):
            side.report["errors"] += 1
            side.report.setdefault("error", f"row {first}: {answer}")
            side.own_failures += failures == 1
        elif not failures:
            side.parts.append(answer)
            side.report["milliseconds"] += 1000 * took
    yield from range(first, first if failures else end)


def verdict(sides: Sequence[Side], groups: list[tuple[str, int, int]], limits: Json) -> tuple[bool, str]:
    """groups has the name, the rows and the differing rows: first of all rows, and then of each class."""
    baseline, candidate = sides
    rows, limit = groups[0][1] + baseline.own_failures + candidate.own_failures, limits["maxDisagreementPercent"]
    if 100 * (candidate.own_failures - baseline.own_failures) > limits["maxErrorPercent"] * rows:
        return False, (
            f"{rounded(100 * candidate.own_failures / rows):g}% of {rows_text(rows)} fail on the candidate alone; "
            f"the limit is {limits['maxErrorPercent']:g}% above the baseline."
        )
    if not groups[0][1]:
        return False, "No row was answered by both models."
    over_limit = [g for g in groups if 100 * g[2] > limit * g[1] and (not g[0] or g[2] >= MIN_DIFFERING)]
    name, rows, differing = (over_limit or groups)[0]
    where = " of one class" if name == OTHER else name and f" that the baseline answers with {name}"
    share = f"{rounded(100 * differing / rows):g}% of {rows_text(rows)}{where}"
    return not over_limit, f"{share} disagree with the baseline; the limit is {limit:g}%."


def row_text(outputs: Sequence[Any], row: int) -> str:
    values = [text(value)[:60] for output in outputs for value in output[row, : MAX_SHOWN + 1].tolist()]
    return ", ".join(values[:MAX_SHOWN] + ["…"] * (len(values) > MAX_SHOWN))


def compare(baseline: Predictor, candidate: Predictor, rows: Any, limits: Json, **options: Any) -> Comparison:
    if isinstance(rows, (Mapping, str)) or not len(rows):
        raise InvalidError("compare takes a DataFrame, an array or a list, with at least one row")
    sides, limits = [Side(baseline, options), Side(candidate, options)], DEFAULT_LIMITS | limits
    starts = range(0, len(rows), ROWS_PER_REQUEST)
    kept = [row for first in starts for row in answered(sides, rows, first, min(first + ROWS_PER_REQUEST, len(rows)))]
    old_named, new_named = (side.outputs() if kept else {"": np.zeros((0, 1))} for side in sides)
    forms = [{name: list(array.shape) for name, array in named.items()} for named in (old_named, new_named)]
    if alike := forms[0] == forms[1]:
        new_named = {name: new_named[name] for name in old_named}
    old, new = ([x.reshape(len(x), -1 if kept else 1) for x in named.values()] for named in (old_named, new_named))
    gap = (
        np.max([row_differences(*pair) for pair in zip(old, new, strict=True)], axis=0)
        if alike
        else np.full(len(kept), np.inf)
    )
    differs = gap > limits["tolerance"]

    names = classes_of(old[0])
    sizes: Counter[str] = Counter()
    differing: Counter[str] = Counter()
    for of, target in targets_of(dict(zip(old_named, old, strict=True))).items():
        own = [name and name + (of and f" in {of}") for name in classes_of(target)]
        sizes.update(filter(None, own))
        differing.update(name for name, differ in zip(own, differs, strict=True) if name and differ)
    groups = [(name, sizes[name], differing[name]) for name in sorted(sizes, key=lambda name: (-sizes[name], name))]
    passed, message = verdict(sides, [("", len(kept), int(differs.sum())), *groups], limits)
    if not alike:
        message += f" The baseline's answers have the shapes {[*forms[0].values()]}, and the candidate's {[*forms[1].values()]}."
    labelled = alike and all(output.dtype.kind != "f" or output.shape[1] > 2 for output in (old[0], new[0]))
    changes = Counter(p for p in zip(names, classes_of(new[0]), strict=True) if labelled and all(p) and p[0] != p[1])
    finite: Any = np.sort(gap[np.isfinite(gap)]) if any(output.dtype.kind == "f" for output in old) else []
    quantiles = {"median": 0.5, "p90": 0.9, "p99": 0.99, "max": 1}
    reports = [side.report | {"milliseconds": rounded(side.report["milliseconds"])} for side in sides]
    return Comparison(
        rows=len(kept),
        disagreeing=int(differs.sum()),
        disagreement_percent=rounded(100 * differs.sum() / max(len(kept), 1)),
        passed=passed,
        message=message,
        baseline=reports[0],
        candidate=reports[1],
        classes=[{"name": name, "rows": n, "disagreementPercent": rounded(100 * d / n)} for name, n, d in groups],
        changed_labels=[
            {"baseline": pair[0], "candidate": pair[1], "rows": changes[pair]}
            for pair in sorted(changes, key=lambda pair: (-changes[pair], pair))[:MAX_LISTED]
        ],
        spread={k: rounded(finite[int(q * (len(finite) - 1))]) for k, q in quantiles.items()} if len(finite) else None,
        worst_rows=[
            {"row": kept[i], "baseline": row_text(old, i), "candidate": row_text(new, i)}
            for i in np.argsort(-gap, kind="stable")[:MAX_LISTED]
            if differs[i]
        ],
    )
