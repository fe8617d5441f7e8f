"""The chat model's explanation, summary or translation of a quotation, with no figure that the quotation lacks."""

from __future__ import annotations

from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from local_tools.documents.tokens import is_chinese
from local_tools.documents.wording import asking, say
from local_tools.language.normalise import Language
from models.errors import ModelUnavailable

if TYPE_CHECKING:
    from local_tools.context import ToolContext

Manner = Literal["translate", "summarise", "explain"]
MANNERS: tuple[Manner, ...] = ("translate", "summarise", "explain")
_PROMPTS = Path(__file__).with_name("prompts")
_MOST_TOKENS = 160


def manner_asked(question: str) -> Manner | None:
    return next((manner for manner in MANNERS if asking(manner).search(question)), None)


def own_words(ctx: ToolContext, manner: Manner, quotation: str) -> tuple[str | None, str | None]:
    """The model's words, or else a note that says why there are none."""
    from local_tools.figures import checked_sentences

    source: Language = "zh" if is_chinese(quotation) else "en"
    target: Language = ("en" if source == "zh" else "zh") if manner == "translate" else ctx.language
    try:
        if not {source, target} <= set(ctx.models.manifest("chat").languages):
            return None, say("model_lacks_language", ctx.language)
        instruction = (_PROMPTS / f"{manner}.{target}.txt").read_text(encoding="utf-8").strip()
        pieces = ctx.models.chat().write(instruction, quotation, max_tokens=_MOST_TOKENS, stop=ctx.stop)
        checked = takewhile(lambda _: not ctx.stop.is_set(), checked_sentences(pieces, [quotation]))
        prose = "".join(checked).strip()
    except ModelUnavailable as error:
        return None, error.text[ctx.language]
    return (prose, None) if prose else (None, say("no_own_words", ctx.language))
