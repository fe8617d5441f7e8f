"""A tool is one typed function, or one JSON schema, from which its grammar and validation derive."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from local_tools.answer import Answer, Json
from local_tools.context import ToolContext

Function = Callable[..., Answer]


class Effect(StrEnum):
    READ = "read"  # reads what is on this machine
    WRITE = "write"  # changes something within Linehand: the asker approves
    REMOTE_READ = "remote_read"  # reads another system
    REMOTE_WRITE = "remote_write"  # changes another system: an administrator approves


class Correctable(Exception):
    """A mistake in a call. Its message goes back to the planner, so it says how to mend the call."""


@dataclass(frozen=True)
class Tool:
    """`function(ctx, **arguments)`. Its signature describes the arguments, unless `given_schema` does."""

    name: str
    description: str
    effect: Effect
    function: Function
    given_schema: Json | None = None
    for_model: bool = True  # otherwise only the dispatcher calls it
    background: bool = False  # may go on past the time limit, and report when it ends
    title: Mapping[str, str] = field(default_factory=dict)  # what a worker calls it, by language
    examples: tuple[str, ...] = ()  # requests that it suits, in any language, for choosing among tools

    def __call__(self, ctx: ToolContext, /, *arguments: Any, **named: Any) -> Answer:
        return self.function(ctx, *arguments, **named)

    @cached_property
    def schema(self) -> Json:
        """The JSON schema of its arguments, as one object."""
        return self._model.model_json_schema() if self.given_schema is None else self.given_schema

    def bind(self, arguments: Json) -> dict[str, Any]:
        """The function's keyword arguments. Raises `Correctable` unless `arguments` meet the schema."""
        if self.given_schema is not None:
            if problems := _schema_problems(self.given_schema, arguments):
                raise _mistake(self.name, problems)
            return arguments
        try:
            return dict(self._model.model_validate(arguments))
        except ValidationError as error:
            raise _mistake(self.name, [(problem["loc"], problem["msg"]) for problem in error.errors()]) from None

    @cached_property
    def _model(self) -> type[BaseModel]:
        # A tool's module may import these two for type checking alone.
        known = {"ToolContext": ToolContext, "Answer": Answer}
        hints = get_type_hints(self.function, localns=known, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in list(inspect.signature(self.function).parameters.items())[1:]
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)


def tool(
    *,
    effect: Effect,
    for_model: bool = True,
    background: bool = False,
    title: Mapping[str, str] | None = None,
    examples: tuple[str, ...] = (),
) -> Callable[[Function], Tool]:
    """Make a tool of `def name(ctx: ToolContext, ...) -> Answer`. Its docstring is its description."""

    def make(function: Function) -> Tool:
        description = " ".join((function.__doc__ or "").split())
        if not description:
            raise TypeError(f"The tool {function.__name__} needs a docstring that says what it does.")
        return Tool(
            function.__name__,
            description,
            effect,
            function,
            for_model=for_model,
            background=background,
            title=title or {},
            examples=examples,
        )

    return make


def _schema_problems(schema: Json, arguments: Json) -> list[tuple[tuple[str | int, ...], str]]:
    from jsonschema import Draft202012Validator
    from referencing import Registry

    # With a registry of its own, the validator never fetches a `$ref` from the network.
    validator = Draft202012Validator(schema, registry=Registry())
    return [(tuple(error.absolute_path), error.message) for error in validator.iter_errors(arguments)]


def _mistake(name: str, problems: list[tuple[tuple[str | int, ...], str]]) -> Correctable:
    listed = "; ".join(f"{'.'.join(map(str, place)) or 'arguments'}: {what[:200]}" for place, what in problems[:5])
    return Correctable(f"{listed}. Call {name} again with that mended.")
