"""What connectors say, and what goes wrong with them."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from urllib.parse import quote

from local_tools.answer import Answer, Status
from local_tools.language.normalise import LANGUAGES, Language
from local_tools.language.phrases import Phrases

DETAIL_CHARACTERS = 200
SHORTEST_IN_DATA = 10  # a shorter secret may be a figure or a word of the reply by chance
say = Phrases(Path(__file__).with_name("phrases.toml")).say


class ConnectionProblem(Exception):
    """`text` says, in each language, which system failed and how. It holds no secret."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.text = {language: say(key, language, **values) for language in LANGUAGES}
        super().__init__(self.text["en"])

    def answer(self, language: Language) -> Answer:
        return Answer(status=Status.ERROR, text=self.text[language])


def redacted(text: str, secret: str | None, shortest: int = 1) -> str:
    """A server may repeat what it was sent. Of `user:password` and `Bearer token`, the last part is the secret."""
    if secret:
        for part in (secret, secret.partition(":")[2], secret.rpartition(" ")[2]):
            if len(part) >= shortest:
                text = text.replace(part, "***").replace(quote(part, safe=""), "***")
    return text


def detail_of(error: object, secret: str | None) -> str:
    text = " ".join(redacted(str(error), secret).strip().partition("\n")[0].split())
    return text[:DETAIL_CHARACTERS].rstrip(".") or type(error).__name__


@cache
def listed(key: str) -> tuple[str, ...]:
    """Names from words.toml, the likeliest first."""
    words = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return tuple(word.strip() for word in words[key].split(","))
