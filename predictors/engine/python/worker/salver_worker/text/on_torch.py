"""A text model's PyTorch weights, in transformers or sentence-transformers."""

from collections.abc import Callable
from typing import Any

import torch
import transformers

from salver_worker.arrays import Array

from .batches import Network, padded
from .folder import Folder
from .tokens import Encoded, Encoder, transformers_encoder

transformers.utils.logging.disable_progress_bar()


class Weights:
    def __init__(self, folder: Folder, *, classifies: bool) -> None:
        kind = transformers.AutoModelForSequenceClassification if classifies else transformers.AutoModel
        self.model = kind.from_pretrained(folder.path).eval()
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder.path)
        self.outputs = ["logits" if classifies else "last_hidden_state"]

    def encoder(self, length: int, prompt: str) -> Encoder:
        return transformers_encoder(self.tokenizer, length, prompt)

    def run(self, texts: list[Encoded], output: str) -> Array:
        arrays = padded(texts, self.tokenizer.pad_token_id or 0)
        inputs = {name: torch.from_numpy(x) for name, x in arrays.items() if name in self.tokenizer.model_input_names}
        with torch.inference_mode():
            result: Array = self.model(**inputs)[output].float().numpy()
        return result


def sentence_transformer(folder: Folder, length: int) -> tuple[Network, Encoder]:
    """The library runs every step itself. The encoder only counts and sorts the texts."""
    import sentence_transformers

    model = sentence_transformers.SentenceTransformer(str(folder.path), device="cpu")
    model.max_seq_length = length

    def network(texts: list[Encoded]) -> Array:
        vectors = model.encode([x.row[0] for x in texts], batch_size=len(texts), convert_to_tensor=True)
        result: Array = vectors.float().numpy()
        return result

    return network, transformers_encoder(model.tokenizer, length, folder.prompt())


def generator(folder: Folder) -> Callable[[list[str]], list[str]]:
    pipeline = transformers.pipeline("text-generation", model=str(folder.path))
    return lambda rows: [choices[0]["generated_text"] for choices in pipeline(rows)]
