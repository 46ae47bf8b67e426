"""Texts to token ids, with Hugging Face's own tokenizers."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from salver_worker.arrays import Array, Arrays, RefusalError

# A tokenizer reads a whole text before it cuts it, and takes about 400 bytes of memory for each character.
# So it gets only this much of a text, which is far more than a model reads.
MAX_CHARACTERS = 250_000

# A row is one text, or a query and a document.
Row = tuple[str, ...]
Rows = tuple[Row, ...]


class Encoded(NamedTuple):
    row: Row
    ids: list[int]
    types: list[int]
    truncated: bool


Encoder = Callable[[Row], Encoded]


def rows_of(inputs: Arrays, widths: tuple[int, ...]) -> Rows:
    """widths says how many texts a row may have."""
    first, *others = inputs.values()
    fits = not others and first.size and (first.shape[1:] or (1,)) in [(width,) for width in widths]
    if fits and any(x is None for x in first.flat):
        raise RefusalError("a text is missing; send an empty string in the place of null")
    if not fits or not all(isinstance(x, str) for x in first.flat):
        forms = {1: "one string", 2: "a list of a query and a document"}
        raise RefusalError(f"the model takes {' or '.join(forms[width] for width in widths)} for each row")
    rows = tuple(map(tuple, np.atleast_1d(first).reshape(-1, first.shape[1] if first.ndim > 1 else 1).tolist()))
    for number, row in enumerate(rows):
        for text in row:
            try:
                text.encode()
            except UnicodeEncodeError:
                raise RefusalError(f"text {number} is not valid UTF-8") from None
    return rows


def fast_encoder(tokenizer: Any, length: int, side: str, prompt: str = "") -> Encoder:
    """Encode with a tokenizers.Tokenizer, which this takes over."""
    cutter = type(tokenizer).from_str(tokenizer.to_str())
    cutter.no_padding()
    cutter.enable_truncation(length, direction=side)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if length <= tokenizer.num_special_tokens_to_add(is_pair=False):
        raise RefusalError(f"a length of {length} leaves no room for text; raise --max-length")

    def encode(row: Row) -> Encoded:
        sliced = [len(text) > MAX_CHARACTERS for text in row]
        row = tuple(text[:MAX_CHARACTERS] if side == "right" else text[-MAX_CHARACTERS:] for text in row)
        parts = [tokenizer.encode(text, add_special_tokens=False) for text in (prompt + row[0], *row[1:])]
        sizes = [len(part) for part in parts]
        for part, size, was_sliced in zip(parts, sizes, sliced, strict=True):
            if was_sliced and size <= length:
                raise RefusalError(f"a text is over {MAX_CHARACTERS:,} characters, and the model would read past those")
            # An encoding keeps what was cut off in pieces, and a pair gets every combination of those: gigabytes for
            # two texts of 60 kB. A second cut drops the pieces of the first. The longer text must stay the longer.
            keep = length + (size > min(sizes))
            if size > keep:
                part.truncate(keep + 1, direction=side)
                part.truncate(keep, direction=side)
        whole = cutter.post_process(*parts)
        truncated = sum(sizes) + cutter.num_special_tokens_to_add(is_pair=len(row) > 1) > length
        return Encoded(row, whole.ids, whole.type_ids, truncated)

    return encode


def transformers_encoder(tokenizer: Any, length: int, prompt: str = "") -> Encoder:
    """Encode with a tokenizer of transformers, and leave it as it is."""
    if backend := getattr(tokenizer, "backend_tokenizer", None):
        return fast_encoder(type(backend).from_str(backend.to_str()), length, tokenizer.truncation_side, prompt)

    def encode(row: Row) -> Encoded:
        texts = (prompt + row[0], *row[1:])
        cut = tokenizer(*texts, truncation=True, max_length=length, return_token_type_ids=True)
        truncated = len(tokenizer(*texts, verbose=False)["input_ids"]) > length
        return Encoded(row, cut["input_ids"], cut["token_type_ids"], truncated)

    return encode


class Tokens:
    """Each output of a call asks for the same rows, so the last ones are remembered."""

    def __init__(self, encode: Encoder) -> None:
        self.of = lru_cache(maxsize=1)(lambda rows: [encode(row) for row in rows])

    def usage(self, rows: Rows) -> Array:
        """Return for each row the tokens that the model reads, and 1 if the text was truncated."""
        counts = np.array([(len(x.ids), x.truncated) for x in self.of(rows)], np.int64)
        self.of.cache_clear()  # the server asks for this output last
        return counts
