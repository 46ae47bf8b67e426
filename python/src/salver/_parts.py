"""Sends a large table in several requests, and joins their answers. See _calls for what a flow is."""

import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _rows
from ._schema import Json
from ._warnings import warn
from .errors import PredictionError

Flow = Generator[Any, Any, Any]
# How many requests are under way at once.
PARALLEL = 4
CHECKED_ROWS = 500
# A part has about PART_VALUES values. Where rows may depend on each other, up to WHOLE_VALUES are first tried whole.
PART_VALUES, WHOLE_VALUES = 1 << 18, 1 << 23


def count_of(rows: Any) -> int:
    if isinstance(rows, Mapping):
        counts = {count_of(values) for values in rows.values()}
        return counts.pop() if len(counts) == 1 else 0
    if shape := getattr(rows, "shape", None):
        return int(shape[0])
    return len(rows) if isinstance(rows, (list, tuple)) or hasattr(rows, "to_pylist") else 0


def width_of(rows: Any) -> int:
    if isinstance(rows, Mapping):
        return sum(map(width_of, rows.values()))
    if isinstance(rows, (list, tuple)):
        return len(rows[0]) if isinstance(rows[0], (list, tuple, Mapping)) else 1
    return int(math.prod(getattr(rows, "shape", ())[1:]))


def join(parts: list[Any]) -> Any:
    if isinstance(parts[0], Mapping):
        return {name: join([part[name] for part in parts]) for name in parts[0]}
    if _rows.is_pandas(parts[0]):
        return sys.modules["pandas"].concat(parts)
    return [row for part in parts for row in part] if isinstance(parts[0], list) else np.concatenate(parts)


@dataclass
class Sender:
    rows: Any
    # Makes the flow for some rows. That flow returns the answer and the revision that gave it.
    request_part: Callable[[Any], Flow]
    max_rows: int
    revisions: Counter[str | None] = field(default_factory=Counter)
    first_revision: str | None = None

    def send_range(self, first: int, end: int) -> Flow:
        """Return the answers for some rows. A request that is too large is halved, and so are all later ones."""
        answers = []
        while first < end:
            count = min(self.max_rows, end - first)
            try:
                answer, revision = yield from self.request_part(_rows.slice_rows(self.rows, first, first + count))
            except PredictionError as error:
                if error.status != 413 or count == 1:
                    raise renumbered(error, first) from None
                self.max_rows = min(self.max_rows, count // 2)
                continue
            if count < count_of(self.rows) and count_of(answer) != count:
                raise PredictionError(
                    "the rows are too many for one request, and the answers to their parts cannot be joined, "
                    "as they have no entry for each row; send fewer rows",
                    413,
                )
            answers.append(answer)
            self.first_revision = self.first_revision if first else revision
            self.revisions[revision] += count
            first += count
        return answers


def renumbered(error: PredictionError, first: int) -> PredictionError:
    message = re.sub(r"\brow (\d+)", lambda found: f"row {first + int(found[1])}", str(error), count=1)
    return PredictionError(message, error.status, error.revision)


def with_every_key(rows: Any) -> Any:
    """A key that any row has is a column, also in a part whose rows all lack it."""
    if not (isinstance(rows, (list, tuple)) and all(isinstance(row, Mapping) for row in rows)):
        return rows
    keys = dict.fromkeys(key for row in rows for key in row)
    return [row if len(row) == len(keys) else {**keys, **row} for row in rows]


def all_close(one: Any, other: Any) -> bool:
    if isinstance(one, Mapping):
        return all(all_close(values, other.get(name)) for name, values in one.items())
    one, other = np.asarray(one, dtype=object), np.asarray(other, dtype=object)
    try:
        return one.shape == other.shape and np.allclose(one.astype(float), other.astype(float), 1e-4, 1e-5, True)
    except (TypeError, ValueError):
        return str(one.tolist()) == str(other.tolist())


def check_independence(rows: Any, request_part: Callable[[Any], Flow], first_part: Any, revision: str | None) -> Flow:
    """Send some of the first part's rows again by themselves, and raise if their answers change."""
    if count := min(count_of(first_part) // 2, CHECKED_ROWS):
        again, answered_by = yield from request_part(_rows.slice_rows(rows, 0, count))
        if answered_by == revision and not all_close(_rows.slice_rows(first_part, 0, count), again):
            raise PredictionError(
                "the rows are too many for one request, and cannot go in parts: a row's answer changes with the rows "
                "beside it, or from call to call. Send fewer rows, or raise the server's limits",
                413,
            )


def send(rows: Any, signature: Json, request_part: Callable[[Any], Flow]) -> Flow:
    count, specs, schema = count_of(rows), signature.get("inputs") or [], signature.get("schema") or {}
    if count < 2 or any(spec["shape"][:1] != [-1] for spec in specs):
        return (yield from request_part(rows))[0]
    if all("name" in column for column in schema.get("columns", [])):
        rows = with_every_key(rows)
    width, independent = max(width_of(rows), 1), schema.get("independentRows")
    size = max(PART_VALUES // width, 1) if independent or count * width > WHOLE_VALUES else count
    sender = Sender(rows, request_part, size)
    flows = [sender.send_range(first, min(first + size, count)) for first in range(0, count, size)]
    ranges = (yield flows) if len(flows) > 1 else [(yield from flows[0])]
    answers = [answer for part in ranges for answer in part]
    if len(sender.revisions) > 1:
        shares = ", and ".join(f"{name} answered {n:,} rows" for name, n in sender.revisions.items())
        warn(f"more than one revision answered: {shares}. During a canary, side= picks one")
    if len(answers) > 1 and not independent:
        yield from check_independence(rows, request_part, answers[0], sender.first_revision)
        warn(f"the rows went in {len(answers)} requests, so a step that looks across rows saw one at a time")
    return join(answers) if len(answers) > 1 else answers[0]
