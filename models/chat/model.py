"""What the chat model can be asked to do: fill a grammar, weigh some options, or write."""

from __future__ import annotations

import codecs
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from llguidance import LLMatcher, LLTokenizer
from llguidance.llamacpp import lltokenizer_from_vocab
from numpy.typing import NDArray
from platformdirs import user_cache_path

from models.chat.prompt import Message, Prompt, Unwritten
from models.chat.runtime import CONTEXT_TOKENS, Runtime, Stopped
from models.chat.states import States
from models.chat.template import Template

Stop = threading.Event | None


class ChatModel:
    """Decoding is greedy. Threads may share it: a call holds the context only while it evaluates."""

    def __init__(self, path: Path, key: str, languages: Sequence[str] = (), states: Path | None = None) -> None:
        """`key` tells this model's saved states from another's."""
        self.languages = frozenset(languages)
        self._runtime = Runtime(path)
        self._template = Template(self._runtime)
        self._states = States(states or user_cache_path("linehand", appauthor=False) / "prompts", key)
        self._lock = threading.Lock()
        self.preparing = False  # true while a prompt's fixed start is evaluated

    @property
    def evaluated(self) -> int:
        """Tokens evaluated since the model was loaded."""
        return self._runtime.evaluated

    def room(self, prompt: Prompt) -> int:
        """Tokens left for the reply; below zero where the prompt itself does not fit."""
        return CONTEXT_TOKENS - len(self._template.tokens(prompt)[0])

    def prepare(self, fixed: tuple[Message, ...]) -> None:
        """Evaluate a prompt's fixed start, or read its state from disk, ahead of the first question."""
        tokens, length = self._template.tokens(Prompt(fixed, (Message("user", ""),)))
        with self._lock:
            self._reach(tokens[:length], None)
            _ = self._tokenizer

    def fill(self, prompt: Prompt, grammar: str, *, max_tokens: int = 256, stop: Stop = None) -> str:
        """The likeliest reply that meets a Lark grammar. Tokens that the grammar forces are evaluated as a batch."""
        tokens, fixed = self._template.tokens(prompt)
        start = len(tokens)
        matcher = LLMatcher(self._tokenizer, grammar, log_level=0)
        while not matcher.is_stopped():
            chosen = matcher.compute_ff_tokens()
            if not chosen and not matcher.is_stopped():
                if len(tokens) - start >= max_tokens:
                    raise Unwritten(f"The reply ran past {max_tokens} tokens.")
                allowed = np.frombuffer(matcher.compute_logit_bias(), np.uint8) > 0
                if matcher.is_stopped():
                    break
                chosen = [int(np.where(allowed, self._logits(tokens, fixed, stop), -np.inf).argmax())]
            matcher.consume_tokens(chosen)
            tokens += chosen
        if matcher.is_error():
            raise Unwritten(matcher.get_error())
        return b"".join(map(self._runtime.piece, tokens[start:])).decode(errors="replace")

    def weigh(self, prompt: Prompt, options: Sequence[str], *, stop: Stop = None) -> list[float]:
        """How likely each option is to come next, given that one does. No option may be the start of another."""
        tokens, fixed = self._template.tokens(prompt)
        spelled = [self._runtime.tokenize(option) for option in options]
        weights = [1.0] * len(options)
        waiting = [(list(range(len(options))), 0)]
        # The model is consulted only where options part ways.
        while waiting:
            group, depth = waiting.pop()
            branches = defaultdict(list)
            for option in group:
                branches[spelled[option][depth]].append(option)
            if len(branches) > 1:
                logits = self._logits(tokens + spelled[group[0]][:depth], fixed, stop)[list(branches)]
                odds = np.exp(logits - logits.max())
                for members, share in zip(branches.values(), odds / odds.sum(), strict=True):
                    for option in members:
                        weights[option] *= float(share)
            waiting += [(members, depth + 1) for members in branches.values() if len(members) > 1]
        return weights

    def write(self, instruction: str, text: str, *, max_tokens: int = 128, stop: Stop = None) -> Iterator[str]:
        """Prose, piece by piece. It ends early when stopped, or at the end of the context."""
        tokens, _ = self._template.tokens(Prompt((), (Message("system", instruction), Message("user", text))))
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        for _ in range(max_tokens):
            try:
                token = int(self._logits(tokens, 0, stop).argmax())
            except Unwritten:
                return
            if self._runtime.ends_reply(token):
                return
            tokens.append(token)
            if piece := decoder.decode(self._runtime.piece(token)):
                yield piece

    @cached_property
    def _tokenizer(self) -> LLTokenizer:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # one for each token
            return lltokenizer_from_vocab(self._runtime.vocabulary)

    def _logits(self, tokens: list[int], fixed: int, stop: Stop) -> NDArray[np.float32]:
        if len(tokens) > CONTEXT_TOKENS:
            raise Unwritten(f"The context holds {CONTEXT_TOKENS} tokens.")
        while not self._lock.acquire(timeout=0.05):
            if stop and stop.is_set():
                raise Unwritten("Stopped.")
        try:
            if self._runtime.keep_shared(tokens[:-1]) < fixed:
                self._reach(tokens[:fixed], stop)
            return self._runtime.logits(tokens, stop).copy()
        except Stopped:
            raise Unwritten("Stopped.") from None
        finally:
            self._lock.release()

    def _reach(self, prefix: list[int], stop: Stop) -> None:
        if self._runtime.held[: len(prefix)] == prefix:
            return
        state = self._states.read(prefix)
        if not (state and self._runtime.restore(prefix, state)):
            self.preparing = True
            try:
                self._runtime.logits(prefix, stop)
            finally:
                self.preparing = False
            self._states.write(prefix, self._runtime.snapshot())
