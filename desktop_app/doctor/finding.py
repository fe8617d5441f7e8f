"""One line of the doctor's report."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from local_tools.language.normalise import Language
from local_tools.language.phrases import Phrases

say = Phrases(Path(__file__).with_name("phrases.toml")).say


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # Linehand works, with less than it could
    PROBLEM = "problem"


@dataclass(frozen=True)
class Finding:
    subject: str
    verdict: Verdict
    phrase: str
    values: Mapping[str, object] = field(default_factory=dict)  # a mapping among them is a text by language
    private: str = ""  # shown on the screen, and kept out of the support file

    def text(self, language: Language) -> str:
        values = {name: value[language] if isinstance(value, Mapping) else value for name, value in self.values.items()}
        return say(self.phrase, language, **values)

    def line(self, language: Language) -> str:
        heading = say("heading", language, verdict=say(self.verdict, language), subject=say(self.subject, language))
        return f"{heading}{self.text(language)} {self.private}".rstrip()


def ok(subject: str, phrase: str, private: str = "", **values: object) -> Finding:
    return Finding(subject, Verdict.OK, phrase, values, private)


def note(subject: str, phrase: str, private: str = "", **values: object) -> Finding:
    return Finding(subject, Verdict.NOTE, phrase, values, private)


def problem(subject: str, phrase: str, private: str = "", **values: object) -> Finding:
    return Finding(subject, Verdict.PROBLEM, phrase, values, private)
