"""Whether a call uses every word and number of its question, and could not as well have been another call."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from desktop_app.assistant.model_planner.narrowing import alternatives, leaves, values_of
from desktop_app.assistant.model_planner.request import Request, Vocabulary, terms_of, vocabulary_of
from desktop_app.assistant.model_planner.wording import listed, pattern
from local_tools.answer import Json
from local_tools.figures import unit_after
from local_tools.language.glossary import Term
from local_tools.language.normalise import fold
from local_tools.language.periods.period import DAY
from local_tools.language.units import Unit, spellings
from local_tools.registry import Tool

Places = dict[str, tuple[int, int]]
_GAP = "\x00"
_BREAK = re.compile(f"[{_GAP},;、。]")


@dataclass(frozen=True)
class Account:
    unused: tuple[str, ...]  # the question's words and numbers that the call leaves out
    naming: tuple[Term, ...]  # those outside the arguments that speak of the tool
    guessed: bool  # some value is the model's own choice, or might belong to another argument

    @property
    def complete(self) -> bool:
        return bool(self.naming) and not self.unused and not self.guessed


def own_words(tool: Tool, arguments: Iterable[str] = ()) -> Vocabulary:
    """How a tool describes itself, and the named arguments."""
    described = [text for name in arguments for text in _labels(tool, name)]
    return vocabulary_of([tool.name, tool.description, *tool.title.values(), *tool.examples, *described])


def account_for(request: Request, tool: Tool, arguments: Json) -> Account:
    rest, places = _without_values(request, arguments)
    rest, other_units = _without_units(request, tool, rest, places)
    own = own_words(tool, arguments)
    members = {name: _members(tool, name) for name in tool.schema.get("properties", {})}
    chosen = vocabulary_of(str(leaf) for name in arguments for leaf in leaves(arguments[name]) if leaf in members[name])
    # A description may list an argument's values, but only the chosen one is used.
    offered = vocabulary_of(str(member) for values in members.values() for member in values)
    terms = [term for stretch in rest.split(_GAP) for term in terms_of(stretch) if not chosen.holds(term)]
    naming = [term for term in terms if _names(own, term) and not offered.holds(term)]
    numbers = [
        rest[number.start : number.end] for number in request.numbers if _GAP not in rest[number.start : number.end]
    ]
    numbers += re.findall("[0-9]+", rest)
    unused = [
        *(term.text for term in terms if term not in naming),
        *numbers,
        *other_units,
        *pattern("negation").findall(rest),
    ]
    guessed = any(not _is_placed(name, request, tool, arguments, rest, places) for name in arguments)
    return Account(tuple(dict.fromkeys(unused)), tuple(naming), guessed)


def _names(own: Vocabulary, term: Term) -> bool:
    """An export may be a list, but "List orders" does not use the word in "export orders"."""
    return (Vocabulary(own.stems, own.concepts - {"record"}) if len(term.meanings) > 1 else own).holds(term)


def _without_values(request: Request, arguments: Json) -> tuple[str, Places]:
    """The folded question with each value blanked out, and where each argument stood."""
    rest, places = request.folded, {}
    values = [(name, leaf) for name, value in arguments.items() for leaf in leaves(value)]
    for name, leaf in sorted(values, key=lambda value: not isinstance(value[1], str)):
        for start, end in _places_of(leaf, request, rest)[:1]:
            rest = rest[:start] + _GAP * (end - start) + rest[end:]
            places[name] = start, end
    return rest, places


def _without_units(request: Request, tool: Tool, rest: str, places: Places) -> tuple[str, list[str]]:
    """Blank out the unit after each number, and list those that are not their argument's."""
    others, described = [], _units_in([tool.description])
    # A description with two units of one kind, as in "psi to bar", does not say which is an argument's.
    plain = {unit for unit in described if sum(other.dimension == unit.dimension for other in described) == 1}
    for name, place in places.items():
        for number in (number for number in request.numbers if (number.start, number.end) == place):
            units, end = unit_after(number, rest)
            if units and not units & (_units_in(_labels(tool, name)) or plain):
                others += [rest[number.end : end].strip()] if all(unit.dimension != "count" for unit in units) else []
            else:
                rest = rest[: number.end] + _GAP * (end - number.end) + rest[end:]
    return rest, others


def _units_in(texts: Sequence[str]) -> set[Unit]:
    words = [word for text in texts for word in re.split(r"[\s_,.;:()]+", fold(text))]
    words += [term.text for text in texts for term in terms_of(text) if not term.text.isascii()]
    return {unit for word in words if word not in listed("words", "not_units") for unit in spellings().get(word, ())}


def _places_of(leaf: Any, request: Request, rest: str) -> list[tuple[int, int]]:
    if not isinstance(leaf, str):
        spans = [(number.start, number.end) for number in request.numbers if leaf in values_of(number)]
        return [(start, end) for start, end in spans if _GAP not in rest[start:end]]
    if pattern("day").match(leaf) and len(request.periods) == 1:
        return [(mention.start, mention.end) for mention in request.periods]
    text = fold(leaf)
    starts = [at for at in range(len(rest)) if rest.startswith(text, at)] if text else []
    return [(at, at + len(text)) for at in starts if _is_edge(rest, at) and _is_edge(rest, at + len(text))]


def _is_edge(text: str, at: int) -> bool:
    pair = text[max(0, at - 1) : at + 1]
    return not (len(pair) == 2 and pair.isascii() and pair.isalnum())


def _is_placed(name: str, request: Request, tool: Tool, arguments: Json, rest: str, places: Places) -> bool:
    """Whether the question itself shows that this value belongs to this argument."""
    value, properties = arguments[name], tool.schema["properties"]
    if "default" in properties[name] and value == properties[name]["default"]:
        return True
    if members := _members(tool, name):
        named = request.named(members)
        return named == leaves(value) or (not named and name in places)
    if isinstance(value, str) and value in request.ctx.results:
        return request.refers_back
    if isinstance(value, bool | dict | list) or (_is_day(value) and not _is_whole_period(request, tool, arguments)):
        return False
    if name not in places:
        return request.refers_back and not request.numbers
    start, end = places[name]
    if any(number.percent and number.start == start for number in request.numbers) and not isinstance(value, str):
        return value == next(n.value for n in request.numbers if n.start == start) and _speaks_of_percent(tool, name)
    rivals = [
        other
        for other in properties
        if other != name and not _members(tool, other) and _kinds(tool, other) & _kinds(tool, name)
    ]
    if not rivals or _is_day(value):
        return True
    alone = name in tool.schema.get("required", ()) and not any(other in arguments for other in rivals)
    # The word before or after it must belong to this argument and to none of its rivals.
    beside = [*terms_of(_BREAK.split(rest[:start])[-1])[-1:], *terms_of(_BREAK.split(rest[end:])[0])[:1]]
    own, others = (
        vocabulary_of(_labels(tool, name)),
        vocabulary_of(text for other in rivals for text in _labels(tool, other)),
    )
    telling = [own.holds(term) for term in beside if own.holds(term) != others.holds(term)]
    return (alone or bool(telling)) and all(telling)


def _is_day(value: Any) -> bool:
    return isinstance(value, str) and pattern("day").match(value) is not None


def _is_whole_period(request: Request, tool: Tool, arguments: Json) -> bool:
    """Whether the dates among the arguments, in order, are the two ends of the question's one period."""
    mentions = request.periods
    if len(mentions) != 1 or mentions[0].rival or mentions[0].shift or not (period := mentions[0].period):
        return False
    days = [value for value in arguments.values() if _is_day(value)]
    wanted = sum(bool(_kinds(tool, name) & {"date", "date-time"}) for name in tool.schema["properties"])
    if not (period.start and period.end) or len(days) != wanted:
        return False
    first, last = period.start.isoformat(), (period.end - DAY).isoformat()
    return days in ([first, last], [f"{first}T00:00:00", f"{period.end}T00:00:00"]) or days == [first] == [last]


def _speaks_of_percent(tool: Tool, name: str) -> bool:
    return pattern("percent").search(fold(" ".join(_labels(tool, name)))) is not None


def _labels(tool: Tool, name: str) -> Sequence[str]:
    return name, tool.schema["properties"][name].get("description", "")


def _kinds(tool: Tool, name: str) -> set[str]:
    kinds = {(plain.get("format") or plain.get("type", "string")) for plain in _plain(tool, name)}
    return {"number" if kind == "integer" else kind for kind in kinds - {"null"}}


def _members(tool: Tool, name: str) -> list[Any]:
    return [member for plain in _plain(tool, name) for member in plain.get("enum", ())]


def _plain(tool: Tool, name: str) -> list[Json]:
    return alternatives(tool.schema["properties"][name], tool.schema)
