"""An answer's words, less what its card shows in other ways."""

from __future__ import annotations

import re

from desktop_app.protocol.events import Answered
from desktop_app.ui.widgets.controls import shortened

MARK, CELL_BREAK = "▶ ", " | "  # of a quotation: the line that answers, and a table's row
_SENTENCE_BREAK = re.compile(r"[.!?]\s+\S|[。！？]\s*\S")


def _citation(answer: Answered) -> re.Match[str] | None:
    files = "|".join(re.escape(source.file) for source in answer.sources)
    quoted, computed = rf"\n— (?:{files})[^\n]*", rf"(?<=[.。])\s*\w+[:：](?:\s*(?:{files})[,、.。]?)+"
    return re.search(rf"(?:(?P<quoted>{quoted})|{computed})$", _without_cautions(answer)) if files else None


def _without_cautions(answer: Answered) -> str:
    text = answer.text
    for caution in answer.notes:
        text = text.replace(caution, "")
    return text.strip()


def is_quotation(answer: Answered) -> bool:
    return bool((citation := _citation(answer)) and citation["quoted"])


def gist(answer: Answered) -> str:
    """Its text, less the cautions and the closing citation."""
    text, citation = _without_cautions(answer), _citation(answer)
    return text[: citation.start() if citation else None].strip() or answer.text


def headline(answer: Answered) -> str:
    """Its gist, less a closing list of what its buttons offer or its chart and table show."""
    text = gist(answer)
    for separator in ("; ", "；") if answer.choices else ():
        asked = text.removesuffix(separator.join(choice.label for choice in answer.choices)).rstrip()
        if asked.endswith(("?", "？")):
            return asked
    if answer.chart and answer.chart.labels and answer.table:
        listing = re.search(rf"[:：]\s*{re.escape(answer.chart.labels[0])}[ ,，]", text)
        if listing and "\n" not in text and not _SENTENCE_BREAK.search(text, listing.end()):
            return text[: listing.start()]
    return text


def preview(answer: Answered, length: int) -> str:
    """On one line, and from its start, so that no step is seen without its warning."""
    text = gist(answer) if answer.chart and answer.chart.kind == "bar" else headline(answer)
    return shortened(text.replace(MARK, "").replace(CELL_BREAK, " · ").replace("\n", " · "), length)
