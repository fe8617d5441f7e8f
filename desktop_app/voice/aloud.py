"""An answer as a few short clauses to say."""

from __future__ import annotations

import re

from desktop_app.voice.heard import PHRASES
from desktop_app.voice.reading_out import read_out
from local_tools.answer import Answer, Status
from local_tools.language.normalise import Language

_MOST_CHARACTERS = {"en": 360, "zh": 140}  # about 25 s
_MOST_CHOICES = 4
# A clause is synthesised whole before it is heard, so short ones start sooner.
_LONGEST_CLAUSE = 70
_SENTENCE_END = re.compile(r"\n+|(?<=[。！？；])|(?<=[a-z0-9%)]{2}[.!?;])\s+(?![a-z0-9])")
_CLAUSE_END = re.compile(r"\s+[·|→]\s+|(?<=[，：])(?!\d{3})|(?<=[,:])\s+")


def clauses(answer: Answer, language: Language) -> list[str]:
    """What was understood and the result, then any cautions and choices. Sources are left to the screen."""
    text = answer.brief or answer.text
    for name in (*answer.notes, *(source.file for source in answer.sources if answer.status is Status.ANSWERED)):
        text = text.replace(name, "")
    said, cut = _beginning(text, _MOST_CHARACTERS[language])
    said += [*answer.notes, *_choices(answer, text, language)]
    if cut or answer.remainder:
        said.append(PHRASES.say("rest_on_screen", language))
    names = _names(answer)
    parts = (read_out(part, language, names) for sentence in said for part in _parts(sentence))
    return [part for part in parts if any(map(str.isalnum, part))]


def _beginning(text: str, most: int) -> tuple[list[str], bool]:
    """The whole sentences that fit, and whether any are left. Half an instruction could be a wrong one."""
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
    kept: list[str] = []
    for sentence in sentences:
        if sum(map(len, kept)) + len(sentence) > (most if kept else 2 * most):
            break
        kept.append(sentence)
    return kept, len(kept) < len(sentences)


def _choices(answer: Answer, text: str, language: Language) -> list[str]:
    labels = [choice.label for choice in answer.choices]
    if answer.status is not Status.CLARIFY or len(labels) > _MOST_CHOICES or all(label in text for label in labels):
        return []
    return [labels[0], *(PHRASES.say("or", language, choice=label) for label in labels[1:])]


def _names(answer: Answer) -> str:
    """Text in which digits name something rather than count it."""
    cells = (cell for row in (answer.table.rows if answer.table else ()) for cell in row if isinstance(cell, str))
    return " ".join([*cells, *(chip.label for chip in answer.chips if chip.kind == "subject")])


def _parts(sentence: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, _CLAUSE_END.split(sentence)):
        if len(parts) > 1 and len(parts[-1]) + len(part) < _LONGEST_CLAUSE:
            parts[-1] = f"{parts[-1].rstrip(',，')}, {part}"
        else:
            parts.append(part)
    return parts
