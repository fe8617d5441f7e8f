"""Numbers in Chinese characters, alone or mixed with digits."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from local_tools.language.numerals.number import FIGURE, Number, digits_of
from local_tools.language.wordfiles import any_of, read_words

_WORDS = read_words("zh/numerals")
_DIGITS: dict[str, int] = _WORDS["digits"]
_SCALES: dict[str, int] = _WORDS["scales"]
_TO_FIGURES = str.maketrans({character: str(value) for character, value in _DIGITS.items()})
_MYRIAD = 10_000

_SAID = any_of(_DIGITS.keys() - _WORDS["radio_only"])
_IN_CODE = any_of(_DIGITS.keys() - _WORDS["count_only"])
_ZERO = any_of(word for word, value in _DIGITS.items() if value == 0)
_TEN = any_of(word for word, value in _SCALES.items() if value == 10)
_KILO = any_of(word for word, value in _SCALES.items() if value == 1000)
_SCALE = f"(?!{_KILO}{any_of(_WORDS['kilo_units'])}){any_of(_SCALES)}"
_OUT_OF = any_of(_WORDS["out_of"])

_START = re.compile(f"{FIGURE}|{any_of([*_DIGITS, *_SCALES, *_WORDS['fixed']])}")
_TERM = re.compile(f"(?P<zero>{_ZERO}(?={_SAID}|{_TEN}))?(?P<term>{FIGURE}|{_SAID}|(?={_TEN}))")
_NEXT_SCALE = re.compile(f" ?({_SCALE})")
_CODE = re.compile(f"{_IN_CODE}{{2,24}}(?!{_SCALE})")
_DECIMALS = re.compile(
    f"{any_of(_WORDS['point'])}(?P<places>(?:{_IN_CODE}|[0-9]){{1,12}})(?!{_TEN})|{any_of(_WORDS['and_a_half'])}"
)
_TENTHS = re.compile(
    f"{any_of(_WORDS['tenths'])}(?!{any_of(_WORDS['not_after_tenths'])})"
    f"(?P<more>{_IN_CODE}|[0-9]|{any_of(word for word, n in _WORDS['fixed'].items() if n < 1)})?"
)
_SHARE = re.compile(f"({any_of(_SCALES)}){_OUT_OF} ?({any_of(_SCALES)}(?!{_SAID}))?")
_FRACTION = re.compile(_OUT_OF)
_FIXED = re.compile(any_of(_WORDS["fixed"]))
_PREFIX = re.compile(f"(?:(?P<ordinal>{any_of(_WORDS['ordinal'])})|{any_of(_WORDS['minus'])}) ?$")
_MINUS = re.compile(f"{any_of(_WORDS['minus'])} ?(?:[0-9]|{_SAID}|{_TEN})")


def chinese_numbers(text: str) -> Iterator[Number]:
    """The longest number at each place where one starts."""
    reached = 0
    for token in _START.finditer(text):
        start = token.start()
        if start < reached or _MINUS.match(text, start):
            continue
        readings = [read(text, start) for read in (_quantity, _code, _share, _fixed)]
        if found := [number for number in readings if number]:
            number = _prefixed(text, max(found, key=lambda number: number.end))
            reached = number.end
            if not text[number.start : number.end].isascii():
                yield number


def _prefixed(text: str, number: Number) -> Number:
    if text.startswith("%", number.end):
        number = replace(number, end=number.end + 1, percent=True)
    if not (prefix := _PREFIX.search(text, max(0, number.start - 3), number.start)):
        return number
    if prefix["ordinal"]:
        return replace(number, start=prefix.start(), ordinal=True)
    return replace(number, start=prefix.start(), value=-number.value)


def _number(text: str, start: int, end: int, value: Decimal, percent: bool = False) -> Number:
    spelled = not any(character.isascii() for character in text[start:end])
    return Number(start, end, float(value), digits_of(value), percent=percent, spelled=spelled)


def _fixed(text: str, start: int) -> Number | None:
    found = _FIXED.match(text, start)
    return _number(text, start, found.end(), Decimal(_WORDS["fixed"][found[0]])) if found else None


def _code(text: str, start: int) -> Number | None:
    """Digits said one by one: 七三一二, 幺洞五."""
    if not (code := _CODE.match(text, start)):
        return None
    digits = code[0].translate(_TO_FIGURES)
    groups = tuple(Number(at, at + 1, float(digit), digit, spelled=True) for at, digit in enumerate(digits, start))
    return Number(start, code.end(), float(digits), digits, spelled=True, groups=groups)


def _share(text: str, start: int) -> Number | None:
    """百分之三 and 千分之五, both as percentages."""
    if not (share := _SHARE.match(text, start)):
        return None
    amount = _amount(text, share.end(1) + len(_WORDS["out_of"][0]))
    if not amount and share[2]:
        amount = Decimal(_SCALES[share[2]]), share.end()
    if not amount:
        return None
    return _number(text, start, amount[1], amount[0] * 100 / _SCALES[share[1]], percent=True)


def _quantity(text: str, start: int) -> Number | None:
    """An amount, or one that turns out to be tenths (九成五) or a denominator (三分之一)."""
    if not (amount := _amount(text, start)):
        return None
    value, end = amount
    if 1 <= value <= 10 and (tenths := _TENTHS.match(text, end)):
        more = (tenths["more"] or "0").translate(_TO_FIGURES)
        extra = int(more) if more.isdigit() else 5
        return _number(text, start, tenths.end(), value * 10 + extra, percent=True)
    if value and (of := _FRACTION.match(text, end)) and (part := _amount(text, of.end())):
        return _number(text, start, part[1], part[0] / value)
    number = _number(text, start, end, value)
    return replace(number, digits=text[start:end]) if text[start:end].isdecimal() else number


def _amount(text: str, start: int) -> tuple[Decimal, int] | None:
    """A number said in full, such as 一万零五, 两百五, 1.5万 or 三点五, and where it ends."""
    value, end = _whole(text, start)
    if end == start:
        return None
    if decimals := _DECIMALS.match(text, end):
        value += Decimal("0." + (decimals["places"] or "5").translate(_TO_FIGURES))
        end = decimals.end()
        if scale := _NEXT_SCALE.match(text, end):
            value, end = value * _SCALES[scale[1]], scale.end()
    return value, end


def _whole(text: str, start: int) -> tuple[Decimal, int]:
    total = section = Decimal(0)
    end, last, last_myriad = start, 0, 10**12
    while True:
        term = _TERM.match(text, end)
        if term and end == start and term["zero"]:
            return Decimal(0), end + 1
        after = term.end() if term else end
        said = Decimal(term["term"].translate(_TO_FIGURES).replace(",", "") or 1) if term else 0
        scale = _NEXT_SCALE.match(text, after) if term or section else None
        if not scale:
            if not term or not term["term"] or (last and said >= last):
                return total + section, end
            # 两百五 is 250: a last digit takes the next place down, unless 零 comes first.
            place = last // 10 if last and not term["zero"] and len(term["term"]) == 1 else 1
            return total + section + said * place, after
        size = _SCALES[scale[1]]
        if _MYRIAD <= size < last_myriad:
            total, section, last_myriad = total + (section + said) * size, Decimal(0), size
        elif size < _MYRIAD and term and (not last or size < last):
            section += said * size
        else:
            return total + section, end
        end, last = scale.end(), size
