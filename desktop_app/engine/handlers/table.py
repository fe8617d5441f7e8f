"""Which function handles which request."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from desktop_app.engine.client import Job
from desktop_app.protocol.events import Reply
from desktop_app.protocol.requests import Request

Kind = TypeVar("Kind", bound=Request)
Ending = TypeVar("Ending", bound=Reply)

HANDLERS: dict[type[Request], Callable[[Job, Any], Reply]] = {}


def handles(kind: type[Kind]) -> Callable[[Callable[[Job, Kind], Ending]], Callable[[Job, Kind], Ending]]:
    def register(handler: Callable[[Job, Kind], Ending]) -> Callable[[Job, Kind], Ending]:
        HANDLERS[kind] = handler
        return handler

    return register
