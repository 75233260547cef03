"""A real GGUF model that loads in an instant. Its weights are random, so it writes nonsense."""

import functools
import tempfile
from pathlib import Path

import gguf
import numpy as np

WIDTH = 64
TEMPLATE = "{% for message in messages %}[{{ message.content }}]{% endfor %}"


@functools.cache
def tiny_model(architecture="smollm3"):
    """The bytes of its file. Its tokens are single bytes, and it writes only letters."""
    letters = [*gguf.vocab.bytes_to_unicode().values()]
    tokens, special = [*letters, "ab"], ["<|im_start|>", "<|im_end|>"]
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        writer = gguf.GGUFWriter(path := Path(folder, "tiny.gguf"), architecture)
        writer.add_block_count(1)
        writer.add_context_length(8192)
        writer.add_embedding_length(WIDTH)
        writer.add_feed_forward_length(WIDTH)
        writer.add_head_count(1)
        writer.add_layer_norm_rms_eps(1e-5)
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("smollm")
        writer.add_token_list(tokens + special)
        kinds = gguf.TokenType
        writer.add_token_types([kinds.NORMAL] * len(tokens) + [kinds.CONTROL] * len(special))
        writer.add_token_merges(["a b"])
        writer.add_bos_token_id(len(tokens))
        writer.add_eos_token_id(len(tokens) + 1)
        writer.add_chat_template(TEMPLATE)
        rows = random.standard_normal((len(tokens + special), WIDTH), np.float32)
        writer.add_tensor("token_embd.weight", rows)
        is_letter = np.array([[t.isascii() and t.isalpha()] for t in tokens + special])
        writer.add_tensor("output.weight", rows[::-1] * is_letter)
        for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
            writer.add_tensor(f"{name}.weight", np.ones(WIDTH, np.float32))
        for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
            square = random.standard_normal((WIDTH, WIDTH), np.float32)
            writer.add_tensor(f"blk.0.{name}.weight", square)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return path.read_bytes()
