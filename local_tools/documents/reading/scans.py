"""Reads a picture of a page by OCR, with the models that come inside rapidocr."""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import cv2
import numpy as np
import pymupdf

from local_tools.documents.reading.sheet import Line, Rule, Sheet, join_rules

_LONGEST_SIDE = 1800  # pixels: an A4 page at about 150 dpi
_LEAST_CONFIDENCE = 0.6


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.text_score": _LEAST_CONFIDENCE})


def read_scan(page: Any) -> Sheet:
    zoom = _LONGEST_SIDE / max(page.rect.width, page.rect.height)
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
    image = np.frombuffer(pixels.samples, np.uint8).reshape(pixels.height, pixels.width)
    found = _engine()(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR))
    sheet = Sheet(page.number + 1, page.rect.width, page.rect.height, [], scanned=True)
    if not found.txts:
        return sheet
    corners = np.asarray(found.boxes, float)
    straighten = cv2.getRotationMatrix2D((pixels.width / 2, pixels.height / 2), _skew(corners), 1)
    for text, quad in zip(found.txts, cv2.transform(corners, straighten) / zoom, strict=True):
        (x0, y0), (x1, y1) = quad.min(axis=0).tolist(), quad.max(axis=0).tolist()
        if text.strip():
            sheet.lines.append(Line(text.strip(), x0, y0, x1, y1, 0.8 * min(y1 - y0, x1 - x0)))
    _even_sizes(sheet.lines)
    level = cv2.warpAffine(image, straighten, (pixels.width, pixels.height), borderValue=(255,))
    ink = cv2.adaptiveThreshold(level, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 20)
    sheet.across, sheet.down = _rules(ink, zoom), _rules(np.ascontiguousarray(ink.T), zoom)
    return sheet


def _skew(corners: Any) -> float:
    """The degrees by which the longer lines of text slope."""
    along = corners[:, 1] - corners[:, 0]
    longer = along[along[:, 0] >= np.median(along[:, 0])]
    return math.degrees(float(np.median(np.arctan2(longer[:, 1], longer[:, 0]))))


def _even_sizes(lines: list[Line]) -> None:
    """A box's height varies with its letters, so those near the usual height are taken as the same type."""
    usual = float(np.median([line.size for line in lines] or [0]))
    for line in lines:
        line.size = round(usual if line.size < 1.3 * usual else line.size)


def _rules(ink: Any, zoom: float) -> list[Rule]:
    """The long level strokes of a picture."""
    strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, _LONGEST_SIDE // 40), np.uint8))
    _, _, shapes, _ = cv2.connectedComponentsWithStats(strokes)
    return join_rules(
        ((y + height / 2) / zoom, x / zoom, (x + width) / zoom)
        for x, y, width, height, _ in shapes[1:].tolist()
        if height < 8 * zoom
    )
