"""The documents' readers, as the library's worker calls them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from local_tools.documents.content import Content
from local_tools.documents.reading import markup, office
from local_tools.documents.reading.blocks import Reading
from local_tools.documents.reading.figures import hand_over
from local_tools.documents.reading.identity import identify
from local_tools.documents.reading.passages import Cutter, keywords
from local_tools.documents.wording import say
from local_tools.language.normalise import LANGUAGES
from local_tools.library.shelf import Progress, Remark, Unreadable

MOST_PASSAGES = 1_000_000
_READERS: dict[str, Callable[[Path, Progress], Reading]] = {
    ".docx": office.read_docx,
    ".pptx": office.read_pptx,
    ".md": markup.read_markdown,
    ".markdown": markup.read_markdown,
    ".html": markup.read_html,
    ".htm": markup.read_html,
    ".txt": markup.read_text,
}


def read(path: Path, scratch: Path, progress: Progress) -> list[Remark]:
    """Everything but the pages that need OCR, which is slow and follows behind questions."""
    return _read(path, scratch, progress, ocr=False)


def read_with_ocr(path: Path, scratch: Path, progress: Progress) -> list[Remark]:
    return _read(path, scratch, progress, ocr=True)


def _read(path: Path, scratch: Path, progress: Progress, *, ocr: bool) -> list[Remark]:
    if reader := _READERS.get(path.suffix.lower()):
        reading = reader(path, progress)
    else:
        from local_tools.documents.reading.pdf import read_pdf

        reading = read_pdf(path, progress, ocr=ocr)
    cut = Cutter(reading.parts, has_cover=(reading.pages or 0) > 4)
    if not cut.passages and not reading.pictures:
        raise Unreadable("empty")
    if len(cut.passages) > MOST_PASSAGES:
        raise Unreadable("too_large", f"{len(cut.passages)} > {MOST_PASSAGES}")
    identity = identify(path.stem, reading, cut.passages)
    Content(
        identity=identity,
        passages=tuple(cut.passages),
        keywords=tuple(map(keywords, cut.passages)),
        awaits_ocr=bool(reading.pictures) and not ocr,
    ).save(scratch)
    remarks = [_remark("read", "read_pages" if reading.pages else "read", pages=reading.pages, count=len(cut.passages))]
    if reading.pictures:
        pages = ", ".join(map(str, reading.pictures[:30])) + "…" * (len(reading.pictures) > 30)
        remarks.append(
            _remark("skipped", "unreadable_pages", pages=pages) if ocr else _remark("read", "scans", pages=pages)
        )
    if identity.draft or identity.withdrawn:
        remarks.append(_remark("doubt", "marked_draft" if identity.draft else "marked_withdrawn"))
        return remarks
    return remarks + hand_over(cut.tables, f"{path.stem} {identity.title}", scratch)


def _remark(kind: Literal["read", "skipped", "doubt"], key: str, **values: object) -> Remark:
    return Remark(kind=kind, text={language: say(key, language, **values) for language in LANGUAGES})
