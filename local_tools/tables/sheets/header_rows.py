"""Which rows make a table's header."""

from __future__ import annotations

from itertools import dropwhile, groupby, pairwise, takewhile

from local_tools.tables.sheets.area import MOST_HEADER_ROWS, Area, is_form_key, is_note, is_record, places
from local_tools.tables.sheets.cells import (
    CLOCK,
    DATE,
    NUMBER,
    NUMBERS,
    TEXT,
    TEXTS,
    TOTAL,
    VALUES,
    count,
    is_unit,
    text_of,
)
from local_tools.tables.sheets.stamps import YEARS
from local_tools.tables.sheets.words import is_weekday, is_word

Columns = frozenset[int]


def mark_axes(area: Area) -> None:
    """Find the headers that are made of dates or numbers, and give them the shape of text."""
    shapes = area.shapes
    possible = {shape for shape in set(shapes) if is_record(shape)}
    for row, shape in enumerate(shapes):
        amid_records = row > 0 and shapes[row - 1] in possible
        if shape not in possible or (amid_records and count(shape, VALUES) < 2):
            continue
        if amid_records and shape == shapes[row - 1] and (len(shape) < 13 or DATE in shape):
            continue
        if _is_axis(area, row) or (not amid_records and (_is_mixed_header(area, row) or _lists_sizes(area, row))):
            for marked in (row, row - 1) if row and _holds_only_periods(area, row - 1) else (row,):
                area.axes.add(marked)
                shapes[marked] = "".join(TEXT if kind in VALUES else kind for kind in shapes[marked])


def _whole(area: Area, row: int, column: int) -> int:
    cell = area.columns[column][row]
    if isinstance(cell, float | int):
        return int(cell) if cell % 1 == 0 else -1
    return int(cell) if isinstance(cell, str) and cell.strip().isdecimal() and len(cell) < 10 else -1


def _holds_only_periods(area: Area, row: int) -> bool:
    shape = area.shapes[row]
    valued = places(shape, VALUES)
    return (
        bool(valued)
        and not is_note(shape)
        and all(shape[at] == DATE or _whole(area, row, at) in YEARS for at in valued)
    )


def _is_axis(area: Area, row: int) -> bool:
    shape = area.shapes[row]
    valued = sorted(places(shape, VALUES))
    if len(valued) < 2 or row + 1 == area.height or TOTAL in shape[: valued[0]]:
        return False
    if max(shape.count(DATE), shape.count(CLOCK)) >= len(valued) * 0.8:
        return _is_date_axis(area, row, valued)
    across = valued[1:] if valued[0] == 0 and shape[0] == DATE and len(valued) > 12 else valued
    return across[0] > 0 and all(shape[at] == NUMBER for at in across) and _is_number_axis(area, row, across)


def _is_date_axis(area: Area, row: int, valued: list[int]) -> bool:
    above = area.shapes[row - 1] if row else ""
    if is_record(above) and count(above, DATE + CLOCK) > 1 and not _holds_only_periods(area, row - 1):
        return False
    texts = area.texts(row)
    if len(texts) % 2 == 0 and all(map(is_form_key, texts[::2])):
        return False
    following = list(dropwhile(lambda shape: len(places(shape)) < 2, area.shapes[row + 1 : row + 7]))
    run = takewhile(lambda shape: len(places(shape)) > 1, following)
    beneath = "".join(shape[at] for shape in run for at in valued)
    dated = count(beneath, DATE + CLOCK)
    if len(valued) < 5 and (_is_named(area, row - 1, valued) or (is_record(above) and not count(beneath, NUMBERS))):
        return False
    return dated * 2 < count(beneath, VALUES + TEXTS) and not (is_record(above) and dated)


def _is_number_axis(area: Area, row: int, valued: list[int]) -> bool:
    among_records = row > 0 and is_record(area.shapes[row - 1]) and not _holds_only_periods(area, row - 1)
    if among_records and (len(valued) < 12 or _whole(area, row, valued[0]) not in (1, 21, 26)):
        return False
    numbers = [number for number, _ in groupby(_whole(area, row, at) for at in valued)]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    if min(numbers) < 1 or not steps or _is_named(area, row - 1, valued):
        return False
    breaks = [later for later, step in zip(numbers[1:], steps, strict=True) if step != 1]
    counting = not breaks or (set(breaks) == {1} and len(steps) >= 3 * len(breaks))
    if among_records:
        return counting and len(numbers) >= 12
    years = counting and all(number in YEARS for number in numbers)
    return (
        years
        or (len(numbers) >= 3 and counting)
        or (len(numbers) >= 5 and min(steps) > 0 and not _follows_records(area, row))
    )


def _follows_records(area: Area, row: int) -> bool:
    return any(map(is_record, area.shapes[max(0, row - 4) : row]))


def _is_mixed_header(area: Area, row: int) -> bool:
    """Names over columns of numbers, with a month or a year among them."""
    below = area.shapes[row + 1 : row + 4]
    if len(below) < 2 or not all(map(is_record, below)) or not _holds_only_periods(area, row):
        return False
    numeric = frozenset.intersection(*(places(shape, NUMBERS) for shape in below))
    words, periods = places(area.shapes[row], TEXTS), places(area.shapes[row], VALUES)
    whole = area.filled(row) >= area.filled(row + 1)
    return whole and periods <= numeric and bool(words & numeric) and not _is_named(area, row - 1, sorted(numeric))


def _lists_sizes(area: Area, row: int) -> bool:
    """Sizes, grades or other numbers that name the columns under a heading, with no label of their own."""
    if not 0 < row < area.height - 1 or is_note(area.shapes[row - 1]) or not area.filled(row - 1):
        return False
    filled, above = area.filled(row), area.filled(row - 1)
    below = next((places(shape) for shape in area.shapes[row + 1 : row + 4] if is_record(shape)), None)
    if not below or min(filled) <= min(below) or TOTAL in area.shapes[row]:
        return False
    spans = {at: area.merge_at.get((row - 1, at)) for at in range(area.width)}
    if any(span and span.bottom >= row for span in spans.values()):
        return True
    # A heading stands over the first of its columns, and the rest have no other name.
    return len(above) > 1 and all(at not in above or (at + 1 in filled and at + 1 not in above) for at in filled)


def _is_named(area: Area, row: int, columns: list[int]) -> bool:
    """Whether the nearest row of several cells gives these columns names of their own."""
    while row > 0 and len(area.filled(row)) < 2:
        row -= 1
    if row < 0:
        return False
    names = {area.text(row, at) for at in columns if area.shapes[row][at] in TEXTS}
    if row in area.axes:
        return len(area.filled(row).intersection(columns)) * 2 > len(columns)
    return sum(not is_weekday(name) for name in names) * 2 > len(columns) or _is_subheader(area, row, columns)


def _is_subheader(area: Area, row: int, columns: list[int]) -> bool:
    """A row of words under these columns' headings, such as plan and actual under each month."""
    worded = places(area.shapes[row], TEXTS).intersection(columns)
    return len(worded) * 2 > len(columns) and (
        row - 1 in area.axes
        or len({area.text(row, at) for at in worded}) > 7
        or not all(is_weekday(area.text(row, at)) for at in worded)
    )


def header_above(area: Area, first: int, floor: int, valued: Columns, used: Columns) -> list[int]:
    """The header of the records that start at `first`, whose values are in `valued`: the rows that name those."""
    for row in range(first - 1, floor - 1, -1):
        shape = area.shapes[row]
        if not places(shape, TEXTS) & valued or (is_note(shape) and len(places(shape)) < len(used)):
            continue
        if len(places(shape)) == 1 and area.width > 1 and not _completes(area, row, floor, used):
            continue
        if row > floor and _is_first_record(area, row, valued, used):
            continue
        rows = whole_header(area, row, floor, first, used)
        if len(_covered(area, rows) & used) * 2 >= len(used):
            return rows
    return []


def whole_header(area: Area, row: int, floor: int, ceiling: int, used: Columns) -> list[int]:
    """A header row with the levels above and below it."""
    rows = [row]
    while len(rows) < MOST_HEADER_ROWS and rows[0] > floor and _heads(area, rows[0] - 1, rows, used):
        rows.insert(0, rows[0] - 1)
    while len(rows) < MOST_HEADER_ROWS and rows[-1] + 1 < ceiling and _continues(area, rows, used):
        rows.append(rows[-1] + 1)
    return rows


def _covered(area: Area, rows: list[int]) -> set[int]:
    return {at for row in rows for at in range(area.width) if text_of(area.cell(row, at))}


def _completes(area: Area, row: int, floor: int, used: Columns) -> bool:
    """Whether a lone cell belongs to a header: a unit below one, or the only name that the columns have."""
    (at,) = area.filled(row)
    if len(used) == 1 or at == min(used):
        return len(used) == 1
    below_header = row > floor and len(places(area.shapes[row - 1], TEXTS)) > 1
    return (row, at) not in area.merge_at and (below_header or len(used) == 2)


def _is_first_record(area: Area, row: int, valued: Columns, used: Columns) -> bool:
    """A record with a word where a number belongs, just below a whole header."""
    shape = area.shapes[row]
    worded = [area.text(row, at) for at in places(shape, TEXTS) & valued]
    if row in area.axes or min(used) not in places(shape) or any(map(is_unit, worded)) or all(map(is_weekday, worded)):
        return False
    if (
        is_word("limit", area.texts(row)[0])
        and not is_word("limit", "".join(area.texts(row - 1)[:1]))
        and len(area.filled(row - 1)) >= len(used)
    ):
        return True
    labels = used - valued
    records = [other for other in range(row + 1, min(row + 40, area.height)) if is_record(area.shapes[other])]
    if any(area.columns[at][row] == area.columns[at][other] for at in labels & places(shape) for other in records):
        return True
    above = area.texts(row - 1)
    whole = used <= places(area.shapes[row - 1], TEXTS) and len(set(above)) == len(above)
    return whole and above[0] != area.texts(row)[0] and len(set(worded)) < len(valued)


def _heads(area: Area, row: int, below: list[int], used: Columns) -> bool:
    """Whether a row is one more level of the header below it."""
    shape, filled = area.shapes[row], area.filled(row)
    spans = {at: area.merge_at.get((row, at)) for at in range(area.width)}
    if any(span and span.bottom > row for span in spans.values()):
        return True
    if row in area.axes:
        return len(filled) > 1 or min(filled) > min(used)
    has_colon = any(":" in text or "：" in text for text in area.texts(row))
    if not filled or is_note(shape) or is_record(shape) or has_colon:
        return False
    named = _covered(area, below)
    if len(filled) == 1:
        (at,) = filled
        span = spans[at]
        if at <= min(used):
            return at not in named and span is None and len(area.text(row, at)) <= 12
        return (below[0] in area.axes and at in area.filled(below[0])) or (span is not None and span.left > min(named))
    names = area.texts(below[0])
    needed = bool((used - named) & filled) or len(set(names)) < len(names)
    grouped = all(spans[at] or area.columns[at][row] == area.columns[at][below[0]] for at in filled)
    return needed or grouped or filled >= used or all(is_weekday(text) for text in area.texts(row)[1:])


def _continues(area: Area, rows: list[int], used: Columns) -> bool:
    """Whether the next row is still the header, though it names no column of numbers."""
    row = rows[-1] + 1
    spanned = any((merge := area.merge_at.get((row, at))) and merge.top < row for at in range(area.width))
    texts = area.texts(row)
    if spanned or row in area.axes or (len(texts) > 6 and all(map(is_weekday, texts[1:]))):
        return not is_record(area.shapes[row])
    return len(texts) > 1 and min(used) not in area.filled(row) and bool(area.filled(row) - _covered(area, rows))
