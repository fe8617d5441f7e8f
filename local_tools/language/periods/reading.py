"""Puts the pieces of a text together into date expressions: chains, ranges and the words around them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from local_tools.language.normalise import HAN
from local_tools.language.periods.grammar import HIDDEN, Grammar, Piece, grammar_of, one_date_order
from local_tools.language.periods.steps import Chain, Step, chained

_LATIN = re.compile("[a-z0-9]")
_NOW = (Step("relative", 0, "day"),)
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
    expressions = _ranges(text, _filled(text, pieces))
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
            if in_order and (steps := chained(last.steps + piece.steps)):
                # "The end" and "the month" are weak apart, and a date together.
                weak = last.weak and piece.weak and steps[0].kind != "relative"
                result[-1] = replace(last, end=piece.end, steps=steps, weak=weak)
                continue
        result.append(piece)
    return result


def _filled(text: str, pieces: list[Piece]) -> list[Piece]:
    """Let a weak piece count where it is listed with a date, as the 3 of "3 to 9 May" does."""
    pieces = list(pieces)
    pairs = list(pairwise(range(len(pieces))))
    for target, source in [*reversed(pairs), *((right, left) for left, right in pairs)]:
        piece, model = pieces[target], pieces[source]
        if not piece.weak or model.weak:
            continue
        gap = text[min(piece.end, model.end) : max(piece.start, model.start)]
        links = ("to", "and", "comma") if target < source else ("to", "and")
        if not any(model.grammar.links(link, gap) for link in links):
            continue
        finest = model.steps[-1]
        if _is_bare(piece) and finest.kind in ("day", "month", "quarter", "year", "nth"):
            # "3 to May" is no range, though "3-5月" is.
            if finest.kind in ("day", "nth") or model.grammar.coarse_first:
                pieces[target] = replace(piece, steps=(Step(finest.kind, piece.steps[0].n, finest.unit),), weak=False)
        elif piece.steps[0].kind in ("year", "month", "day", "weekday") or (
            piece.steps == _NOW and not model.grammar.links("comma", gap)
        ):
            pieces[target] = replace(piece, weak=False)
    return [piece for piece in pieces if not piece.weak]


def _ranges(text: str, pieces: list[Piece]) -> list[Expression]:
    result: list[Expression] = []
    for piece in pieces:
        last = result[-1] if result else None
        floor = result[-2].end if len(result) > 1 else 0
        if last and not last.last_steps and (start := _range_start(text, last, piece, floor, len(pieces))) is not None:
            result[-1] = replace(last, start=start, end=piece.end, last_steps=piece.steps)
        else:
            result.append(Expression(piece.start, piece.end, piece.steps, piece.grammar))
    return result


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
