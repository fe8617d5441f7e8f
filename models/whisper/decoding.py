"""Beam search and forced scoring, over a tree in which texts that begin alike share their work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from models.whisper.weights import Floats, Weights

Tokens = tuple[int, ...]

_READ_TOGETHER = 32  # each token's logits take 200 kB
_LOOP = 5  # times in a row; a code may hold four zeros
_WORTH_FOLLOWING = 7.0  # how far a beam's log probability may fall behind the best


class Tree:
    """Every token that the decoder has read against one sound. A token sees only those on its own path."""

    def __init__(self, decoder: InferenceSession, weights: Weights, sound: Sequence[Floats]) -> None:
        self._decoder, self._weights = decoder, weights
        self._sound = {f"sound{at}": each for at, each in enumerate(sound)}
        self._past = [each[:, :, :0] for each in sound]
        self._seen_from: dict[Tokens, list[int]] = {(): []}

    def logits_after(self, paths: Sequence[Tokens]) -> Floats:
        """One pass of the decoder, over the last token of each path and any before it that are new."""
        before, wanted = self._past[0].shape[2], []
        new: list[Tokens] = []
        seen: list[list[int]] = []
        for path in paths:
            for step in (path[: end + 1] for end in range(len(path))):
                if step == path or step not in self._seen_from:
                    seen.append([*self._seen_from[step[:-1]], before + len(new)])
                    self._seen_from[step] = seen[-1]
                    new.append(step)
            wanted.append(len(new) - 1)
        mask = np.full((len(new), before + len(new)), -1e4, np.float32)
        for row, columns in enumerate(seen):
            mask[row, columns] = 0
        tokens = self._weights.floats("decoder/embeddings/weight", [step[-1] for step in new])
        tokens += self._weights.floats("decoder/position_encodings/encodings", [len(step) - 1 for step in new])
        given = {"tokens": tokens[None], "mask": mask[None, None], "wanted": np.array(wanted, np.int64)}
        past = {f"past{at}": each for at, each in enumerate(self._past)}
        logits, *self._past = self._decoder.run(None, given | past | self._sound)
        return np.asarray(logits[0])


def log_shares(logits: Floats) -> Floats:
    lowered = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(lowered - np.log(np.exp(lowered).sum(axis=-1, keepdims=True)))


def score(tree: Tree, opening: Tokens, texts: Sequence[Tokens], end: int) -> list[float]:
    """The log probability that each text follows `opening`. Tokens from `end` on are no text."""
    following: dict[Tokens, dict[int, float]] = {}
    for text in texts:
        for at, token in enumerate(text):
            following.setdefault(opening + text[:at], {})[token] = 0.0
    paths = list(following)
    for start in range(0, len(paths), _READ_TOGETHER):
        batch = paths[start : start + _READ_TOGETHER]
        for path, shares in zip(batch, log_shares(tree.logits_after(batch)[:, :end]), strict=True):
            following[path] = {token: float(shares[token]) for token in following[path]}
    return [sum(following[opening + text[:at]][token] for at, token in enumerate(text)) for text in texts]


@dataclass(frozen=True)
class BeamSearch:
    end: int  # the token that ends a text; all later ones are controls
    banned: NDArray[np.int64]
    width: int
    most_tokens: int
    go_on: Callable[[], object]  # may raise, to abandon the search

    def run(self, tree: Tree, opening: Tokens, first: Floats) -> dict[Tokens, float]:
        """Texts and their log probabilities, the likeliest for its length first. `first` follows `opening`."""
        alive: dict[Tokens, float] = {(): 0.0}
        ended: dict[Tokens, float] = {}
        for length in range(self.most_tokens):
            self.go_on()
            logits = tree.logits_after([opening + text for text in alive]) if length else first[None]
            longer = self._extended(alive, logits[:, : self.end + bool(length)], ended)
            if not longer or len(ended) >= self.width:
                break
            alive = longer
        found = ended or alive
        return dict(sorted(found.items(), key=lambda each: -each[1] / max(len(each[0]), 1))[: self.width])

    def _extended(self, alive: dict[Tokens, float], logits: Floats, ended: dict[Tokens, float]) -> dict[Tokens, float]:
        logits[:, self.banned] = -np.inf
        totals = (log_shares(logits) + np.array([*alive.values()], np.float32)[:, None]).ravel()
        close = np.flatnonzero(totals > max([totals.max(), *ended.values()]) - _WORTH_FOLLOWING)
        texts = list(alive)
        longer: dict[Tokens, float] = {}
        for best in close[np.argsort(-totals[close], kind="stable")[: 2 * self.width]].tolist():
            row, token = divmod(best, logits.shape[1])
            if token == self.end:
                ended[texts[row]] = float(totals[best])
            elif not _loops((*texts[row], token)):
                longer[(*texts[row], token)] = float(totals[best])
            if len(longer) == self.width:
                break
        return longer


def _loops(text: Tokens) -> bool:
    """Over unclear speech Whisper may say one thing again and again."""
    return any(text[-size * _LOOP :] == text[-size:] * _LOOP for size in range(1, len(text) // _LOOP + 1))
