"""The few tools that are nearest to a question, by meaning and by their words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop_app.assistant.model_planner.accounting import own_words
from desktop_app.assistant.model_planner.request import Request, terms_of
from desktop_app.assistant.model_planner.wording import data
from local_tools.guards.toolbox import built_in_tools
from local_tools.registry import Tool
from models.loader import Models

FIT_OF_NONE = 0.7
# A small model seldom declines a tool, so its likelihood is one vote beside the fit and not the whole decision.
SAY_OF_MODEL = 0.25


@dataclass(frozen=True)
class Candidate:
    tool: Tool
    fit: float  # 0 for an unrelated question, and 1.5 for one that is the tool's own description


class Shortlist:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._vectors: dict[tuple[str, str], NDArray[np.float32]] = {}

    def warm(self, tools: Iterable[Tool]) -> None:
        self._embedded([text for tool in tools for text in _texts(tool)] + data("words")["unrelated"])

    def nearest(self, request: Request, tools: Sequence[Tool]) -> list[Candidate]:
        self.warm(tools)
        (question,) = self._models.embedder().embed([request.text], query=True)
        zero = float((self._embedded(data("words")["unrelated"]) @ question).mean())
        terms = terms_of(request.text)
        candidates = []
        for tool in tools:
            nearness = (float((self._embedded(_texts(tool)) @ question).max()) - zero) / (1 - zero)
            own = own_words(tool, tool.schema.get("properties", {}))
            candidates.append(Candidate(tool, nearness + sum(map(own.holds, terms)) / max(1, len(terms)) / 2))
        ranked = sorted(candidates, key=lambda candidate: -candidate.fit)[: request.ctx.limits.tools_offered]
        return [candidate for candidate in ranked if candidate.fit >= _least_fit(candidate.tool)]

    def _embedded(self, texts: list[str]) -> NDArray[np.float32]:
        embedder = self._models.embedder()
        if new := [text for text in dict.fromkeys(texts) if (embedder.name, text) not in self._vectors]:
            self._vectors.update(zip([(embedder.name, text) for text in new], embedder.embed(new), strict=True))
        return np.stack([self._vectors[embedder.name, text] for text in texts])


def chosen(candidates: Sequence[Candidate], likelihoods: Sequence[float]) -> Tool | None:
    """`likelihoods` are the model's for each candidate, and last for none of them."""
    options = [*((candidate.tool, candidate.fit) for candidate in candidates), (None, FIT_OF_NONE)]
    scores = [fit + SAY_OF_MODEL * likelihood for (_, fit), likelihood in zip(options, likelihoods, strict=True)]
    return options[scores.index(max(scores))][0]


def _least_fit(tool: Tool) -> float:
    """The dispatcher knows the usual wordings of the built-in tools, whose words are also those of any plant."""
    return FIT_OF_NONE if tool in built_in_tools() else FIT_OF_NONE - SAY_OF_MODEL


def _texts(tool: Tool) -> list[str]:
    return [f"{tool.name.replace('_', ' ')}: {tool.description}", *tool.examples]
