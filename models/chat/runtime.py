"""One llama.cpp context, which evaluates only the tokens that it has not just seen.

It uses the low-level calls: `llama_cpp.Llama` keeps an array of scores, and redirects standard output while it loads.
"""

from __future__ import annotations

import ctypes
import logging
import os
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from models.resources import cores

CONTEXT_TOKENS = 2560
# A stop is noticed between batches, so on a CPU they are small.
BATCH_TOKENS = 512 if llama_cpp.llama_supports_gpu_offload() else 64

logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)


class Stopped(Exception):
    """The caller's stop event was set."""


class Runtime:
    """Not safe to share among threads."""

    def __init__(self, path: Path) -> None:
        llama_cpp.llama_backend_init()
        model = llama_cpp.llama_model_load_from_file(str(path).encode(), _model_parameters())
        if not model:
            raise ValueError(f"llama.cpp cannot read {path.name}")
        context = llama_cpp.llama_init_from_model(model, _context_parameters())
        weakref.finalize(self, _free, model, context).atexit = False
        vocabulary = llama_cpp.llama_model_get_vocab(model)
        if not context or not vocabulary:
            raise MemoryError("no room for the model's context")
        self._context, self.vocabulary = context, vocabulary
        self._memory = llama_cpp.llama_get_memory(context)
        self._vocabulary_size = llama_cpp.llama_vocab_n_tokens(vocabulary)
        self.template = (llama_cpp.llama_model_chat_template(model, None) or b"").decode()
        self.held: list[int] = []  # the tokens whose state the context holds
        self.evaluated = 0  # tokens evaluated since loading

    def tokenize(self, text: str, *, special: bool = False) -> list[int]:
        encoded = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (len(encoded) + 1))()
        count = llama_cpp.llama_tokenize(self.vocabulary, encoded, len(encoded), tokens, len(tokens), False, special)
        return tokens[:count]

    def piece(self, token: int, *, special: bool = False) -> bytes:
        if token < 0:
            return b""
        buffer = ctypes.create_string_buffer(512)
        length = llama_cpp.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, special)
        return buffer.raw[:length]

    def ends_reply(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self.vocabulary, token))

    def keep_shared(self, tokens: Sequence[int]) -> int:
        """Forget all but the start that is shared with `tokens`, and give its length."""
        shared = len(os.path.commonprefix([self.held, list(tokens)]))  # noqa: RUF071
        # A recurrent or hybrid model cannot take tokens back.
        if shared < len(self.held) and not llama_cpp.llama_memory_seq_rm(self._memory, 0, shared, -1):
            shared = 0
        if not shared:
            llama_cpp.llama_memory_clear(self._memory, False)
        del self.held[shared:]
        return shared

    def logits(self, tokens: Sequence[int], stop: threading.Event | None = None) -> NDArray[np.float32]:
        """The scores of the token that follows `tokens`, valid until the next call."""
        for start in range(self.keep_shared(tokens[:-1]), len(tokens), BATCH_TOKENS):
            if stop and stop.is_set():
                raise Stopped
            chunk = tokens[start : start + BATCH_TOKENS]
            array = (llama_cpp.llama_token * len(chunk))(*chunk)
            if status := llama_cpp.llama_decode(self._context, llama_cpp.llama_batch_get_one(array, len(chunk))):
                self.keep_shared([])
                raise RuntimeError(f"llama.cpp failed to decode, with status {status}")
            self.held += chunk
            self.evaluated += len(chunk)
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._context, -1), (self._vocabulary_size,))

    def snapshot(self) -> bytes:
        buffer = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(self._context, 0))()
        return bytes(memoryview(buffer)[: llama_cpp.llama_state_seq_get_data(self._context, buffer, len(buffer), 0)])

    def restore(self, tokens: Sequence[int], snapshot: bytes) -> bool:
        """Take up a snapshot that was made after `tokens`. False if this build cannot read it."""
        self.keep_shared([])
        buffer = (ctypes.c_uint8 * len(snapshot)).from_buffer_copy(snapshot)
        if llama_cpp.llama_state_seq_set_data(self._context, buffer, len(buffer), 0):
            self.held = list(tokens)
        return bool(self.held)


def _model_parameters() -> llama_cpp.llama_model_params:
    parameters: llama_cpp.llama_model_params = llama_cpp.llama_model_default_params()
    # Weights are repacked for the CPU, so a mapped file would be a second copy.
    parameters.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
    parameters.n_gpu_layers = -1 if llama_cpp.llama_supports_gpu_offload() else 0
    return parameters


def _context_parameters() -> llama_cpp.llama_context_params:
    parameters: llama_cpp.llama_context_params = llama_cpp.llama_context_default_params()
    parameters.n_ctx = CONTEXT_TOKENS
    parameters.n_batch = parameters.n_ubatch = BATCH_TOKENS
    parameters.n_threads = parameters.n_threads_batch = cores()
    return parameters


def _free(model: llama_cpp.llama_model_p, context: llama_cpp.llama_context_p | None) -> None:
    if context:
        llama_cpp.llama_free(context)
    llama_cpp.llama_model_free(model)
