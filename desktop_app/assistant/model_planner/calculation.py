"""Every expression that a question can be read as, using all of its words and numbers and no others."""

from __future__ import annotations

import ast
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping

from desktop_app.assistant.model_planner.expressions import Expression, Filled, literal, operands
from desktop_app.assistant.model_planner.forms import PIECE, Form, Item, forms, known_pieces, pieces_of
from desktop_app.assistant.model_planner.wording import listed, pattern
from local_tools.language import units
from local_tools.language.normalise import fold
from local_tools.language.numerals import Number, find_numbers
from local_tools.sandbox.formulas import Formula, MixedUnits
from local_tools.sandbox.values import Figure

MOST_PIECES = 60
MOST_READINGS = 4
LONGEST_UNIT = 5  # pieces
# Folding would make 23 of 2³, and 11/2 of 1½.
_POWER = re.compile("(?<=[0-9)])[⁰¹²³⁴-⁹]+")
_FRACTION = re.compile("([0-9]{0,9}) ?([¼-¾⅐-⅞])")
# It would also make megawatts of mW.
_MILLI = re.compile(r"(?<![A-Za-z])m(?:W|J|Pa|Ω|Hz)")
_DATE_OR_CODE = re.compile(r"(?<![\d.])(?:(?:\d\d){1,2}([-/])\d\d?\1(?:\d\d?|\d{4})|\d+[-/]0\d+)(?![\d.])")


def readings(question: str, figures: Mapping[str, Figure]) -> list[str]:
    """Python for each reading. `figures` are the results that it may refer to, oldest first."""
    text = fold(_in_decimals(_POWER.sub(lambda power: "^" + power[0], question)))
    if len(pieces_of(text)) > MOST_PIECES or _DATE_OR_CODE.search(text) or _MILLI.search(question):
        return []
    found = _Reader(text, figures).whole()
    if figures:
        # "Times 3" carries on from the last result.
        found += _Reader(f"{min(listed('calculations', 'references'))} {text}", figures).whole()
    return list(dict.fromkeys(found))[:MOST_READINGS]


def _in_decimals(text: str) -> str:
    text = _FRACTION.sub(lambda part: f" {int(part[1] or 0) + unicodedata.numeric(part[2])}", text)
    return pattern("inches").sub(lambda part: str(int(part[1] or 0) + int(part[2]) / int(part[3])), text)


class _Reader:
    """A chart parser. It reads once by the precedence of arithmetic, and once from left to right as people speak."""

    def __init__(self, text: str, figures: Mapping[str, Figure]) -> None:
        self._text, self._figures = text, figures
        self._places = [piece.span() for piece in PIECE.finditer(text)]
        self._pieces = pieces_of(text)
        self._forms: list[Form] = []
        self._formula = Formula(figures, "en")
        self._atoms: dict[tuple[int, int], list[Expression]] = defaultdict(list)
        self._chart: dict[tuple[int, int], set[Expression]] = {}
        self._spoken = False

    def whole(self) -> list[str]:
        self._find_atoms()
        in_atoms = {at for start, end in self._atoms for at in range(start, end)}
        if any(at not in in_atoms and piece not in known_pieces() for at, piece in enumerate(self._pieces)):
            return []
        self._forms = [form for form in forms() if form.may_be_in(frozenset(self._pieces))]
        frame = {(",",), *map(pieces_of, listed("calculations", "frame"))}
        starts = _reached(self._pieces, frame)
        ends = _reached(self._pieces[::-1], {phrase[::-1] for phrase in frame})
        found: dict[str, None] = {}
        for self._spoken in (False, True):
            self._chart = {}
            for start, end in ((start, len(self._pieces) - back) for start in starts for back in ends):
                read = self._expressions(start, end) - set(self._atoms[start, end])
                read |= set(self._alone(start, end))
                found |= dict.fromkeys(sorted(ast.unparse(ast.parse(expression.code)) for expression in read))
        return [code for code in found if not isinstance(ast.parse(code, mode="eval").body, ast.Constant | ast.Name)]

    def _find_atoms(self) -> None:
        starts = {start: at for at, (start, _) in enumerate(self._places)}
        ends = {end: at + 1 for at, (_, end) in enumerate(self._places)}
        for number in find_numbers(self._text):
            if number.groups or number.start not in starts or number.end not in ends:
                continue
            start, end = starts[number.start], ends[number.end]
            self._add_number(start, end, number)
            if number.value < 0 and end - start > 1:
                # In "10 minus 5" the sign is the operator.
                unsigned = find_numbers(self._text[self._places[start + 1][0] : number.end])
                if len(unsigned) == 1 and unsigned[0].start == 0 and unsigned[0].value == -number.value:
                    self._add_number(start + 1, end, unsigned[0])
        for name, figure in list(self._figures.items())[-1:]:
            for word in map(pieces_of, listed("calculations", "references")):
                for at in range(len(self._pieces)):
                    if self._pieces[at : at + len(word)] == word:
                        self._atoms[at, at + len(word)].append(Expression(name, unit=figure.unit))

    def _add_number(self, start: int, end: int, number: Number) -> None:
        code = literal(number)
        unit = "%" if number.percent else None
        self._atoms[start, end].append(Expression(code, unit=unit, fraction=not unit and 0 < number.value < 1))
        for after in range(end + 1, min(end + LONGEST_UNIT, len(self._pieces)) + 1):
            for named in () if number.percent else self._units(end, after):
                self._atoms[start, after].append(Expression(f"amount({code}, {named!r})", unit=named))

    def _units(self, start: int, end: int) -> list[str]:
        spelled = self._text[self._places[start][0] : self._places[end - 1][1]]
        return [unit.symbol for unit in units.spellings().get(spelled, ()) if unit.symbol != "%"]

    def _expressions(self, start: int, end: int) -> set[Expression]:
        if (start, end) not in self._chart:
            self._chart[start, end] = set()  # a form whose words are all left out cannot be its own operand
            found = set(self._atoms[start, end])
            for form in self._forms:
                if not form.alone and len(found) <= 2 * MOST_READINGS:
                    found.update(*(self._built(form, filled) for filled in self._match(form, form.items, start, end)))
            self._chart[start, end] = found
        return self._chart[start, end]

    def _alone(self, start: int, end: int) -> Iterator[Expression]:
        results = tuple(Expression(name, unit=figure.unit) for name, figure in self._figures.items())
        for form in self._forms:
            if form.alone and len(results) > 1 and any(True for _ in self._match(form, form.items, start, end)):
                if "{L}" in form.code:
                    yield from self._built(form, {"L": results})
                elif len(results) == 2:
                    yield from self._built(form, {"A": results[:1], "B": results[1:]})

    def _match(self, form: Form, items: tuple[Item, ...], start: int, end: int) -> Iterator[Filled]:
        if not items:
            if start == end:
                yield {}
            return
        item, rest = items[0], items[1:]
        if not isinstance(item, str):
            for word in item:
                if start + len(word) <= end and self._pieces[start : start + len(word)] == word:
                    yield from self._match(form, rest, start + len(word), end)
            return
        # The rest is matched first, since its words rule out most places to cut.
        for cut in range(start + 1, end + 1):
            for filled in self._match(form, rest, cut, end):
                for value in self._slot(item, start, cut, self._least_binding(form, len(form.items) - len(items))):
                    yield {item: value, **filled}

    def _binds(self, form: Form) -> int:
        return min(form.binds, 1) if self._spoken and form.in_words else form.binds

    def _least_binding(self, form: Form, at: int) -> int:
        """How tightly an expression must bind to fill a slot. One with words on both sides may be anything."""

        def open_towards(items: tuple[Item, ...]) -> bool:
            return all(not isinstance(item, str) and () in item for item in items)

        if open_towards(form.items[:at]):
            return self._binds(form) + (self._binds(form) == 3)
        if open_towards(form.items[at + 1 :]):
            # Spoken, "the square root of" takes all that follows it.
            takes_all = self._spoken and form.in_words and sum(isinstance(item, str) for item in form.items) == 1
            return 1 if takes_all else self._binds(form) + 1
        return 0

    def _slot(self, slot: str, start: int, end: int, least: int) -> Iterator[tuple[Expression, ...]]:
        if slot in "UV":
            yield from ((Expression(repr(unit), unit=unit),) for unit in self._units(start, end))
        elif slot == "L":
            yield from (items for items in self._lists(start, end) if len(items) > 1)
        else:
            for found in self._expressions(start, end):
                suits = {"P": found.unit == "%", "N": found.unit != "%", "F": found.fraction}
                if found.binds >= least and suits.get(slot, True):
                    yield (found,)

    def _lists(self, start: int, end: int) -> Iterator[tuple[Expression, ...]]:
        separators = {",", *listed("calculations", "separators")}
        for cut in range(start + 1, end + 1):
            for first in self._atoms[start, cut][:1]:
                after = next((at for at in range(cut, end) if self._pieces[at] not in separators), end)
                if cut == end:
                    yield (first,)
                yield from ((first, *rest) for rest in self._lists(after, end))

    def _built(self, form: Form, filled: Filled) -> list[Expression]:
        """The form's expression, unless its figures' units do not go together."""
        codes = operands(form, filled)
        if codes is None:
            return []
        code = form.code.format(**codes)
        try:
            return [Expression(code, self._binds(form), self._formula.unit(ast.parse(code, mode="eval").body))]
        except MixedUnits:
            return []


def _reached(pieces: tuple[str, ...], phrases: set[tuple[str, ...]]) -> list[int]:
    """Each length of the start of `pieces` that is made of `phrases` alone."""
    reached = [0]
    for at in reached:
        ends = {at + len(phrase) for phrase in phrases if pieces[at : at + len(phrase)] == phrase}
        reached += sorted(ends.difference(reached))
    return reached
