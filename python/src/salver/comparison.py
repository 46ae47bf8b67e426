"""The report of Service.compare. It has the fields of "salver compare -o json"."""

from dataclasses import dataclass

from . import _display
from ._schema import Json


@dataclass(frozen=True)
class Comparison:
    """How the two sides of a canary have answered the same rows."""

    # Both sides answered these rows, and some of them differently.
    rows: int
    disagreeing: int
    disagreement_percent: float
    passed: bool
    message: str
    # Each has the rows that the side failed ("errors"), its first "error", and its time in "milliseconds".
    baseline: Json
    candidate: Json
    classes: list[Json]
    changed_labels: list[Json]
    # Quantiles of the rows' differences, in the tolerance's unit. It is None unless the answers are numbers.
    spread: Json | None
    worst_rows: list[Json]

    def _summary(self) -> dict[str, str]:
        sides = {"Baseline": self.baseline, "Candidate": self.candidate}
        return {
            "Passed" if self.passed else "Failed": self.message,
            **{
                name: f"{side['milliseconds']:g} ms, {side['errors']:,} rows fail. {side.get('error', '')}".strip()
                for name, side in sides.items()
            },
            "By class": "; ".join(f"{c['name']}: {c['disagreementPercent']:g}% of {c['rows']:,}" for c in self.classes),
            "Changed labels": "; ".join(
                f"{c['baseline']} to {c['candidate']}: {c['rows']:,}" for c in self.changed_labels
            ),
            "Differences": ", ".join(f"{name} {value:g}" for name, value in (self.spread or {}).items()),
            **{f"Row {row['row']}": f"{row['baseline']} became {row['candidate']}" for row in self.worst_rows},
        }

    def __repr__(self) -> str:
        return _display.lines(self._summary().items())

    def _repr_html_(self) -> str:
        return _display.table(self._summary().items())
