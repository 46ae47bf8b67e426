"""Runs texts of similar length together, as a padding token costs as much as a real one."""

from collections.abc import Callable, Iterator

import numpy as np

from salver_worker.arrays import Array, Arrays

from .tokens import Encoded, Tokens

# One more call to a network costs about as much as this many tokens.
CALL_TOKENS = 12
# This bounds a call's memory. Larger calls are no faster on a CPU.
MAX_TOKENS = 1024

# It gives one entry for each text.
Network = Callable[[list[Encoded]], Array]


def padded(texts: list[Encoded], pad_id: int) -> Arrays:
    ids = np.full((len(texts), max(1, *(len(x.ids) for x in texts))), pad_id, np.int64)
    mask, types = np.zeros_like(ids), np.zeros_like(ids)
    for i, text in enumerate(texts):
        size = len(text.ids)
        ids[i, :size], mask[i, :size], types[i, :size] = text.ids, 1, text.types
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}


def groups(lengths: list[int]) -> Iterator[list[int]]:
    """Yield indexes, longest first. A group ends where its padding would cost more than another call."""
    group: list[int] = []
    padding = 0
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        if group:
            longest = lengths[group[0]]
            padding += longest - lengths[i]
            if padding > CALL_TOKENS or longest * (len(group) + 1) > MAX_TOKENS:
                yield group
                group, padding = [], 0
        group.append(i)
    yield group


def ignores_neighbours(network: Network, tokens: Tokens) -> bool:
    """A network with no attention mask does not, nor one that quantizes by the range of a whole batch."""
    texts = tokens.of((("Thank you.",), ("The parcel arrived 3 days late, and two of the glasses were broken.",)))
    alone = np.concatenate([network([text]) for text in texts])
    try:
        return bool(np.abs(network(texts) - alone).max() <= 1e-4 * max(1, np.abs(alone).max()))
    except Exception:  # noqa: BLE001 - each library has its own error for a batch that the model cannot take
        return False


def batched(network: Network, tokens: Tokens, notes: list[str]) -> Network:
    if not ignores_neighbours(network, tokens):
        notes.append("the model's answer to a text depends on the others in its batch, so each text runs alone")
        return lambda texts: np.concatenate([network([text]) for text in texts])

    def run(texts: list[Encoded]) -> Array:
        parts = list(groups([len(text.ids) for text in texts]))
        results = np.concatenate([network([texts[i] for i in part]) for part in parts])
        return results[np.argsort(np.concatenate(parts))]

    return run
