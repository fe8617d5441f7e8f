"""Narrows an argument's schema to the values that the question gives, so that the model can invent none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from jsonschema import Draft202012Validator
from referencing import Registry

from desktop_app.assistant.model_planner.request import Request, Vocabulary, terms_of, vocabulary_of, words_in
from local_tools.answer import Json
from local_tools.language.normalise import fold
from local_tools.language.numerals import Number, find_numbers
from local_tools.registry import Tool
from local_tools.sandbox.values import figure_in

DEEPEST = 4
MOST_ITEMS = 12
NAMED = "named in the question"
_CONSTRAINTS = {
    "minLength",
    "maxLength",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
}


def values_of(number: Number) -> list[float]:
    """What a tool may be given for a number. A percentage may be wanted as 15 or as 0.15."""
    values = [number.value, float(Decimal(repr(number.value)) / 100)] if number.percent else [number.value]
    return [int(value) if value.is_integer() and abs(value) < 2**53 else value for value in values]


def alternatives(schema: Any, root: Json, depth: int = 0) -> list[Json]:
    """The plain schemas, each of one type or none, that a value may meet."""
    if not isinstance(schema, dict) or depth > DEEPEST:
        return [{}] if schema is True else []
    if "$ref" in schema:
        return alternatives(root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2]), root, depth + 1)
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [plain for option in options for plain in alternatives(option, root, depth + 1)]
    return [schema | {"enum": [schema["const"]]} if "const" in schema else schema]


class Narrowing:
    """For one call. A number or a name that one argument has taken is not offered to the next."""

    def __init__(self, tool: Tool, request: Request, results: Sequence[str]) -> None:
        self._root, self._request, self._results = tool.schema, request, list(results)
        self._numbers = [values_of(number) for number in request.numbers]
        self._numbers += [[figure.value] for name in results if (figure := figure_in(request.ctx.results[name]))]
        self._spent: Counter[str] = Counter()
        own = vocabulary_of([tool.name, tool.description, *tool.title.values()])
        # The words that name the tool are not what it is to be used on.
        self._texts = [text for text in request.stretches if _has_digit(text) or not _all_held(text, own)]

    def narrowed(self, schema: Any, depth: int = 0) -> Json | None:
        """None if the question holds nothing that meets the schema."""
        options = [] if depth > DEEPEST else [self._plain(plain, depth) for plain in alternatives(schema, self._root)]
        possible = [option for option in options if option]
        return {"anyOf": possible} if len(possible) > 1 else next(iter(possible), None)

    def take(self, value: Any) -> None:
        for leaf in leaves(value):
            self._spent.update(words_in(str(leaf)))
            within = [number.value for number in find_numbers(fold(leaf))] if isinstance(leaf, str) else [leaf]
            for number in within:
                if spent := next((values for values in self._numbers if number in values), None):
                    self._numbers.remove(spent)
        left = Counter(words_in(self._request.text)) - self._spent
        self._texts = [text for text in self._texts if Counter(words_in(text)) <= left]

    def is_given(self, schema: Json, numbers_wanted: int) -> bool:
        """Whether the question plainly holds a value for a narrowed schema, so that it cannot be unknown."""
        values = schema.get("enum", [])
        if values and all(isinstance(value, int | float) for value in values):
            return len(self._numbers) >= numbers_wanted
        return schema.get("title") == NAMED or any(
            name in values and name in self._texts for name in self._request.names
        )

    def _plain(self, schema: Json, depth: int) -> Json | None:
        kind = schema.get("type")
        if "enum" in schema:
            members = [member for member in schema["enum"] if member is not None]
            named = self._request.named(members)
            return {"enum": named, "title": NAMED} if named else _among(members)
        if kind == "boolean":
            return {"type": "boolean"}
        if kind == "array":
            return self._array(schema, depth)
        if kind == "object":
            return self._object(schema, depth)
        numbers = [value for values in self._numbers for value in values]
        candidates: dict[str | None, list[Any]] = {
            "integer": [value for value in numbers if isinstance(value, int)],
            "number": numbers,
            "string": self._strings(schema),
            None: [*numbers, *self._texts],
        }
        values = candidates.get(kind, [])
        if bounds := {key: schema[key] for key in _CONSTRAINTS & schema.keys()}:
            values = list(filter(Draft202012Validator(bounds, registry=Registry()).is_valid, values))
        return _among(values)

    def _strings(self, schema: Json) -> list[str]:
        match schema.get("format"):
            case "date":
                return [day.isoformat() for day in self._days(inclusive=True)]
            case "date-time":
                return [f"{day}T00:00:00" for day in self._days(inclusive=False)]
        return [*self._texts, *self._results]

    def _days(self, *, inclusive: bool) -> list[date]:
        periods = [mention.period for mention in self._request.periods if mention.period]
        ends = [period.end - timedelta(days=inclusive) for period in periods if period.end]
        return [*(period.start for period in periods if period.start), *ends]

    def _array(self, schema: Json, depth: int) -> Json | None:
        if "prefixItems" in schema:
            items = [self.narrowed(item, depth + 1) for item in schema["prefixItems"]]
            return (
                {"type": "array", "prefixItems": items, "items": False, "minItems": len(items)} if all(items) else None
            )
        if not (item := self.narrowed(schema.get("items", {}), depth + 1)):
            return None
        numeric = all(isinstance(value, int | float) for value in item.get("enum", [""]))
        least, most = max(1, schema.get("minItems", 1)), len(self._numbers) if numeric else MOST_ITEMS
        most = min(most, schema.get("maxItems", most))
        return {"type": "array", "items": item, "minItems": least, "maxItems": most} if least <= most else None

    def _object(self, schema: Json, depth: int) -> Json | None:
        parts = {name: self.narrowed(part, depth + 1) for name, part in schema.get("properties", {}).items()}
        given, required = {name: part for name, part in parts.items() if part}, schema.get("required", [])
        if not given or not given.keys() >= set(required):
            return None
        return {"type": "object", "properties": given, "required": required, "additionalProperties": False}


def leaves(value: Any) -> list[Any]:
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)]
    return [] if value is None or isinstance(value, bool) else [value]


def _among(values: Iterable[Any]) -> Json | None:
    distinct = list({repr(value): value for value in values}.values())
    return {"enum": distinct} if distinct else None


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _all_held(text: str, own: Vocabulary) -> bool:
    return bool(terms := terms_of(text)) and all(map(own.holds, terms))
