"""A text model's ONNX file, on ONNX Runtime."""

import os
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers

from salver_worker.arrays import Array

from .batches import padded
from .folder import Folder, FolderError
from .tokens import Encoded, Encoder, fast_encoder

INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")
DTYPES = {"tensor(int32)": np.int32, "tensor(float)": np.float32}


class Weights:
    def __init__(self, folder: Folder, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"].partition(",")[0])
        # A thread that spins while it waits would use the container's CPU limit up.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.folder = folder
        self.session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        self.inputs = {x.name: DTYPES.get(x.type, np.int64) for x in self.session.get_inputs()}
        self.outputs: list[str] = [x.name for x in self.session.get_outputs()]
        if unknown := [name for name in self.inputs if name not in INPUTS]:
            raise FolderError(f"{file.name} has the input {unknown[0]}, which no tokenizer gives; use the format onnx")
        folder.notes.append(f"serving {file.relative_to(folder.path)} on ONNX Runtime")

    def encoder(self, length: int, prompt: str) -> Encoder:
        tokenizer = tokenizers.Tokenizer.from_str((self.folder.path / "tokenizer.json").read_text("utf-8-sig"))
        if self.folder.encoder.get("do_lower_case"):
            steps = [tokenizers.normalizers.Lowercase(), tokenizer.normalizer]
            tokenizer.normalizer = tokenizers.normalizers.Sequence([step for step in steps if step is not None])
        return fast_encoder(tokenizer, length, self.folder.tokenizer.get("truncation_side", "right"), prompt)

    def run(self, texts: list[Encoded], output: str) -> Array:
        arrays = padded(texts, self.folder.config.get("pad_token_id") or 0)
        if "position_ids" in self.inputs:
            arrays["position_ids"] = np.indices(arrays["input_ids"].shape)[1]
        feeds = {name: arrays[name].astype(dtype, copy=False) for name, dtype in self.inputs.items()}
        return np.asarray(self.session.run([output], feeds)[0], np.float32)
