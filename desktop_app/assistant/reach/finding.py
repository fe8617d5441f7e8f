"""Finds the operations that a question speaks of, by its words in either language. It needs no model."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from desktop_app.assistant.model_planner.request import Request, Vocabulary, terms_of, vocabulary_of
from desktop_app.assistant.reach.evident import without_listing
from local_tools.connectors.errors import listed
from local_tools.connectors.services.descriptions import Description, Entry, Unusable
from local_tools.connectors.services.operations import Operation, operation_of
from local_tools.context import ToolContext
from local_tools.language.glossary import Term

WEIGHED = 12  # of the nearest, whose arguments are then looked at too
LEAST_COVERED = 0.5  # of the question's words, unless it names the service
TIE = 0.03

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Found:
    operations: tuple[Operation, ...]  # the best, and any as good
    named: bool  # the question names their service


@dataclass(frozen=True)
class _Indexed:
    entry: Entry
    subject: tuple[Term, ...]  # its summary's words
    own: Vocabulary  # those and its name's
    about: Vocabulary


def find(question: str, ctx: ToolContext, descriptions: Sequence[Description]) -> Found:
    request = Request(question, ctx)
    text = request.folded
    for mention in reversed(request.periods):
        text = f"{text[: mention.start]} {text[mention.end :]}"
    terms, asked = _telling(text), vocabulary_of([text])
    named = [one for one in descriptions if all(map(asked.holds, terms_of(one.service))) and terms_of(one.service)]
    has_code = bool(re.search(r"\d", text) or {name.lower() for name in request.names} - {one.service for one in named})
    near: list[tuple[float, _Indexed, list[Term]]] = []
    for description in named or descriptions:
        system = vocabulary_of([description.service])
        wanted = [term for term in terms if not system.holds(term)]
        for indexed in _index(description):
            # What changes something must be asked for in so many words.
            meant = indexed.entry.method == "get" or _said(indexed, asked) > 0.5
            if meant and (held := sum(map(indexed.own.holds, wanted))):
                held += sum(indexed.about.holds(term) and not indexed.own.holds(term) for term in wanted) // 2
                near.append((held / len(wanted) + _aptness(indexed, asked, has_code), indexed, wanted))
    scored = []
    for _, indexed, wanted in sorted(near, key=lambda one: -one[0])[:WEIGHED]:
        try:
            operation = operation_of(indexed.entry)
        except Unusable as reason:
            log.warning("%s", reason)
            continue
        covered = _covered(operation, indexed, wanted)
        if named or covered >= LEAST_COVERED:
            scored.append((covered + _aptness(indexed, asked, has_code), operation))
    scored.sort(key=lambda one: -one[0])
    best = [operation for score, operation in scored if score >= scored[0][0] - TIE]
    return Found(tuple(best[: ctx.limits.tools_offered]), bool(named))


def _aptness(indexed: _Indexed, asked: Vocabulary, has_code: bool) -> float:
    """Whether the operation says no more than was asked, reads, and is about one thing just if the question is."""
    reads, singles_out = indexed.entry.method == "get", "{" in indexed.entry.path
    return _said(indexed, asked) / 2 + reads / 10 + (singles_out == has_code) / 5


def _said(indexed: _Indexed, asked: Vocabulary) -> float:
    return sum(map(asked.holds, indexed.subject)) / len(indexed.subject) if indexed.subject else 0


def _covered(operation: Operation, indexed: _Indexed, wanted: Sequence[Term]) -> float:
    parts = operation.arguments["properties"]
    labels = (str(text) for name, part in parts.items() for text in (name, *part.get("enum", ())))
    arguments = vocabulary_of(labels)
    return sum(max(indexed.own.holds(t), 0.8 * arguments.holds(t), 0.6 * indexed.about.holds(t)) for t in wanted) / len(
        wanted
    )


def _telling(text: str) -> list[Term]:
    return [term for term in terms_of(without_listing(text)) if term.text not in listed("listing")]


@lru_cache(maxsize=64)
def _index(description: Description) -> list[_Indexed]:
    return [
        _Indexed(
            entry,
            tuple(_telling(entry.summary)),
            vocabulary_of([entry.summary, *entry.name.split("_")]),
            vocabulary_of([description.title, *entry.about.split()]),  # word by word, since most repeat
        )
        for entry in description.entries
    ]
