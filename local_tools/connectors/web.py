"""Requests to the one web address that an administrator entered. No proxy is used, and no redirect leaves it."""

from __future__ import annotations

import base64
import ssl
import threading
import time
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2

from local_tools.connectors.errors import SHORTEST_IN_DATA, ConnectionProblem, detail_of, redacted
from local_tools.connectors.saved import Connection
from local_tools.guards.timing import Allowance, finishes, workers

CONNECT_SECONDS = 3
MOST_REDIRECTS = 5
MOST_MEGABYTES = 8
EXAMPLE = "http://host:8080/path"


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx2.Headers
    text: str
    url: httpx2.URL
    next: str | None  # from its Link header


@cache
def trust() -> ssl.SSLContext:
    """The system's certificates, among which a plant's own authority is."""
    return ssl.create_default_context()


def checked(address: str) -> httpx2.URL:
    """A query is refused, since a key in it would be kept with the address."""
    try:
        url = httpx2.URL(address)
        if url.scheme in ("http", "https") and url.host and not ("?" in address or url.fragment or url.userinfo):
            return url
    except httpx2.InvalidURL:
        pass
    raise ConnectionProblem("bad_address", example=EXAMPLE)


def credentials(connection: Connection, secret: str | None) -> dict[str, str]:
    """`user:password` is sent as Basic, a token as Bearer, and `Scheme token` as it is."""
    if not secret:
        return {}
    if not connection.header and ":" in secret and " " not in secret.partition(":")[0]:
        return {"Authorization": f"Basic {base64.b64encode(secret.encode()).decode()}"}
    if not (secret.isascii() and secret.isprintable()):
        raise ConnectionProblem("bad_secret")
    return {connection.header or "Authorization": secret if connection.header or " " in secret else f"Bearer {secret}"}


class Visit:
    """Any number of requests within one time limit. Raises `ConnectionProblem`."""

    def __init__(self, connection: Connection, secret: str | None, seconds: float, stop: threading.Event) -> None:
        self.name, self.base = connection.name, checked(connection.address)
        self._secret, self._seconds, self._stop = secret, seconds, stop
        self._deadline = time.monotonic() + seconds
        self._client = httpx2.Client(
            headers={"Accept": "application/json", **credentials(connection, secret)},
            timeout=httpx2.Timeout(seconds + 1, connect=CONNECT_SECONDS),
            verify=trust() if self.base.scheme == "https" else False,  # plain HTTP never reaches TLS
            trust_env=False,
        )
        self.sent = False  # whether the server may have acted

    def __enter__(self) -> Visit:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def request(self, method: str, url: httpx2.URL, **content: Any) -> Reply:
        """Waits on another thread, so that Stop and the limit hold against a reply that trickles."""
        work = workers.submit(self._followed, self._client.build_request(method, url, **content))
        if not finishes(work, self._stop, Allowance(self._deadline - time.monotonic())):
            raise ConnectionProblem("stopped" if self._stop.is_set() else "slow", name=self.name, seconds=self._seconds)
        reply = work.result()
        if reply.status in (401, 403):
            raise ConnectionProblem("denied", name=self.name)
        return reply

    def _followed(self, request: httpx2.Request) -> Reply:
        for _ in range(MOST_REDIRECTS + 1):
            if _origin(request.url) != _origin(self.base):
                address = f"{request.url.scheme}://{request.url.netloc.decode()}"
                raise ConnectionProblem("elsewhere", name=self.name, address=detail_of(address, self._secret))
            sent, self.sent = self.sent, True
            try:
                response = self._client.send(request, stream=True, follow_redirects=False)
                try:
                    if response.next_request is None:
                        return self._read(response)
                    request = response.next_request
                finally:
                    response.close()
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                self.sent = sent or not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
                raise ConnectionProblem("down", name=self.name, detail=detail_of(error, self._secret)) from None
        raise ConnectionProblem("unreadable", name=self.name)

    def _read(self, response: httpx2.Response) -> Reply:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MOST_MEGABYTES << 20:
                raise ConnectionProblem("too_large", name=self.name, megabytes=MOST_MEGABYTES)
        text = body.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff")
        following = response.links.get("next", {}).get("url")
        text = redacted(text, self._secret, SHORTEST_IN_DATA if response.is_success else 1)
        return Reply(response.status_code, response.headers, text, response.url, following)


def _origin(url: httpx2.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port
