"""Whisper's transcripts, less its habits: repeating itself, inventing words for noise, Traditional characters."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from desktop_app.voice.words import words
from local_tools.language.normalise import HAN, Language, fold

if TYPE_CHECKING:
    from models.hearing import Transcripts

_EDGES = ' .,!?;:。，！？、；：…"“”'
_SHORTEST_REPEAT = 12  # bytes: four Chinese characters, or two or three English words
_NO_SPEECH = 0.6
_DIGIT_BY_DIGIT = re.compile(r"(?<![\w.-])(?:(?<=[A-Z] )0-\d|\d(?:-\d){3,})(?![\d.-])")


def tidy(found: Transcripts, language: Language) -> dict[str, float]:
    """Each distinct transcript with its score, the likeliest first. Noise has none."""
    cleaned = [_clean(text) for text in found.texts]
    if found.no_speech > _NO_SPEECH or _invented(cleaned[0], language):
        return {}
    texts: dict[str, tuple[str, float]] = {}
    for text, score in zip(cleaned, found.scores, strict=True):
        if not _invented(text, language):
            texts.setdefault(re.sub(r"[,，、?？]", "", fold(text)), (text, score))
    return dict(texts.values())


def _clean(text: str) -> str:
    text = re.sub(r"\[[^]]*\]?|\([^)]*\)?|[*♪][^*♪]*[*♪]?", " ", text)  # a caption such as (engine revving)
    text = re.sub(rf"(?<={HAN.pattern[:-1]}) +(?={HAN.pattern[:-1]})", "", HAN.sub(lambda run: fold(run[0]), text))
    text = _DIGIT_BY_DIGIT.sub(lambda digits: digits[0].replace("-", ""), text)
    return _once(" ".join(text.split()).strip(_EDGES))


def _once(text: str) -> str:
    """In a short window Whisper may start the sentence again, and go on until it is stopped."""
    for length in range(1, len(text)):
        sentence, rest = text[:length].strip(_EDGES), text[length:].strip(_EDGES)
        said, again = ("".join(filter(str.isalnum, part.casefold())) for part in (sentence, rest))
        if len(again.encode()) >= _SHORTEST_REPEAT and not said.isnumeric() and (said * len(again)).startswith(again):
            return sentence
    return text


def _invented(text: str, language: Language) -> bool:
    folded = fold(text)
    letters = "".join(filter(str.isalnum, folded))
    droning = len(letters) > 6 and len(set(letters)) < 3 and not letters.isnumeric()
    listed = folded in words(language)["invented"] or any(credit in folded for credit in words(language)["credits"])
    return not letters or droning or listed
