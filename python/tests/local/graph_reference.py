"""What docs/reference/graphs.md says that each node does, one row at a time, with the libraries' own predict."""

import hashlib

import numpy as np
import pandas as pd


def share(node, value, weights):
    point = int.from_bytes(hashlib.sha256(f"{node}\0{value}".encode()).digest()[:8], "big")
    left = point * sum(weights.values()) >> 64
    for name in sorted(weights):
        if (left := left - weights[name]) < 0:
            return name
    raise AssertionError


class Reference:
    """Each method returns a list with an entry for each row of the frame."""

    def __init__(self, nodes, fitted):
        self.nodes, self.fitted = nodes, fitted

    def branches(self, name, frame):
        node = self.nodes[name]
        if "split" in node:
            return [share(name, int(value), node["split"]["weights"]) for value in frame[node["split"]["by"]]]
        switch = node["switch"]
        texts = [
            None if pd.isna(x) else str(x).lower() if isinstance(x, bool) else str(x) for x in frame[switch["column"]]
        ]
        return [switch["cases"].get(text, switch["default"]) for text in texts]

    def follow(self, ask, name, frame):
        """Ask the nodes that a switch, a split or a sequence leads to."""
        if steps := self.nodes[name].get("sequence"):
            for step in steps[:-1]:
                frame = frame.assign(**{step: self.answers(step, frame)})
            return ask(steps[-1], frame)
        branches = self.branches(name, frame)
        answers = {branch: ask(branch, frame) for branch in set(branches)}
        return [answers[branch][row] for row, branch in enumerate(branches)]

    def leaf(self, name, frame):
        model, call = self.fitted[name], self.nodes[name].get("model") or self.nodes[name]["service"]
        return model, frame[call.get("columns", model.takes)].set_axis(model.takes, axis=1)

    def members(self, name):
        ensemble = self.nodes[name]["ensemble"]
        return ensemble["of"], ensemble.get("weights", [1] * len(ensemble["of"]))

    def chances(self, name, frame):
        """Return a dict of probabilities by class."""
        if name in self.fitted:
            model, rows = self.leaf(name, frame)
            return [dict(zip(model.classes_.tolist(), row, strict=True)) for row in model.predict_proba(rows).tolist()]
        if "ensemble" not in self.nodes[name]:
            return self.follow(self.chances, name, frame)
        of, weights = self.members(name)
        return [
            {c: np.average([one.get(c, 0) for one in row], weights=weights) for c in set().union(*row)}
            for row in zip(*(self.chances(member, frame) for member in of), strict=True)
        ]

    def answers(self, name, frame):
        if name in self.fitted:
            model, rows = self.leaf(name, frame)
            return model.predict(rows).tolist()
        if "ensemble" not in self.nodes[name]:
            return self.follow(self.answers, name, frame)
        of, weights = self.members(name)
        rows = list(zip(*(self.answers(member, frame) for member in of), strict=True))
        if self.nodes[name]["ensemble"]["combine"] == "vote":
            counts = [{x: sum(w for y, w in zip(row, weights, strict=True) if y == x) for x in row} for row in rows]
        elif isinstance(rows[0][0], str):
            counts = self.chances(name, frame)
        else:
            return np.average(rows, axis=1, weights=weights).tolist()
        return [max(sorted(count), key=count.get) for count in counts]
