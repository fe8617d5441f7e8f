"""Writes documents for the tests, and asks a library of them."""

from dataclasses import replace
from datetime import datetime

import pymupdf

from local_tools.answer import Answer
from local_tools.context import ToolContext
from local_tools.documents import dispatch, tools
from local_tools.documents.content import Content
from local_tools.documents.reading import reader
from local_tools.language.normalise import language_of
from local_tools.language.plant_calendar import PlantCalendar

NOW = datetime(2026, 6, 15, 9)
BODY = pymupdf.Rect(56, 90, 540, 760)
CSS = "* {font-family: sans-serif; font-size: 11px} h1 {font-size: 20px} h2 {font-size: 15px}"


def pdf(path, *pages, header=None):
    """Each page is HTML, or a function that draws on it."""
    with pymupdf.open() as document:
        for number, content in enumerate(pages, 1):
            page = document.new_page()
            content(page) if callable(content) else page.insert_htmlbox(BODY, content, css=CSS)
            if header:
                page.insert_text((56, 40), header, fontsize=9)
                page.insert_text((290, 810), str(number), fontsize=9)
        document.save(path)
    return path


def ruled(rows, *, bold_first=True, top=120, width=120):
    """Draws a table. None leaves a cell merged with the one above."""

    def draw(page):
        for y, row in enumerate(rows):
            for x, text in enumerate(row):
                if text is not None:
                    tall = 1 + next((n for n, below in enumerate(rows[y + 1 :]) if below[x]), len(rows) - y - 1)
                    cell = pymupdf.Rect(56 + x * width, top + y * 26, 56 + (x + 1) * width, top + (y + tall) * 26)
                    page.draw_rect(cell, width=0.6)
                    font = "hebo" if bold_first and not y else "helv"
                    page.insert_text((cell.x0 + 4, cell.y0 + 16), text, fontsize=9, fontname=font)

    return draw


def read(path, *, ocr=False):
    scratch = path.parent / f"{path.name}.scratch"
    scratch.mkdir(exist_ok=True)
    (reader.read_with_ocr if ocr else reader.read)(path, scratch, lambda *_: None)
    return Content.load(scratch)


def texts(path, **options):
    return [passage.text for passage in read(path, **options).passages]


def context(library, **changes):
    return replace(ToolContext(library, library.models, PlantCalendar(), NOW, "en"), **changes)


def ask(library, *questions, **changes):
    """The answer to the last question of a conversation."""
    focus = {}
    for question in questions:
        ctx = context(library, language=language_of(question), **changes)
        proposal = dispatch.propose(replace(ctx, focus=focus), question)
        focus = proposal.focus
    if isinstance(proposal.outcome, Answer):
        return proposal.outcome
    return tools.quote_passage(ctx, **tools.quote_passage.bind(proposal.outcome.arguments))
