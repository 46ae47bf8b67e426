"""Convert a Llama model with a GPT-2 tokenizer, such as SmolLM2: to_gguf.py FOLDER FILE."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - it teaches NumPy bfloat16
import numpy as np
from safetensors.numpy import load_file

folder = Path(sys.argv[1])
config, tokenizer, chat = (
    json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
)
heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
out = gguf.GGUFWriter(sys.argv[2], "llama")
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(heads)
out.add_head_count_kv(shared_heads)
out.add_rope_freq_base(config["rope_theta"])
out.add_layer_norm_rms_eps(config["rms_norm_eps"])

words = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(words)
out.add_token_types([gguf.TokenType.CONTROL if word in special else gguf.TokenType.NORMAL for word in words])
out.add_token_merges([x if isinstance(x, str) else " ".join(x) for x in tokenizer["model"]["merges"]])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])
out.add_add_bos_token(False)
out.add_chat_template(chat["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, stored in load_file(folder / "model.safetensors").items():
    weights = stored.astype(np.float32)
    # llama.cpp rotates neighbouring dimensions of a head, and transformers its two halves.
    if count := {"q_proj": heads, "k_proj": shared_heads}.get(name.split(".")[-2]):
        weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim > 1 else gguf.GGMLQuantizationType.F32
    out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)
out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
