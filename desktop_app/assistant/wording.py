"""What the assistant says in its own right, and the turns of phrase that it knows."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from local_tools.answer import Answer, Status
from local_tools.language.normalise import Language, fold
from local_tools.language.phrases import Phrases

AnyAnswer = TypeVar("AnyAnswer", bound=Answer)
PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
say = PHRASES.say


@cache
def words() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@cache
def pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression.replace("\n", ""))


def is_a(kind: str, text: str) -> bool:
    return pattern(words()[kind]).fullmatch(fold(text)) is not None


def reply(status: Status, key: str, language: Language, **values: object) -> Answer:
    return Answer(status=status, text=say(key, language, **values))


def with_note(answer: AnyAnswer, note: str) -> AnyAnswer:
    brief = answer.brief and f"{answer.brief} {note}"
    return answer.model_copy(update={"text": f"{answer.text}\n{note}", "notes": (*answer.notes, note), "brief": brief})


def argument_label(name: str, language: Language) -> str:
    return say(f"argument_{name}", language) if f"argument_{name}" in PHRASES else name.replace("_", " ")
