"""Puts the pieces of a text together into date expressions: chains, ranges and the words around them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from local_tools.language.normalise import HAN
from local_tools.language.periods.grammar import HIDDEN, Grammar, Piece, grammar_of, one_date_order
from local_tools.language.periods.steps import TODAY, Chain, Step, chained

_LATIN = re.compile("[a-z0-9]")
_WEEKS = ("week_of", "week_from", "week_to")
_BOUNDS = ("onward", "until", "since", "so_far", "after", "before", "by")


@dataclass(frozen=True)
class Expression:
    start: int
    end: int
    steps: Chain
    grammar: Grammar
    last_steps: Chain = ()  # the far side of a range
    week: str = ""  # one of _WEEKS
    bound: str = ""  # one of _BOUNDS


def read_expressions(text: str, blocked: Sequence[tuple[int, int]], ahead: bool) -> list[Expression]:
    text = _hide(text, blocked)
    pieces = _merged(text, _pieces(text))
    expressions = _ranges(text, _merged(text, _filled(text, pieces)))
    result: list[Expression] = []
    for index, expression in enumerate(expressions):
        ceiling = expressions[index + 1].start if index + 1 < len(expressions) else len(text)
        result.append(_with_edges(text, expression, result[-1].end if result else 0, ceiling, ahead))
    return result


def _hide(text: str, spans: Iterable[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = HIDDEN * len(characters[start:end])
    return "".join(characters)


def _pieces(text: str) -> list[Piece]:
    """The longest piece at each place, from left to right."""
    chinese = bool(HAN.search(text))
    grammars = [grammar_of("zh")] if chinese else []
    grammars += [grammar_of("en")] if _LATIN.search(text) else []
    text = _hide(text, [span for grammar in grammars for span in grammar.look_alikes(text)])
    found = [piece for grammar in grammars for piece in grammar.pieces(text)]
    pieces: list[Piece] = []
    for piece in sorted(found, key=lambda piece: (piece.start, -piece.end, piece.weak)):
        if not pieces or piece.start >= pieces[-1].end:
            # Figures and abbreviations in a Chinese sentence are joined by Chinese words.
            in_words = " " in text[piece.start : piece.end]
            pieces.append(piece if in_words else replace(piece, grammar=grammars[0]))
    return one_date_order(pieces, month_first=chinese)


def _is_bare(piece: Piece) -> bool:
    return piece.steps[0].kind == "bare"


def _merged(text: str, pieces: list[Piece]) -> list[Piece]:
    """Join neighbours that narrow one another: "last year" and "March"."""
    result: list[Piece] = []
    for piece in pieces:
        last = result[-1] if result else None
        if last and last.grammar.links("same_date", text[last.end : piece.start]):
            in_order = not last.grammar.coarse_first or last.steps[-1].rank >= piece.steps[0].rank
            says_now = any(side.weak and side.steps == TODAY for side in (last, piece))
            if in_order and not says_now and (steps := chained(last.steps + piece.steps)):
                # "The end" and "the month" are weak apart, and a date together.
                weak = last.weak and piece.weak and steps[0].kind != "relative"
                result[-1] = replace(last, end=piece.end, steps=steps, weak=weak)
                continue
        result.append(piece)
    return result


def _filled(text: str, pieces: list[Piece]) -> list[Piece]:
    """Keep a weak piece only where it is listed with a date, as the 3 of "3 to 9 May" is."""
    result = list(pieces)
    pairs = list(pairwise(range(len(pieces))))
    for target, source in [*reversed(pairs), *((right, left) for left, right in pairs)]:
        piece, model = result[target], result[source]
        if not piece.weak or model.weak:
            continue
        grammar, gap = model.grammar, text[min(piece.end, model.end) : max(piece.start, model.start)]
        # "Kiln 2, 14 May" is no list, though "3, 4 and 5 May" and 3、4月 are.
        in_list = target < source and (grammar.coarse_first or pieces[source].weak) and grammar.links("comma", gap)
        counted = target > source and _is_bare(piece) and grammar.after("counted", text, piece.end, len(text))
        linked = in_list or grammar.links("to", gap) or grammar.links("and", gap)
        if linked and not counted and (steps := _read_like(piece, model, leads=target < source)):
            result[target] = replace(piece, steps=steps, weak=False)
    return [piece for piece in result if not piece.weak]


def _read_like(piece: Piece, model: Piece, leads: bool) -> Chain | None:
    if not _is_bare(piece):
        return piece.steps if piece.steps == TODAY or piece.steps[0].kind in ("year", "day", "weekday") else None
    finest = model.steps[-1]
    # "3 to May" is no range, though 3到5月 is.
    unit_follows = leads and model.grammar.coarse_first and finest.kind in ("month", "quarter", "year")
    if unit_follows or finest.kind in ("day", "nth"):
        return (Step(finest.kind, piece.steps[0].n, finest.unit),)
    return None


def _ranges(text: str, pieces: list[Piece]) -> list[Expression]:
    result: list[Expression] = []
    for piece in pieces:
        last = result[-1] if result else None
        floor = result[-2].end if len(result) > 1 else 0
        if last and _only_restates(text, last, piece):
            continue
        if last and not last.last_steps and (start := _range_start(text, last, piece, floor, len(pieces))) is not None:
            result[-1] = replace(last, start=start, end=piece.end, last_steps=piece.steps)
        else:
            result.append(Expression(piece.start, piece.end, piece.steps, piece.grammar))
    return result


def _only_restates(text: str, last: Expression, piece: Piece) -> bool:
    """Whether the piece is the tail of the expression before it, as in 3月到5月这三个月 and 7月8号那周."""
    tail = "range_end" if last.last_steps else "week_of" if last.steps[-1].gives == "day" else "filler"
    return (last.grammar.after(tail, text, last.end, len(text)) or 0) >= piece.end


def _range_start(text: str, first: Expression, second: Piece, floor: int, count: int) -> int | None:
    """Where the range from `first` to `second` starts, if they are one."""
    grammar, gap = first.grammar, text[first.end : second.start]
    opened = grammar.before("from", text, floor, first.start)
    between = grammar.before("between", text, floor, first.start)
    start = next(at for at in (between, opened, first.start) if at is not None)
    # "Compare May to June" and "the difference between May and June" name two periods.
    contrasted = count == 2 and (
        grammar.before("contrast", text, 0, start) is not None
        or grammar.after("contrast", text, second.end, len(text)) is not None
    )
    if grammar.links("to", gap):
        return None if contrasted and opened is None and grammar.links("compared_to", gap) else start
    enclosed = between is not None or grammar.after("between", text, second.end, len(text)) is not None
    return start if enclosed and not contrasted and grammar.links("and", gap) else None


def _with_edges(text: str, expression: Expression, floor: int, ceiling: int, ahead: bool) -> Expression:
    """Take in the words before and after that belong to the expression, such as "since" or 以来."""
    grammar = expression.grammar

    def widened(inner: Expression, name: str) -> Expression | None:
        start = grammar.before(name, text, floor, inner.start)
        end = grammar.after(name, text, inner.end, ceiling)
        if start is None and end is None:
            return None
        return replace(inner, start=inner.start if start is None else start, end=end or inner.end)

    if expression.last_steps:
        expression = widened(expression, "between") or widened(expression, "range_end") or expression
        return widened(expression, "filler") or expression
    for name in _WEEKS if expression.steps[-1].gives == "day" else ():
        if wider := widened(expression, name):
            expression = replace(wider, week=name)
            break
    expression = widened(expression, "filler") or expression
    opened = grammar.before("from", text, floor, expression.start) is not None
    deadline = ahead or expression.steps[-1].name == "end" or expression.steps[-1].gives == "day"
    for name in ("since_if_from", *_BOUNDS) if opened else _BOUNDS:
        # "Rank lines by last month's output" sets no deadline.
        if name == "by" and (not deadline or grammar.after("owner", text, expression.end - 2, ceiling)):
            continue
        if wider := widened(expression, name):
            wider = widened(wider, "from") or wider
            return replace(wider, bound=name.removesuffix("_if_from"))
    return replace(expression, bound="before") if expression.steps[0].kind == "older" else expression
