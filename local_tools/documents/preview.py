"""Pictures of pages for the window: a whole page with its passage marked, or the piece of a scan that was read."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from local_tools.answer import Box
from local_tools.documents.pdf_lock import PDF_LOCK
from local_tools.documents.store import PAGED
from local_tools.library.shelf import Unreadable
from local_tools.registry import Correctable

if TYPE_CHECKING:
    from local_tools.context import ToolContext

MOST_PIXELS = 4000  # a side
_MARKER = (1.0, 0.85, 0.1)
_CROP_MARGIN = 14  # points: enough for the slope of a crooked scan


@dataclass(frozen=True)
class PageImage:
    png: bytes
    pages: int
    size: tuple[float, float]  # in points, which boxes are measured in


def render_page(ctx: ToolContext, path: str, page: int, width: int = 1000, boxes: Sequence[Box] = ()) -> PageImage:
    """A page of a library document that this user may see, with `boxes` highlighted."""
    with ctx.library.content.snapshot() as db:
        index = ctx.library.documents.index(db, supervisor=ctx.supervisor)
    file = next((one.path for one in index.documents.values() if str(one.path) == path), None)
    if file is None or file.suffix.lower() not in PAGED:
        raise Correctable("That is not a PDF or a picture in the library.")
    from local_tools.documents.reading.pdf import open_pages

    try:
        with PDF_LOCK, open_pages(file) as document:
            if not 1 <= page <= len(document):
                raise Correctable(f"{file.name} has pages 1 to {len(document)}.")
            sheet = _upright(document, page)
            for box in boxes:
                sheet.draw_rect(
                    (box[0] - 2, box[1] - 1, box[2] + 2, box[3] + 1), color=None, fill=_MARKER, fill_opacity=0.35
                )
            return PageImage(_png(sheet, sheet.rect, width), len(document), (sheet.rect.width, sheet.rect.height))
    except (OSError, RuntimeError, Unreadable):
        raise Correctable(f"{file.name} cannot be opened just now.") from None


def crop(path: Path, page: int, boxes: Sequence[Box]) -> str | None:
    """Base64 PNG; None where the file is out of reach."""
    from local_tools.documents.reading.pdf import open_pages
    from local_tools.documents.reading.sheet import bounds

    x0, y0, x1, y1 = bounds(boxes)
    try:
        with PDF_LOCK, open_pages(path) as document:
            sheet = _upright(document, page)
            area = sheet.rect & (x0 - _CROP_MARGIN, y0 - _CROP_MARGIN, x1 + _CROP_MARGIN, y1 + _CROP_MARGIN)
            return base64.b64encode(_png(sheet, area, round(1400 * area.width / sheet.rect.width))).decode()
    except (OSError, RuntimeError, IndexError, Unreadable):
        return None


def _upright(document: Any, page: int) -> Any:
    sheet = document[page - 1]
    if sheet.rotation:
        sheet.remove_rotation()
    return sheet


def _png(sheet: Any, area: Any, width: int) -> bytes:
    zoom = min(max(width, 16) / area.width, MOST_PIXELS / max(area.width, area.height))
    return bytes(sheet.get_pixmap(matrix=(zoom, 0, 0, zoom, 0, 0), clip=area).tobytes("png"))
