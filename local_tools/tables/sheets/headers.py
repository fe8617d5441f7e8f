"""A header's name, the heading above it and its unit."""

from __future__ import annotations

import re
from dataclasses import dataclass

from local_tools.language.units import unit_of
from local_tools.tables.sheets.area import LONGEST_TITLE, Block
from local_tools.tables.sheets.cells import TEXT, amount_of, is_blank, is_unit, kind_of, text_of
from local_tools.tables.sheets.grid import Raw
from local_tools.tables.sheets.words import (
    dimension_in,
    has,
    is_about_time,
    is_never_summed,
    is_weekday,
    is_word,
    language_for,
    pattern,
    plain,
)

_BRACKETED = re.compile(r"\s*[(（\[【]([^()（）\[\]【】]{1,16})[)）\]】]")
_TRAILING = re.compile(
    r"(?:\s*[,，]\s*|_|\s+in\s+|\s+|(?<=[\u4e00-\u9fff])(?=[a-zA-Z%℃℉°µμΩ㎀-㏟])|(?<=\w)(?=%))([^\s_,，()（）]+)$"
)
_MONEY = re.compile(r"[$€£¥￥₹]")
# tCO2, kVarh, cP, dm², 万次
_UNLISTED = re.compile(
    r"(?:t|kg|g) ?[A-Z][A-Za-z]*\d\w*|[kM][VW][A-Za-z]{1,3}|[cdmµμ][A-Z][a-z]?|[a-z]{1,3}[²³]|[万千][\u4e00-\u9fff]"
)
_HAN_BREAK = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff(（])")
_CHINESE, _ENGLISH = r"([\u4e00-\u9fff]{2,})", r"([A-Za-z][a-z][A-Za-z .]*)"
_TWO_LANGUAGES = re.compile(rf"{_CHINESE}[ /]+{_ENGLISH}|{_ENGLISH}[ /]+{_CHINESE}")


@dataclass(frozen=True)
class Header:
    written: str  # whole, for a column that turns out to have no unit
    name: str
    heading: str = ""
    unit: str | None = None
    aliases: tuple[str, ...] = ()

    @property
    def whole(self) -> str:
        return f"{self.heading} {self.name}".strip()


def levels_of(block: Block) -> list[list[Raw]]:
    """Each column's header cells from the top, with a heading repeated over the columns that it spans."""
    area = block.area
    rows = [[area.cell(row, at) for at in range(area.width)] for row in block.header]
    rows[1:] = [[None if is_blank(cell) and cell != "#" else cell for cell in row] for row in rows[1:]]
    for depth, row in enumerate(rows[:-1]):
        if any(merge.top == block.header[depth] and merge.right > merge.left for merge in area.merges):
            continue
        # A CSV keeps no merges: a heading then reaches to the next one.
        for at in range(1, area.width):
            beneath = text_of(rows[depth + 1][at]) and text_of(rows[depth + 1][at - 1])
            same_parent = depth == 0 or rows[depth - 1][at] == rows[depth - 1][at - 1]
            if not text_of(row[at]) and beneath and same_parent and not _only_unit(text_of(rows[depth + 1][at])):
                row[at] = row[at - 1]
    if len(rows) > 1:
        names = rows[-2]
        rows[-1] = [
            None if names.count(name) == 1 and _is_limit(text_of(name), text_of(cell)) else cell
            for name, cell in zip(names, rows[-1], strict=True)
        ]
    if len(rows) > 1 and _are_units([text for cell in rows[-1] if (text := text_of(cell))], rows[-2]):
        rows[-1] = [f"({text_of(cell).strip('()（）[] ')})" if _only_unit(text_of(cell)) else cell for cell in rows[-1]]
    elif (len(rows) == 2 and all(_translates(*map(text_of, pair)) for pair in zip(*rows, strict=True))) or (
        len(rows) == 2 and _is_wrapped(block)
    ):
        rows = [[f"{text_of(upper)} {text_of(lower)}" for upper, lower in zip(*rows, strict=True)]]
    return [list(dict.fromkeys(row[at] for row in rows if text_of(row[at]))) for at in range(area.width)]


def _is_limit(name: str, below: str) -> bool:
    """Whether what stands below a column's own name is its specification."""
    if not any(map(str.isalpha, name)) or is_weekday(name) or dimension_in(name) or kind_of(name) != TEXT:
        return False
    return bool(pattern("limits").fullmatch(below)) or (below.isdecimal() and has("reading", name))


def _only_unit(text: str) -> bool:
    return _looks_like_unit(text.strip("()（）[] "))


def _are_units(texts: list[str], above: list[Raw]) -> bool:
    """Whether a header's last row gives units. A, B and C, or S, M and L, are names."""
    own = [text for text in texts if text not in map(text_of, above)]
    lettered = all(len(text) == 1 and text.isupper() for text in own)
    weekdays = len(set(own)) > 1 and all(map(is_weekday, own))
    sizes = len({text for text in own if text.isupper() and is_word("garment_size", text)}) > 2
    return not (lettered or weekdays or sizes) and sum(map(_only_unit, own)) > len(own) * 0.6


def _is_wrapped(block: Block) -> bool:
    """Whether each name is simply written on two lines."""
    area, (upper, lower) = block.area, block.header
    plain_cells = not any(merge.top in block.header for merge in area.merges) and area.axes.isdisjoint(block.header)
    above, below = area.texts(upper), area.texts(lower)
    varied = len(set(above)) * 2 > len(above) and len(set(below)) == len(below) and above[:1] != below[:1]
    return plain_cells and area.filled(upper) == area.filled(lower) and varied


def _translates(upper: str, lower: str) -> bool:
    return upper == lower == "" or (bool(upper and lower) and language_for(upper) != language_for(lower))


def header_of(levels: list[Raw]) -> Header:
    texts = [_HAN_BREAK.sub("", text_of(level)[:LONGEST_TITLE]).strip("*:： ") for level in levels]
    if len(texts) > 1 and _BRACKETED.fullmatch(texts[-1]):
        texts[-2:] = [texts[-2] if split_unit(texts[-2])[1] else " ".join(texts[-2:])]
    if len(texts) > 1 and is_word("today", texts[-1]):  # beside the month to date
        texts.pop()
    if not texts:
        return Header("", "")
    names, units = zip(*map(split_unit, texts), strict=True)
    heading, unit = " ".join(names[:-1]), next(filter(None, reversed(units)), None)
    if amount_of(names[-1]):  # the unit just above a size is the size's own
        unit = next(filter(None, units), None)
    if both := _TWO_LANGUAGES.fullmatch(split_unit(names[-1])[0]):
        name, other = filter(None, both.groups())
        return Header(name, name, heading, unit, (other,))
    return Header(texts[-1], names[-1], heading, unit)


def split_unit(text: str) -> tuple[str, str | None]:
    """The text less its unit, and that unit."""
    if found := _unit_in_brackets(text):
        return found
    if amount_of(text):  # a size, such as "25 kg" over a count of bags
        return text, None
    if _MONEY.match(text) or (is_unit(text) and (not text.isalpha() or _is_plain_unit(text))):
        return text, text if "/" in text or is_unit(text) else text[0]
    if text.startswith("%"):
        return text, "%"
    if found := _trailing_unit(text):
        return found
    name, _, unit = text.partition("/")
    if language_for(name) == "zh" and is_unit(unit):
        is_price = has("money", name[:-1]) and is_unit(name[-1])  # 单价元/件
        return (name[:-1], f"{name[-1]}/{unit}") if is_price else (name, unit)
    return text, _unit_within(text)


def _unit_in_brackets(text: str) -> tuple[str, str] | None:
    for found in reversed(list(_BRACKETED.finditer(text))):
        inner, *remarks = (piece.strip() for piece in re.split("[,，]", found[1], maxsplit=1))
        noted = pattern("unit_note").fullmatch(inner)
        unit = (noted[1] or noted[2]) if noted else inner
        is_minimum = plain(unit) == "min" and has("level", text)
        if not is_minimum and (_looks_like_unit(unit) or (not remarks and _is_rare_unit(unit))):
            kept = "".join(f" ({remark})" for remark in remarks)  # "(kg, net)"
            return (text[: found.start()].rstrip("/") + kept + text[found.end() :]).strip() or text, unit
    return None


def _is_rare_unit(text: str) -> bool:
    """A trade's own unit, or the thing that is counted: "(EBC)", "(bales)". "(Days)" may be a shift."""
    is_shift = is_word("day_shift", text) or dimension_in(text + "班")
    counted = pattern("counted").fullmatch(text) and not is_shift
    return bool(counted) or is_word("gauge_unit", text) or is_word("bulk_unit", text)


def _trailing_unit(text: str) -> tuple[str, str] | None:
    trailing = _TRAILING.search(text)
    if not trailing or not trailing.start():
        return None
    name, unit = text[: trailing.start()], trailing[1]
    plausible = _looks_like_unit(unit) and (is_unit(unit) or "/" not in unit or is_unit(unit.split("/")[0]))
    if not plausible or not _may_trail(name, unit, marked=trailing[0][0] in "_,，"):
        return None
    # "Overtime Hours" and "Scrap %" would lose their sense with their unit.
    return (text if unit == "%" or _is_spelt_out(unit) else name), unit


def _looks_like_unit(text: str) -> bool:
    """A known unit, or one that is built like one: "£/unit", "cfu/g", "kgf·cm"."""
    above, per, below = (side.strip() for side in text.replace(" per ", "/").partition("/"))
    lettered = len(above) == 1 and above.isupper()  # "Y/N"
    per_unit = is_unit(below) and len(above) <= 5 and (below.islower() or not above.isascii())
    ratio = per and not lettered and (is_unit(above) or per_unit)
    product = "·" in text and all(map(is_unit, text.split("·")))
    return is_unit(text) or bool(ratio) or product or bool(_UNLISTED.fullmatch(text))


def _is_spelt_out(unit: str) -> bool:
    return unit.isalpha() and len(unit) > 3 and unit.endswith("s") and unit[1:].islower()


def _is_plain_unit(text: str) -> bool:
    """Whether a word that is a unit can be nothing else, as "Day", "Min" and "A" can."""
    return (
        len(text) > 1
        and not any(has(kind, text) for kind in ("statistic", "unit", "identifier"))
        and (_is_spelt_out(text) or not any(has(kind, text) for kind in ("date", "year", "clock")))
    )


def _may_trail(name: str, unit: str, marked: bool) -> bool:
    if plain(name).endswith((" per", " of")):
        return False
    if plain(unit) == "mins":
        return True
    if plain(unit) == "min":
        return is_about_time(name) or has("date", name)
    if len(unit) == 1 and unit.isalpha():
        after_chinese = pattern("letter_unit").fullmatch(name[-1] + unit) and not has("specification", name)
        return marked or unit.islower() or bool(after_chinese)
    return not unit.isalpha() or _is_plain_unit(unit)


def _is_time_lost(text: str) -> bool:
    """Whether "Min" before it means minutes: "Min Down", but not "Min Hours"."""
    return is_about_time(text) and not is_unit(text.strip(" _"))


def _unit_within(text: str) -> str | None:
    """The unit of "Hours worked" or 停机分钟数."""
    words = re.findall(r"^[A-Za-z]+(?=[ _])", text) or re.findall(r"(?=(..)数?$)", text)
    for word in words:
        unit = unit_of(word)
        shortened = word.lower() in ("hrs", "mins") or (word.lower() == "min" and _is_time_lost(text[len(word) :]))
        spelt = not word.isascii() or _is_spelt_out(word) or shortened
        if unit and unit.dimension in ("time", "energy", "mass") and spelt:
            return None if is_never_summed(text) else word
    return None
