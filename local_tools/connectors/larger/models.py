"""A second GGUF on this machine, or a llama.cpp or vLLM server. Either is asked for JSON that meets a schema."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from local_tools.answer import Json
from local_tools.connectors.addresses import is_address
from local_tools.connectors.errors import ConnectionProblem, detail_of
from local_tools.connectors.saved import Connection
from models.chat.prompt import Message, Prompt, Unwritten

if TYPE_CHECKING:
    import httpx2

    from local_tools.connectors.web import Visit
    from models.chat.model import ChatModel

REPLY_TOKENS = 300
LISTING_SECONDS = 10
REFUSES_SCHEMA = (400, 422, 500, 501)


class Larger(Protocol):
    room: int  # about how many characters a prompt may have

    def load(self) -> None:
        """Raises `ConnectionProblem`."""

    def write(self, messages: Sequence[Message], schema: Json, seconds: float, stop: threading.Event) -> str:
        """Raises `ConnectionProblem`, or `Unwritten`. The first message is the same for every question."""


def larger_of(connection: Connection, secret: Callable[[], str | None]) -> Larger:
    return Remote(connection, secret) if is_address(connection.address) else Local(Path(connection.address))


class Local:
    room = 3000

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._model: ChatModel | None = None

    def load(self) -> None:
        with self._lock:
            if self._model is None:
                from models.chat.model import ChatModel

                try:
                    file = self._path.stat()
                    key = hashlib.sha256(f"{self._path} {file.st_size} {file.st_mtime}".encode()).hexdigest()
                    self._model = ChatModel(self._path, key)
                except Exception as error:  # the native library has its own kinds
                    raise ConnectionProblem("unloadable", detail=detail_of(error, None)) from None

    def write(self, messages: Sequence[Message], schema: Json, seconds: float, stop: threading.Event) -> str:
        from models.chat.grammars import json_grammar

        self.load()
        assert self._model
        prompt = Prompt(tuple(messages[:1]), tuple(messages[1:]))
        return self._model.fill(prompt, json_grammar(schema), max_tokens=REPLY_TOKENS, stop=stop)


class Remote:
    room = 6000

    def __init__(self, connection: Connection, secret: Callable[[], str | None]) -> None:
        self._connection, self._secret = connection, secret

    def load(self) -> None:
        """The server has."""

    def names(self, stop: threading.Event) -> list[str]:
        from local_tools.connectors.services.paging import body_of
        from local_tools.connectors.web import Visit

        with Visit(self._connection, self._secret(), LISTING_SECONDS, stop) as visit:
            body = body_of(visit.request("GET", _endpoint(visit, "models")), visit.name)
        try:
            return [str(model["id"]) for model in body["data"]]
        except (KeyError, TypeError):
            raise ConnectionProblem("unreadable", name=visit.name) from None

    def write(self, messages: Sequence[Message], schema: Json, seconds: float, stop: threading.Event) -> str:
        from local_tools.connectors.services.paging import body_of
        from local_tools.connectors.web import Visit

        plain = {
            "model": self._connection.model,
            "messages": [{"role": message.role, "content": message.text} for message in messages],
            "temperature": 0,
            "max_tokens": REPLY_TOKENS,
        }
        held = {
            "response_format": {"type": "json_schema", "json_schema": {"name": "step", "schema": schema}},
            "chat_template_kwargs": {"enable_thinking": False},
        }
        with Visit(self._connection, self._secret(), seconds, stop) as visit:
            url = _endpoint(visit, "chat/completions")
            reply = visit.request("POST", url, json=plain | held)
            if reply.status in REFUSES_SCHEMA:
                reply = visit.request("POST", url, json=plain)
            body = body_of(reply, visit.name)
        try:
            choice = body["choices"][0]
            text, cut = choice["message"]["content"] or "", choice.get("finish_reason") == "length"
        except (KeyError, TypeError, IndexError):
            raise ConnectionProblem("unreadable", name=visit.name) from None
        if cut:  # repair would close it, and make 12 of 1200
            raise Unwritten(f"The reply ran past {REPLY_TOKENS} tokens.")
        return str(text)


def _endpoint(visit: Visit, path: str) -> httpx2.URL:
    return visit.base.copy_with(path=f"{visit.base.path.rstrip('/').removesuffix('/v1')}/v1/{path}")
