"""What the client scripts share. Each is run as SCRIPT URL CASE, against a model called m.

CASE is JSON: "inputs" has V2 tensors, "instances" has the same rows for V1, and "want" is the training
library's first output. The two projects' gRPC stubs cannot be imported into one process.
"""

import json
import sys
from pathlib import Path

import numpy as np

URL = sys.argv[1]
HOST = URL.removeprefix("http://")
TARGET = HOST if ":" in HOST else HOST + ":80"
CASE = json.loads(Path(sys.argv[2]).read_text())


def array(tensor):
    kind = tensor["datatype"].lower().replace("fp", "float").replace("bytes", "object")
    return np.array(tensor["data"], dtype=kind).reshape(tensor["shape"])


INPUTS = [(tensor["name"], tensor["datatype"], array(tensor)) for tensor in CASE["inputs"]]


def plain(values):
    values = np.asarray(values).ravel().tolist()
    return [x.decode() if isinstance(x, bytes) else x for x in values]


def expect_one_answer(answers):
    """Every encoding must give the very same values, and those must be the library's."""
    first, want = plain(next(iter(answers.values()))), plain(CASE["want"])
    for encoding, answer in answers.items():
        assert plain(answer) == first, (encoding, answer, first)
    if isinstance(want[0], float):
        np.testing.assert_allclose(first, want, rtol=1e-5, atol=1e-6)
    else:
        assert first == want, (first, want)


def fails(kind, words, call, *args, **kwargs):
    try:
        call(*args, **kwargs)
    except kind as error:
        assert all(word in str(error) for word in words), error
    else:
        raise AssertionError(f"no error with {words}")
