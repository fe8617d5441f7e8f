"""What clients and the engine say to each other: one JSON object a line. See docs/protocol.md."""

from __future__ import annotations

import json

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from desktop_app.protocol.events import EVENTS, Event
from desktop_app.protocol.requests import REQUESTS, Request, RequestId
from local_tools.answer import Json

LONGEST_LINE = 4 * 2**20


class Malformed(ValueError):
    """A line that is no request. It keeps what could be made out, so that the refusal reaches its sender."""

    def __init__(self, why: str, request_id: RequestId | None = None, kind: type[Request] | None = None) -> None:
        super().__init__(why)
        self.request_id, self.kind = request_id, kind


def encode(message: BaseModel) -> bytes:
    return message.model_dump_json().encode() + b"\n"


def read_event(line: bytes | str) -> Event:
    fields = json.loads(line)
    return EVENTS[fields["event"]].model_validate(fields)


def read_request(line: bytes) -> Request:
    fields = _object_in(line)
    request_id = fields.get("id") if type(fields.get("id")) in (str, int) else None
    name = fields.get("request") or next((key for key in ("ask", "audio") if key in fields), None)
    kind = REQUESTS.get(name) if isinstance(name, str) else None
    if kind is None:
        raise Malformed('it needs "ask", "audio" or a known "request"', request_id)
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise Malformed(first_problem(error), request_id, kind) from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    why = "There is no such key" if problem["type"] == "extra_forbidden" else problem["msg"]
    return f"{'.'.join(map(str, problem['loc']))[:80]}: {why}"


def _object_in(line: bytes) -> Json:
    if len(line) > LONGEST_LINE:
        raise Malformed(f"it is longer than {LONGEST_LINE:,} bytes")
    try:
        # Unlike the standard parser, this one limits nesting and refuses half a surrogate pair.
        fields = from_json(line.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise Malformed(f"it is not JSON in UTF-8: {error}") from None
    if not isinstance(fields, dict):
        raise Malformed("it is not a JSON object")
    return fields
