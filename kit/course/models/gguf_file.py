"""Converts SmolLM2's published weights to an 8-bit GGUF file, which every Ollama can import.

The makers' own GGUF file has 4 bits, and answers differently.
"""

import json
from pathlib import Path
from typing import Any

import gguf

EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def write_gguf(folder: Path, target: Path) -> None:
    """Convert the model in `folder`."""
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    _describe_network(writer, config)
    _describe_tokens(writer, json.loads((folder / "tokenizer.json").read_bytes()), config)
    renamed = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with gguf.SafetensorsLocal(folder / "model.safetensors") as weights:
        for name in weights:
            stored = weights[name]
            rows = stored.mmap_bytes().reshape(*stored.shape[:-1], -1)
            values = gguf.dequantize(rows, gguf.GGMLQuantizationType[stored.dtype])
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                # The download keeps a head's rows as two halves. GGUF wants them interleaved.
                halves = values.reshape(-1, 2, _head_size(config) // 2, values.shape[1])
                values = halves.swapaxes(1, 2).reshape(values.shape)
            kind = EIGHT_BITS if values.ndim == 2 else gguf.GGMLQuantizationType.F32
            new_name = str(renamed.get_name(name, try_suffixes=[".weight"]))
            writer.add_tensor(new_name, gguf.quantize(values, kind), raw_dtype=kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokens(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]
) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("default")  # Another way to split text changes its replies.
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _head_size(config: dict[str, Any]) -> int:
    return int(config["hidden_size"] // config["num_attention_heads"])
