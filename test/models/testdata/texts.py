"""Folders made from Xenova's ONNX copy of all-MiniLM-L6-v2. The answers come from one text at a time, with no padding."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import tokenizers
from cases import ask, case, described, folder, refuse
from onnx import helper, numpy_helper

HUB = Path(subprocess.check_output(["../../hack/hubmodel", "Xenova/all-MiniLM-L6-v2"], text=True).strip())
CONFIG = json.loads((HUB / "config.json").read_text())
TEXTS = ["Short.", "A LONGER text, which takes quite a few more tokens than the first.", "", "One more."]
STEP = "sentence_transformers.models."


def write(name, weights, **files):
    """A key's double underscore stands for a slash."""
    (folder(name) / "tokenizer.json").write_bytes((HUB / "tokenizer.json").read_bytes())
    if weights:
        os.symlink(weights, folder(name) / "model.onnx")
    for key, content in ({"config": CONFIG} | files).items():
        path = folder(name) / f"{key.replace('__', '/')}.json"
        path.parent.mkdir(exist_ok=True)
        if content is not None:
            path.write_text("\ufeff" + json.dumps(content), encoding="utf-8")


def modules(*names):
    return [{"type": STEP + name, "path": "" if name == "Transformer" else name} for name in names]


def outputs(weights, rows, length=512):
    tokenizer = tokenizers.Tokenizer.from_file(str(HUB / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(length)
    session = onnxruntime.InferenceSession(weights)
    for row in rows:
        x = tokenizer.encode(*row) if isinstance(row, list) else tokenizer.encode(row)
        feeds = {"input_ids": [x.ids], "attention_mask": [x.attention_mask], "token_type_ids": [x.type_ids]}
        yield session.run(None, feeds)[0][0]


WHOLE, QUANTIZED = HUB / "onnx/model.onnx", HUB / "onnx/model_quantized.onnx"
states = list(outputs(WHOLE, TEXTS))
write("no-settings", WHOLE, config=None)
case(
    "no-settings",
    ask(TEXTS, [x.mean(0) for x in states]),
    ask(TEXTS[:1], [[4, 0]], "usage"),
    refuse([1], "one string for each row"),
    flags=["--format=huggingface"],
    logs=["assumes --normalize=false --max-length=512 --pooling=mean"],
    metadata=described(inputs=[("input", "BYTES", [-1])], outputs=[("predict", "FP32", [-1, 384])]),
)
write("flags", WHOLE)
case("flags", ask(TEXTS, [x[0] for x in outputs(WHOLE, TEXTS, 6)]), flags=["--pooling=CLS", "--max-length=6"])

own = {
    "modules": modules("Transformer", "Pooling", "Normalize"),
    "Pooling__config": {"pooling_mode_max_tokens": True, "pooling_mode_cls_token": True},
    "sentence_bert_config": {"max_seq_length": 9},
    "config_sentence_transformers": {"prompts": {"query": "query: "}, "default_prompt_name": "query"},
}
write("own-settings", WHOLE, **own)
joined = [np.concatenate([x[0], x.max(0)]) for x in outputs(WHOLE, ["query: " + text for text in TEXTS], 9)]
case("own-settings", ask(TEXTS, [x / np.linalg.norm(x) for x in joined]))
write("contradicted", WHOLE, **own)
case("contradicted", flags=["--max-length=128"], fails=["the model's own setting is 9"])
write("too-long", WHOLE)
case("too-long", flags=["--max-length=600"], fails=["only 512 positions"])
write("dense", WHOLE, modules=modules("Transformer", "Pooling", "Dense"))
case("dense", fails=["the step Dense", "runtime: salver-torch"])
write("torch-weights", None)
(folder("torch-weights") / "model.safetensors").write_bytes(b"weights")
case("torch-weights", fails=["No module named", "Set runtime: salver-torch"])

write("quantized", QUANTIZED)
case("quantized", ask(TEXTS, [x.mean(0) for x in outputs(QUANTIZED, TEXTS)]), logs=["each text runs alone"])


def with_head(name, labels, **config):
    """Put a linear layer on the first token."""
    model = onnx.load(WHOLE)
    weights = np.random.default_rng(0).normal(size=(384, labels)).astype(np.float32) / 8
    model.graph.initializer.extend([numpy_helper.from_array(weights, "W"), numpy_helper.from_array(np.array(0), "0th")])
    first = helper.make_node("Gather", ["last_hidden_state", "0th"], ["first"], axis=1)
    model.graph.node.extend([first, helper.make_node("MatMul", ["first", "W"], ["logits"])])
    model.graph.output[0].CopyFrom(helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, ["rows", labels]))
    onnx.save(model, folder(name) / "model.onnx")
    write(name, None, config=CONFIG | {"architectures": ["BertForSequenceClassification"], **config})
    return folder(name) / "model.onnx"


logits = np.array(list(outputs(with_head("classifier", 2, id2label={"0": "bad", "1": "good"}), TEXTS)), float)
shares = np.exp(logits) / np.exp(logits).sum(1, keepdims=True)
best = [{"label": ["bad", "good"][row.argmax()], "score": row.max()} for row in shares]
case("classifier", ask(TEXTS, best), ask(TEXTS, shares, "predict_proba"), refuse([["a", "b"]], "one string"))


def counting(first, count):
    return " ".join(map(str, range(first, first + count)))


# With a length of 16, the longer of two long texts gets the odd token.
pairs = [[counting(0, a), counting(100, b)] for a in (0, 3, 7, 16, 17, 40) for b in (0, 6, 7, 16, 17, 18, 41)]
scores = 1 / (1 + np.exp(-np.array(list(outputs(with_head("cross-encoder", 1), pairs, 16)))[:, 0]))
case(
    "cross-encoder",
    ask(pairs, scores),
    # The tokenizer alone would take gigabytes for this pair.
    ask([[counting(0, 3) + " 1" * 100_000, counting(100, 3) + " 1" * 100_000]], [[16, 1]], "usage"),
    flags=["--max-length=16"],
)

identity = {"sbert_ce_default_activation_function": "torch.nn.modules.linear.Identity"}
raw = np.array(list(outputs(with_head("only-pairs", 1, **identity), pairs[:3])))[:, 0]
case("only-pairs", ask(pairs[:3], raw), refuse(["a query", "a document"], "a list of a query and a document"))
