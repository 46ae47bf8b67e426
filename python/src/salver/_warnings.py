"""Issues the SDK's ModelWarnings."""

import sys
import warnings
from pathlib import Path

from .errors import ModelWarning

# The server's warning starts with the same words.
UNKNOWN_TYPES = "the types of these columns are not known"
IN_PYTHON = "Python serves the model, and not the native engine"


def warn(message: str) -> None:
    """Issue a ModelWarning that points at the first caller outside the SDK."""
    level, frame = 1, sys._getframe()
    while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ModelWarning, stacklevel=level)
