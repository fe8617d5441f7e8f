"""The one value that a question asks for, where the passage leaves no doubt which that is."""

from __future__ import annotations

import re

from local_tools.documents.content import Passage
from local_tools.documents.finding.lexicon import NEAR
from local_tools.documents.finding.question import Question
from local_tools.documents.measures import measures, units_named
from local_tools.documents.reading.passages import sentences
from local_tools.documents.tokens import has, tokens

_BARE = re.compile(r"[-<>≤≥]?\d[\d.,]*(?: ?(?:to|[-~～–]) ?\d[\d.,]*)?")
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")


def key_sentence(passage: Passage, question: Question) -> str:
    def bearing(sentence: str) -> float:
        held = tokens(sentence)
        stated = any(one.dimensions & question.units for one in measures(sentence))
        return 1.5 * stated + sum(
            term.emphasis * any(weight > NEAR and has(held, form) for form, weight in term.forms.items())
            for term in question.terms
        )

    return passage.text if passage.cells else max(sentences(passage.text), key=bearing)


def key_figure(passage: Passage, question: Question) -> str | None:
    if not any(term.kinds & {"asked", "property"} for term in question.terms if term.units):
        return None
    values = _stated(_BRACKETED.sub(" ", key_sentence(passage, question)), question) or _from_cells(passage, question)
    return values[0] if len(set(values)) == 1 else None


def _from_cells(row: Passage, question: Question) -> list[str]:
    """A row's bare figures, with the unit from their header or else from a cell of its own."""
    bare = [(name, _BRACKETED.sub("", value).strip()) for name, value in row.cells[1:]]
    bare = [(name, value) for name, value in bare if _BARE.fullmatch(value)]
    headed = [f"{value} {unit}" for name, value in bare if (unit := _unit(name, question))]
    unit = next(filter(None, (_unit(value, question) for _, value in row.cells if " " not in value)), None)
    return headed or [f"{value} {unit}" for _, value in bare if unit]


def _stated(text: str, question: Question) -> list[str]:
    found = [one.text.strip() for one in measures(text) if one.dimensions & question.units]
    return [text for text in found if not any(text != other and text in other for other in found)]


def _unit(label: str, question: Question) -> str | None:
    """A header's unit, if it suits the question. A second one, in brackets, goes with the bracketed figures."""
    for text in (_BRACKETED.sub(" ", label), label):
        if units := [word for word in re.split(r"[\s()（）\[\]]+", text) if units_named(word)]:
            return units[0] if len(units) == 1 and units_named(units[0]) & question.units else None
    return None
