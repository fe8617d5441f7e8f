"""Turns messages into tokens with the GGUF's own chat template."""

from __future__ import annotations

import re
from functools import lru_cache

import llama_cpp
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from models.chat.prompt import Prompt
from models.chat.runtime import Runtime

_SLOT = re.compile("\ue000([0-9]+)\ue000")


class Template:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        ends = llama_cpp.llama_vocab_eos(runtime.vocabulary), llama_cpp.llama_vocab_bos(runtime.vocabulary)
        eos, bos = (runtime.piece(token, special=True).decode() for token in ends)
        self._opening = bos if llama_cpp.llama_vocab_get_add_bos(runtime.vocabulary) else ""
        if runtime.template:
            self._formatter = Jinja2ChatFormatter(runtime.template, eos, bos)
        else:
            self._formatter = Jinja2ChatFormatter(CHATML_CHAT_TEMPLATE, eos, "")
        self._tokenize = lru_cache(maxsize=128)(runtime.tokenize)

    def tokens(self, prompt: Prompt) -> tuple[list[int], int]:
        """The prompt's tokens, and how many of them are its fixed start.

        The template sees only slots. The texts are tokenised apart, with special tokens off, so none can end a turn.
        """
        messages = (*prompt.fixed, *prompt.task)
        slots = [{"role": message.role, "content": f"\ue000{at}\ue000"} for at, message in enumerate(messages)]
        frame = self._formatter(messages=slots, enable_thinking=False).prompt  # type: ignore[arg-type]
        tokens: list[int] = []
        fixed = 0
        for at, part in enumerate(_SLOT.split(self._opening + frame.removeprefix(self._opening))):
            if at % 2 == 0:
                tokens += self._tokenize(part, special=True)
                continue
            if prompt.fixed and int(part) == len(prompt.fixed):
                fixed = len(tokens)
            tokens += self._tokenize(messages[int(part)].text)
        return tokens + self._runtime.tokenize(prompt.begun), fixed
