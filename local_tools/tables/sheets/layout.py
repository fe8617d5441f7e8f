"""Where the tables are on a sheet: side by side, one below another, and among notes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from local_tools.tables.sheets.area import Area, Block, is_form_key, is_note, is_record, places
from local_tools.tables.sheets.cells import BLANKS, DATE, EMPTY, TEXT, TEXTS, TOTAL, VALUES, count, kinds_of
from local_tools.tables.sheets.grid import Grid
from local_tools.tables.sheets.header_rows import Columns, header_above, mark_axes, whole_header

SAMPLE = 40


def blocks_in(grid: Grid) -> list[Block]:
    kinds = [kinds_of(column) for column in grid.columns]
    areas = [Area(grid, left, kinds[left:right]) for left, right in _side_by_side(kinds)]
    return [block for area in areas for block in _stacked(area)]


def _side_by_side(kinds: list[str]) -> list[tuple[int, int]]:
    """Cut at empty columns, unless what follows is only more of the same rows."""
    filled = [at for at, column in enumerate(kinds) if column.strip(EMPTY)]
    if not filled:
        return []
    shapes = ["".join(row) for row in zip(*(column[:2000] for column in kinds), strict=True)]
    first = next((row for row, shape in enumerate(shapes) if is_record(shape)), 0)
    wide = [shape for shape in shapes[max(0, first - 2) :] if len(places(shape)) > 1 and not is_note(shape)]
    cuts = [filled[0]]
    for before, after in pairwise(sorted(frozenset[int]().union(*map(places, wide)))):
        if after - before > 1 and _stand_apart(shapes, cuts[-1], after):
            cuts.append(after)
    return [(left, max(at for at in filled if at < right) + 1) for left, right in pairwise([*cuts, filled[-1] + 1])]


def _stand_apart(shapes: list[str], left: int, cut: int) -> bool:
    ours = {row for row, shape in enumerate(shapes) if len(places(shape[left:cut])) > 1}
    theirs = {row for row, shape in enumerate(shapes) if len(places(shape[cut:])) > 1}
    if not ours or not theirs:
        return bool(ours) and sum(bool(places(shape[cut:])) for shape in shapes) * 2 < len(ours)
    leading = "".join(shapes[row][cut] for row in theirs)
    if count(leading, TEXTS + DATE) * 2 < len(leading):
        return not theirs <= ours
    last = shapes[max(theirs)]
    alike = last[left] == last[cut] and is_record(last[left:cut]) and is_record(last[cut:])
    full = range(min(theirs), max(theirs) + 1)
    return alike or not theirs <= ours or (len(theirs) == len(full) and len(ours - theirs) > 1)


def _stacked(area: Area) -> Iterator[Block]:
    mark_axes(area)
    start = floor = look = 0  # where its titles, its header and its first record may be
    last = None
    while (first := next((row for row in range(look, area.height) if is_record(area.shapes[row])), None)) is not None:
        valued, used = _sample(area, first, floor)
        if not valued:
            look = next((row for row in range(first + 1, area.height) if len(area.filled(row)) < 2), area.height)
            continue
        header = header_above(area, first, floor, valued, used)
        end, following = _body_end(area, first, valued, header)
        floor = look = end
        if following < area.height and _is_form(area, header, range(first, end), following):
            continue
        top = header[0] if header else first
        for block in _of_words(area, start, top, least=3):
            yield block
            start = block.body.stop
        last = Block(area, header, range(header[-1] + 1 if header else first, end), area.lines(start, top))
        yield last
        start = end
    for block in _of_words(area, start, area.height, least=3 if last else 2):
        yield block
        start, last = block.body.stop, block
    if last:
        last.footnotes += area.lines(start, area.height)


def _sample(area: Area, first: int, floor: int) -> tuple[Columns, Columns]:
    """The columns that hold values rather than words, and all that hold anything."""
    lead: Counter[int] = Counter()
    opening = places(area.shapes[first], VALUES)
    run = first
    while run > max(floor, first - SAMPLE) and area.filled(run - 1) >= area.filled(first):
        run -= 1
    # Two whole rows of words may both be the header. Any more are records.
    for row in [*range(run + 2, first), *range(first, min(first + SAMPLE, area.height))]:
        shape = area.shapes[row]
        if row > first and not is_record(shape) and _starts_table(area, row, opening, []):
            break
        if is_record(shape) or (
            len(places(shape)) > 1
            and not is_note(shape)
            and row not in area.axes
            and row - first < 20
            and len(opening) < 2
        ):
            lead.update(places(shape, VALUES))
            lead.subtract(places(shape, TEXT))
    used = frozenset(lead)
    return frozenset(at for at in used if lead[at] > 0), used


def _is_form(area: Area, header: list[int], records: range, following: int) -> bool:
    """Whether these few rows are the boxes above a form's table."""
    if len(records) > 4 or following - records.stop > 3:
        return False
    narrower = len(area.filled(records.start)) < len(area.filled(following))
    return not header or (narrower and any(map(is_form_key, area.texts(records.start)[::2])))


def _starts_table(area: Area, row: int, valued: Columns, header: list[int]) -> bool:
    shape, above = area.shapes[row], area.shapes[row - 1]
    words = places(shape, TEXTS)
    if row in area.axes:
        return True
    if len(words) < 2 or places(shape, VALUES) or is_note(shape) or shape.lstrip(BLANKS)[0] == TOTAL:
        return False
    texts = area.texts(row)
    if any(texts == area.texts(earlier) for earlier in header):
        return True
    after_break = len(places(above)) < 2 or is_note(above) or TOTAL in above
    if len(set(texts)) < len(texts) - 1 or min(words) > min(valued | places(above)):
        return after_break and len(words & valued) > 1 and len(set(texts)) > 2
    if after_break:
        beneath = next(filter(is_record, area.shapes[row + 1 : row + 4]), "")
        known = any(area.columns[at][row] in area.columns[at][max(0, row - SAMPLE) : row] for at in words - valued)
        return bool(words & (valued | places(beneath, VALUES))) and not (
            known and len(words & valued) * 2 < len(valued)
        )
    return len(valued) > 1 and valued <= words and len(set(texts)) == len(texts)


def _body_end(area: Area, first: int, valued: Columns, header: list[int]) -> tuple[int, int]:
    """The row after the last record, and the row where the next table's header is."""
    last, shapes = first, area.shapes
    for row in range(first + 1, area.height):
        shape = shapes[row]
        if is_record(shape):
            last = row
        elif _starts_table(area, row, valued, header):
            return last + 1, row
        elif last == row - 1 and not is_note(shape) and TOTAL not in shapes[last]:
            filled = places(shape)
            if places(shape, VALUES) or (len(filled) > 1 and not filled <= valued):
                last = row
    return last + 1, area.height


def _of_words(area: Area, start: int, stop: int, least: int) -> Iterator[Block]:
    """Tables of words alone, which only their evenness tells from notes."""
    for rows in _runs(area, start, stop):
        if rows[-1] + 1 == stop < area.height and len(area.filled(rows[-1])) > 1:
            continue  # notes that run straight into the next table's header
        widest = max(len(area.filled(row)) for row in rows)
        top = next(row for row in rows if len(area.filled(row)) >= widest * 0.75)
        used = frozenset[int]().union(*(area.filled(row) for row in rows if row >= top))
        header = whole_header(area, top, start, rows[-1], used) if widest > 1 else [top]
        named = {at for row in header for at in area.filled(row)}
        below = [row for row in rows if row > header[-1]]
        fitting = [row for row in below if area.filled(row) <= named]
        even = sum(sum(bool(area.cell(row, at)) for at in named) * 2 >= len(named) for row in fitting)
        tabular = even + 1 >= least and even >= len(below) * 0.7
        keyed = len(named) > 2 and fitting == below and all(min(named) in area.filled(row) for row in below)
        tabular = tabular or (
            keyed and len(below) >= least and sum(len(area.filled(row)) > 1 for row in below) * 2 > len(below)
        )
        if area.axes.intersection(header):
            tabular = bool(fitting)
        elif len(named) == 1:
            tabular = area.width == 1 and even > 1 and all(len(area.texts(row)[0]) <= 30 for row in rows)
        if tabular and not is_record(area.shapes[top]):
            yield Block(area, header, range(header[-1] + 1, fitting[-1] + 1), area.lines(start, header[0]))
            start = fitting[-1] + 1


def _runs(area: Area, start: int, stop: int) -> list[list[int]]:
    """Rows between blank ones, with those that carry on in the same columns as one run."""
    runs: list[list[int]] = []
    for filled, group in groupby(range(start, stop), lambda row: bool(area.filled(row))):
        rows = [row for row in group if filled and not is_note(area.shapes[row])]
        if rows and runs and len(area.filled(rows[0])) > 1 and area.filled(rows[0]) == area.filled(runs[-1][-1]):
            runs[-1] += rows
        elif rows:
            runs.append(rows)
    return runs
