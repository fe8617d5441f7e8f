"""Numbers in digits and in English words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from local_tools.language.numerals.number import FIGURE, MINUS_SIGN, Number, digits_of
from local_tools.language.wordfiles import any_of, read_words

_WORDS = read_words("en/numerals")
_SMALL: dict[str, int] = _WORDS["small"] | _WORDS["ordinals"]
_SCALES: dict[str, int] = _WORDS["scales"]
_DIGITS = {word: n for word, n in _WORDS["small"].items() if n < 10} | dict.fromkeys(_WORDS["zero_in_codes"], 0)
_BEFORE_A_SIGN = read_words("zh/numerals")["before_a_sign"]
_MOST_GROUPS = 24


def _word(words: Iterable[str]) -> str:
    return f"{any_of(words)}(?![a-z])"


def _between(table: str, low: int, high: int) -> str:
    return _word([word for word, value in _WORDS[table].items() if low <= value <= high])


_TENS, _DIGIT, _SCALE = _between("small", 20, 90), _word(_DIGITS), _word(_SCALES)
_UNDER_100 = f"(?:{_TENS}[ -]{_between('small', 1, 9)}|{_word(_WORDS['small'])})"
_HALF = _word(_WORDS["and_a_half"])
_POINT = _word(_WORDS["point"])

_START = re.compile(f"{FIGURE}|[a-z]+")
_FIGURE = re.compile(FIGURE)
_TERM = re.compile(
    f"(?P<ordinal>(?:{_TENS}[ -])?{_between('ordinals', 1, 9)}|{_word(_WORDS['ordinals'])})|{_UNDER_100}"
)
_ARTICLE = re.compile(f"{_word(_WORDS['article'])}(?= {_SCALE})")
_NEXT_SCALE = re.compile(f"[ -]?({_SCALE})")
_GAP = re.compile(f"(?: {_word(_WORDS['joiner'])})?[ -]")
_DECIMALS = re.compile(f" ?{_POINT}(?P<places>(?: {_DIGIT}){{1,12}}| [0-9]{{1,12}}| {_UNDER_100})| {_HALF}")
_GROUP = re.compile(
    f"[ -]?(?P<group>(?:(?P<repeat>{_word(_WORDS['repeats'])}) (?={_DIGIT}))?"
    f"(?P<said>{_UNDER_100}|{_DIGIT}))(?![ -]{_SCALE})"
)
_FIXED = re.compile(_word(_WORDS["fixed"]))
_ENDING = re.compile(f"(?P<ordinal>{_word(_WORDS['ordinal_endings'])})|{_word(_WORDS['thousand_ending'])}(?![0-9])")
_PERCENT = re.compile(f" ?(?:%|{_word(_WORDS['percent'])})")
_MINUS = re.compile(f"(?:(?<![a-z]){_word(_WORDS['minus'])} |{MINUS_SIGN})$")
_FIRST_WORDS = {
    *_SMALL, *_DIGITS, *_WORDS["repeats"], *_WORDS["article"], *_WORDS["point"], *_SCALES,
    *(phrase.split()[0] for phrase in _WORDS["fixed"]),
}  # fmt: skip


def english_numbers(text: str) -> Iterator[Number]:
    """The longest number at each place where one starts."""
    reached = 0
    for token in _START.finditer(text):
        start = token.start()
        if start < reached or (token[0].isalpha() and token[0] not in _FIRST_WORDS):
            continue
        readings = [read(text, start) for read in (_figure, _amount, _code, _fixed)]
        if found := [number for number in readings if number]:
            number = _signed(text, max(found, key=lambda number: number.end))
            reached = number.end
            yield number


def _signed(text: str, number: Number) -> Number:
    if number.ordinal:
        return number
    if percent := _PERCENT.match(text, number.end):
        number = replace(number, end=percent.end(), percent=True)
    if minus := _MINUS.search(text, max(0, number.start - 12), number.start):
        # After a Chinese name or unit a hyphen only joins, but after a comparison it is a sign.
        before = text[max(0, minus.start() - 1) : minus.start()]
        joins = number.spelled or (before.isalpha() and before not in _BEFORE_A_SIGN)
        if minus[0] != "-" or not joins:
            number = replace(number, start=minus.start(), value=-number.value)
    return number


def _sum(words: str) -> int:
    return sum(_SMALL.get(word, 0) for word in re.split("[ -]", words))


def _figure(text: str, start: int) -> Number | None:
    if not (figure := _FIGURE.match(text, start)):
        return None
    digits = figure[0].replace(",", "")
    in_code = start > 0 and text[start - 1].isascii() and text[start - 1].isalpha()
    if in_code or not (ending := _ENDING.match(text, figure.end())):
        return Number(start, figure.end(), float(digits), digits)
    if ending["ordinal"]:
        return Number(start, ending.end(), float(digits), digits, ordinal=True)
    value = Decimal(digits) * 1000
    return Number(start, ending.end(), float(value), digits_of(value))


def _fixed(text: str, start: int) -> Number | None:
    if not (found := _FIXED.match(text, start)):
        return None
    value = _WORDS["fixed"][found[0]]
    return Number(start, found.end(), float(value), str(value), spelled=True)


def _code(text: str, start: int) -> Number | None:
    """Digits said in groups: "seventy three oh eight", "double two five"."""
    groups: list[Number] = []
    end = start
    while len(groups) < _MOST_GROUPS and (group := _GROUP.match(text, end)):
        digits = str(_sum(group["said"])) * _WORDS["repeats"].get(group["repeat"], 1)
        end = group.end()
        groups.append(Number(group.start("group"), end, float(digits), digits, spelled=True))
    digits = "".join(group.digits for group in groups)
    if len(digits) < 2:
        return None
    if len(groups) > 1 and (decimals := _DECIMALS.match(text, end)):
        digits, end = f"{digits}.{_places(decimals)}", decimals.end()
    pieces = tuple(groups) if len(groups) > 1 else ()
    return Number(start, end, float(digits), digits, spelled=True, groups=pieces)


def _places(decimals: re.Match[str]) -> str:
    places = (decimals["places"] or "5").strip()
    if all(word in _DIGITS for word in places.split()):
        return "".join(str(_DIGITS[word]) for word in places.split())
    return places if places.isdigit() else str(_sum(places))


def _opening(text: str, start: int) -> tuple[Decimal, int, bool] | None:
    """The value that an amount starts with, where that ends, and whether it is an ordinal."""
    if figure := _FIGURE.match(text, start):
        return Decimal(figure[0].replace(",", "")), figure.end(), False
    if term := _TERM.match(text, start):
        return Decimal(_sum(term[0])), term.end(), bool(term["ordinal"])
    if article := _ARTICLE.match(text, start):
        return Decimal(1), article.end(), False
    if (scale := _NEXT_SCALE.match(text, start)) and _SCALES[scale[1]] == 100:
        return Decimal(1), start, False
    starts_a_clause = not text[max(0, start - 4) : start].strip()
    compared = text[max(0, start - 8) : start].rstrip().endswith(tuple(_WORDS["before_a_point"]))
    return (Decimal(0), start, False) if (starts_a_clause or compared) and _DECIMALS.match(text, start) else None


def _amount(text: str, start: int) -> Number | None:
    """A number said in full: "two thousand and fifteen", "1.5 million", "three and a half"."""
    if not (opening := _opening(text, start)):
        return None
    current, end, ordinal = opening
    total, ceiling, scaled = Decimal(0), 10**12, 1
    while not ordinal:
        if current == int(current) and (decimals := _DECIMALS.match(text, end)):
            current, end = current + Decimal(f"0.{_places(decimals)}"), decimals.end()
        scale = _NEXT_SCALE.match(text, end)
        if not scale or not scaled < (size := _SCALES[scale[1]]) < ceiling:
            break
        current, end, scaled = current * size, scale.end(), size
        if size >= 1000:
            total, current, ceiling, scaled = total + current, Decimal(0), size, 1
        if size >= 100 and (term := _rest(text, end, scaled, ceiling)):
            current, end, ordinal = current + _sum(term[0]), term.end(), bool(term["ordinal"])
    value = total + current
    return Number(start, end, float(value), digits_of(value), ordinal, spelled=text[start].isalpha())


def _rest(text: str, end: int, scaled: int, ceiling: int) -> re.Match[str] | None:
    """The term after a scale word, unless it opens the next number: "one hundred and two hundred"."""
    if not (gap := _GAP.match(text, end)) or not (term := _TERM.match(text, gap.end())):
        return None
    scale = _NEXT_SCALE.match(text, term.end())
    return None if scale and not scaled < _SCALES[scale[1]] < ceiling else term
