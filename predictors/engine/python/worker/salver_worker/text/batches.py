"""Runs texts of similar length together, as a padding token costs as much as a real one."""

from collections.abc import Callable, Iterator

import numpy as np

from salver_worker.arrays import Array, Arrays

from .tokens import Encoded, Tokens

# Each call reads all of the weights from memory, which takes about as long as computing this many tokens.
CALL_TOKENS = 20
# These bound a call's memory. Larger calls are no faster on a CPU.
MAX_TEXTS, MAX_TOKENS = 64, 1024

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
    """Yield the indexes in runs of similar length, cut so that the calls and the padding cost the least."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    # For the first so many texts, this has their least cost and where their last run starts.
    best = [(0, 0)]
    for end, index in enumerate(order, 1):
        longest = max(1, lengths[index])
        starts = range(max(0, end - max(1, min(MAX_TEXTS, MAX_TOKENS // longest))), end)
        best.append(min((best[start][0] + CALL_TOKENS + (end - start) * longest, start) for start in starts))
    end = len(order)
    while end:
        yield order[best[end][1] : end]
        end = best[end][1]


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
