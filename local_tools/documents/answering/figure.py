"""The one value that a question asks for, where the passage leaves no doubt which that is."""

from __future__ import annotations

import re

from local_tools.documents.content import Passage
from local_tools.documents.finding.lexicon import NEAR
from local_tools.documents.finding.question import Question
from local_tools.documents.measures import measures, units_named
from local_tools.documents.reading.passages import sentences
from local_tools.documents.tokens import has, tokens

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
    if not any("asked" in term.kinds or "property" in term.kinds for term in question.terms if term.units):
        return None
    values = _stated(_BRACKETED.sub(" ", key_sentence(passage, question)), question)
    if not values and passage.cells:
        bare = [
            (name, value) for name, value in passage.cells[1:] if re.match(r"[-<>≤≥]?\d", value) and len(value) < 32
        ]
        values = [
            f"{value} {_unit(name, question)}"
            for name, value in ((name, _BRACKETED.sub("", value).strip()) for name, value in bare)
            if _unit(_BRACKETED.sub("", name) if _unit(_BRACKETED.sub("", name), question) else name, question)
        ]
        unit = next(filter(None, (_unit(value, question) for _, value in passage.cells if " " not in value)), None)
        if not values and unit:
            values = [f"{value} {unit}" for _, value in bare]
    return values[0] if len(set(values)) == 1 else None


def _stated(text: str, question: Question) -> list[str]:
    found = [one.text.strip() for one in measures(text) if one.dimensions & question.units]
    return [text for text in found if not any(text != other and text in other for other in found)]


def _unit(label: str, question: Question) -> str | None:
    """The first unit in a header that suits the question; a second, in brackets, goes with the bracketed figures."""
    return next((word for word in re.split(r"[\s()（）\[\]]+", label) if units_named(word) & question.units), None)
