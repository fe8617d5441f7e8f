"""What came of a recording."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from local_tools.answer import Answer, Status
from local_tools.language.normalise import Language
from local_tools.language.phrases import Phrases

PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
LONGEST_SECONDS = 30


@dataclass(frozen=True)
class Heard:
    """The question to ask, unless `reply` says why there is none or asks which was meant."""

    text: str
    language: Language
    others: tuple[str, ...] = ()  # other readings, for a correction in one tap
    reply: Answer | None = None


def no_question(reason: str, language: Language, status: Status = Status.CLARIFY, **values: object) -> Heard:
    return Heard("", language, reply=Answer(status=status, text=PHRASES.say(reason, language, **values)))


def too_long(language: Language) -> Heard:
    return no_question("too_long", language, Status.ERROR, seconds=LONGEST_SECONDS)
