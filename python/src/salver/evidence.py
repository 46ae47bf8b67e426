"""What a judged rollout has found, as a notebook draws it."""

from dataclasses import dataclass
from html import escape

from . import _display, types

COLOURS = {"baseline": "#7a869a", "candidate": "#e8710a"}


@dataclass(frozen=True)
class Evidence:
    """The step that the candidate is on, or the one on which it got its verdict."""

    # Starting, Judging, Held, Passed or Rejected.
    phase: str
    step: int
    steps: int
    message: str
    requests: int
    rows: int
    disagreement_percent: float
    baseline: types.SideEvidence
    candidate: types.SideEvidence
    classes: list[types.ClassEvidence]
    # How often each side gave each label, or a number in each range.
    answers: list[types.AnswerCount]

    @classmethod
    def _of(cls, status: types.RolloutStatus) -> "Evidence":
        idle = types.SideEvidence(error_percent=0, milliseconds=0)
        found = status.evidence or types.Evidence(
            requests=0, rows=0, disagreement_percent=0, baseline=idle, candidate=idle
        )
        return cls(
            status.phase,
            status.step,
            status.steps,
            status.message or "",
            found.requests,
            found.rows,
            found.disagreement_percent,
            found.baseline,
            found.candidate,
            found.classes or [],
            found.answers or [],
        )

    def _summary(self) -> dict[str, str]:
        old, new = self.baseline, self.candidate
        return {
            "Rollout": f"{self.phase}, step {self.step} of {self.steps}",
            "Message": self.message,
            "Disagreement": f"{self.disagreement_percent:g}% of {self.rows:,} rows, in {self.requests:,} requests",
            "By class": "; ".join(f"{c.name}: {c.disagreement_percent:g}% of {c.rows:,}" for c in self.classes),
            "Errors": f"baseline {old.error_percent:g}%, candidate {new.error_percent:g}%",
            "Compute time": f"baseline {old.milliseconds:g} ms, candidate {new.milliseconds:g} ms"
            * bool(new.milliseconds),
        }

    def __repr__(self) -> str:
        return _display.lines(self._summary().items())

    def _repr_html_(self) -> str:
        most = max((max(answer.baseline, answer.candidate) for answer in self.answers), default=0)

        def bar(side: str, rows: int) -> str:
            style = f"display:inline-block;height:1em;width:{200 * rows // most}px;background:{COLOURS[side]}"
            return f'<td style="text-align:left"><span style="{style}"></span> {rows:,}</td>'

        summary = _display.table(self._summary().items())
        if not most:
            return summary
        bars = (
            f"<tr><th>{escape(a.name)}</th>{bar('baseline', a.baseline)}{bar('candidate', a.candidate)}</tr>"
            for a in self.answers
        )
        head = "".join(f'<th style="text-align:left">{name}</th>' for name in ("Answer", "Baseline", "Candidate"))
        return f"{summary}<table><tr>{head}</tr>{''.join(bars)}</table>"
