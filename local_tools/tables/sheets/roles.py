"""What a column's name and numbers say about how it may be used."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations
from typing import TypeVar

from local_tools.tables.sheets.words import (
    dimension_in,
    ends_with,
    finder,
    has,
    is_word,
    last_end,
    pattern,
    plain,
)

Key = TypeVar("Key")
LEAST_SERIAL = 50
_PERSONAL_NUMBER = re.compile(r"1[3-9]\d{9}|\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]|\d{3}-\d\d-\d{4}|\+\d[\d -]{9,16}")


def is_identifier(name: str, numbers: Sequence[float]) -> bool:
    """Whether whole numbers under this header name things, rather than count them."""
    if any(number != int(number) for number in numbers):
        return False
    if is_word("number", name):
        return len(set(numbers)) == len(numbers)
    if is_word("row_number", name) or re.match(r"no\.? (?!of)", plain(name)):
        return True
    if _are_serial(numbers) and not has("summed", name):
        return True
    if has("counting", name) or not ends_with("identifier", name) or dimension_in(name):
        return False
    if pattern("per").search(name) and has("summed", name):
        return False
    if ends_with("countable", name) or pattern("plural").search(plain(name)):
        singular = not plain(name).endswith("s")
        return singular and min(numbers) > 0 and not any(has(kind, name) for kind in ("summed", "measure"))
    if ends_with("few", name):  # "Night shift" heads an output
        return max(numbers) < 100 or is_word("few", name)
    counted = ends_with("count_or_code", name) and has("summed", name)  # "Scrap no."
    return not counted or len(set(numbers)) == len(numbers) > 3


def _are_serial(numbers: Sequence[float]) -> bool:
    """In even steps, as a sample of consecutive numbers is: from 1, or from where a book of tickets starts."""
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return len(numbers) >= LEAST_SERIAL and (numbers[0] == 1 or numbers[0] > 3000) and len(steps) == 1 and steps != {0}


def is_running_total(values: Sequence[object], others: Sequence[Sequence[object]]) -> bool:
    """Whether it grows from row to row by another column's figure."""
    steps = {
        at: round(later - earlier, 6)
        for at, (earlier, later) in enumerate(pairwise(values), 1)
        if isinstance(earlier, int | float) and isinstance(later, int | float) and later != earlier
    }
    least = max(2, len(steps) * 0.8)
    return len(set(steps.values())) > 1 and any(
        sum(other[at] == step for at, step in steps.items()) >= least for other in others
    )


def is_level(name: str, heading: str) -> bool:
    """A stock or a balance, as against what was put into it or taken out."""
    flow = max(last_end(kind, name) for kind in ("subjects.inward", "subjects.outward", "flow"))
    return last_end("level", name) > flow or (flow < 0 and has("level", heading))


def is_private(name: str, sample: Sequence[object]) -> bool:
    """Pay, identity and phone numbers."""
    matching = sum(bool(_PERSONAL_NUMBER.fullmatch(str(value))) for value in sample)
    if matching * 2 > len(sample):
        return not any(has(kind, name) for kind in ("countable", "summed"))
    figures = sum(any(map(str.isdigit, str(value))) for value in sample)
    named = ends_with("private", finder("private_tail").sub("", plain(name))) or ends_with("private", name)
    return named and figures * 2 > len(sample)


def find_ratio(
    values: Sequence[object], others: Mapping[Key, Sequence[object]], scale: float = 1
) -> tuple[Key, Key] | None:
    """The two columns whose quotient gives these values, to the digits that they were rounded to."""
    numbers = [(at, float(value)) for at, value in enumerate(values) if isinstance(value, int | float)]
    if len({number for _, number in numbers}) < min(3, len(numbers)) or not any(number for _, number in numbers):
        return None
    digits = max(len(f"{number:.9f}".rstrip("0").partition(".")[2]) for _, number in numbers)
    tolerance = 0.51 * 10.0**-digits + 1e-8
    for above, below in permutations(list(others)[:40], 2):
        hits = misses = 0
        for at, number in numbers:
            top, bottom = others[above][at], others[below][at]
            if isinstance(top, int | float) and isinstance(bottom, int | float) and bottom:
                hit = abs(top / bottom * scale - number) <= min(tolerance, max(abs(number) * 0.2, 10.0**-4 * scale))
                hits, misses = hits + hit, misses + (not hit)
                if misses > len(numbers) * 0.05:
                    break
        else:
            if hits * 2 > len(numbers):
                return above, below
    return None
