"""What a Hugging Face folder says about its model, and what the flags add where it says nothing."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The keys of older pooling settings, in the order in which sentence-transformers concatenates the vectors.
POOLING_KEYS = {
    "cls_token": "cls",
    "max_tokens": "max",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "weightedmean_tokens": "weightedmean",
    "lasttoken": "lasttoken",
}
USUAL_LENGTH = 512
# transformers writes a huge number for a tokenizer that has no limit.
NO_LIMIT = 10**8
# These architectures number their positions from 2.
OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert", "mpnet")


class FolderError(Exception):
    """A model that cannot be served as it is stored."""


@dataclass
class Folder:
    path: Path
    # The values of --pooling, --normalize and --max-length that were given.
    flags: dict[str, Any]
    # Among many models, a flag is only for those that lack the setting.
    shared: bool
    notes: list[str] = field(default_factory=list)
    # The settings that neither the model nor a flag gives, with the values that are used.
    assumed: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.config = self.read("config.json")
        self.tokenizer = self.read("tokenizer_config.json")
        self.encoder = self.read("sentence_bert_config.json")
        self.library = self.read("config_sentence_transformers.json")
        self.steps = [(step["type"].rpartition(".")[2], step["path"]) for step in self.read("modules.json")]
        poolers = [self.read(f"{path}/config.json") for name, path in self.steps if name == "Pooling"]
        self.pooler: dict[str, Any] = poolers[0] if poolers else {}

    def read(self, name: str) -> Any:
        try:
            return json.loads((self.path / name).read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError as error:
            raise FolderError(f"{name} is not valid JSON: {error}") from None

    def has_step(self, name: str) -> bool:
        return any(step == name for step, _ in self.steps)

    def architecture(self) -> str:
        return str((self.config.get("architectures") or ["Model"])[0])

    def prompt(self) -> str:
        """Return what sentence-transformers puts before every text."""
        return str((self.library.get("prompts") or {}).get(self.library.get("default_prompt_name")) or "")

    def needs_library(self) -> str:
        """Say which part of the model only sentence-transformers can run, if any."""
        if others := [name for name, _ in self.steps if name not in ("Transformer", "Pooling", "Normalize")]:
            return f"the step {others[0]}"
        if self.prompt() and not self.pooler.get("include_prompt", True):
            return "pooling that leaves the prompt out"
        return ""

    def decide(self, flag: str, own: Any, usual: Any) -> Any:
        """The model's own setting comes first, then the flag."""
        given = self.flags.get(flag)
        if own is None:
            return self.assumed.setdefault(flag, usual) if given is None else given
        if given not in (None, own) and not self.shared:
            raise FolderError(f"--{flag} is {word(given)}, and the model's own setting is {word(own)}; remove the flag")
        return own

    def pooling(self) -> list[str]:
        mode = self.pooler.get("pooling_mode") or [
            name for key, name in POOLING_KEYS.items() if self.pooler.get(f"pooling_mode_{key}")
        ]
        modes = [mode] if isinstance(mode, str) else mode
        own = "+".join(POOLING_KEYS.get(name, name) for name in modes)
        return str(self.decide("pooling", own or None, "mean")).split("+")

    def normalizes(self) -> bool:
        return bool(self.decide("normalize", self.has_step("Normalize") if self.steps else None, usual=False))

    def max_length(self) -> int:
        positions = self.config.get("max_position_embeddings") or NO_LIMIT
        # Relative positions, as in DeBERTa and XLNet, set no limit. sentence-transformers still stops at DeBERTa's.
        if positions < 0 or (self.config.get("position_biased_input") is False and not self.steps):
            positions = NO_LIMIT
        elif self.config.get("model_type") in OFFSET_POSITIONS:
            positions -= 2
        most = min(positions, self.tokenizer.get("model_max_length") or NO_LIMIT)
        usual = most if self.config or most < NO_LIMIT else USUAL_LENGTH
        length = int(self.decide("max-length", self.encoder.get("max_seq_length"), usual))
        if length > positions and length == self.flags.get("max-length"):
            raise FolderError(f"--max-length is {length}, and the model has only {positions} positions; lower it")
        return length

    def warnings(self) -> list[str]:
        """sentence-transformers may keep the length in the tokenizer, so its own models get no warning."""
        if self.steps or not self.assumed:
            return []
        flags = " ".join(f"--{flag}={word(value)}" for flag, value in self.assumed.items())
        return [f"the model stores no settings for embeddings, so Salver assumes {flags}; set those that differ"]

    def refuse_flags(self, *flags: str) -> None:
        for flag in flags:
            if flag in self.flags and not self.shared:
                raise FolderError(f"--{flag} has no effect on a {self.architecture()}; remove the flag")

    def onnx_file(self) -> Path | None:
        """Return the ONNX weights. Files with other names are mostly quantized copies of model.onnx."""
        files = sorted(self.path.glob("*.onnx")) + sorted(self.path.glob("onnx/*.onnx"))
        if whole := [file for file in files if file.name == "model.onnx" or len(files) == 1]:
            return whole[0]
        if files:
            names = ", ".join(file.name for file in files[:8])
            raise FolderError(f"there are several ONNX files ({names}); keep one, or name one model.onnx")
        return None

    def has_torch_weights(self) -> bool:
        return any(any(self.path.glob(pattern)) for pattern in ("*.safetensors", "pytorch_model*.bin"))


def word(value: Any) -> str:
    return str(value).lower()
