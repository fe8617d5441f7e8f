"""Reads a list to its end, however the service pages it, and knows when it has not."""

from __future__ import annotations

from typing import Any

import httpx2

from local_tools.answer import Json
from local_tools.connectors.errors import ConnectionProblem, detail_of, listed
from local_tools.connectors.results import MOST_RECORDS, Fetched, bare, parsed, records_in, unwrapped
from local_tools.connectors.services.operations import Operation
from local_tools.connectors.web import Reply, Visit

MOST_PAGES = 100
USUAL_SIZES = (10, 20, 25, 30, 50, 100, 200, 250, 500, 1000)


def body_of(reply: Reply, name: str) -> Any:
    """Raises `ConnectionProblem` for a failure, whether the status or only the envelope says so."""
    try:
        body = parsed(reply.text) if reply.text.strip() else None
    except ValueError:
        if 200 <= reply.status < 300 and not reply.headers.get("content-type", "").startswith("text/plain"):
            raise ConnectionProblem("unreadable", name=name) from None  # a sign-in page, or half a reply
        body = reply.text if reply.status < 300 else None
    if not 200 <= reply.status < 300:
        raise ConnectionProblem("failed", name=name, detail=f"HTTP {reply.status} {_message(body)}".strip())
    if isinstance(body, dict) and _is_failure({bare(key): value for key, value in body.items()}):
        raise ConnectionProblem("failed", name=name, detail=_message(body) or detail_of(reply.text, None))
    return body


def _message(body: Any) -> str:
    said = _first({bare(key): value for key, value in body.items() if value}, "message") if type(body) is dict else None
    return detail_of(said, None) if said else ""


def _is_failure(fields: Json) -> bool:
    """A record may have a code and an error of its own, so only a bare envelope is taken at its word."""
    about = {name for kind in ("success", "code", "message", "records", "total") for name in listed(kind)}
    if not fields.keys() <= about | {"timestamp", "requestid", "traceid"}:
        return False
    code = _first(fields, "code")
    bad_code = code is not None and str(code).lower() not in listed("good_codes") and not _first(fields, "records")
    worded = _first(fields, "message") is not None
    return _first(fields, "success") is False or bool(_first(fields, "error")) or (bad_code and worded)


def _first(fields: Json, kind: str, *types: type) -> Any:
    found = (fields[name] for name in listed(kind) if name in fields)
    return next((value for value in found if not types or type(value) in types), None)


def read_all(visit: Visit, operation: Operation, first: Reply) -> Fetched:
    """Only a reading operation's pages are followed: any other would need approving again."""
    body = body_of(first, visit.name)
    records, envelope = records_in(body)
    if records is None:
        return Fetched([unwrapped(body)], listing=False, whole=not (first.next or _says_more(envelope)))
    fetched = Fetched(whole=False)
    try:
        _Pages(visit, operation, fetched).read(first, records, envelope)
    except ConnectionProblem as problem:
        fetched.problem = problem
    return fetched


def _says_more(envelope: Json) -> bool:
    return bool(_first(envelope, "more", bool) or _first(envelope, "next"))


class _Pages:
    def __init__(self, visit: Visit, operation: Operation, fetched: Fetched) -> None:
        self._visit, self._pagers, self._fetched = visit, operation.pagers, fetched
        self._reads = operation.method == "get"
        self._page: int | None = None  # the number of the last one asked for
        self._guessed = False  # that the first was page 0

    def read(self, reply: Reply, records: list[Any], envelope: Json) -> None:
        fetched, seen = self._fetched, []
        for _ in range(MOST_PAGES):
            if records and records in seen:
                if not (self._guessed and self._page == 1):
                    return  # it takes no notice of being asked for the next page
            else:
                seen.append(records)
                fetched.records += records
            fetched.total = self._total(reply, envelope, len(records)) or fetched.total
            ended = self._ended(reply, envelope, records, len(seen))
            following = None if ended or not self._reads else self._following(reply, envelope, records)
            if following is None or len(fetched.records) > MOST_RECORDS:
                complete = ended or (ended is None and following is None and not self._may_be_cut(reply, envelope))
                fetched.whole = complete and len(fetched.records) >= (fetched.total or 0)
                return
            reply = self._visit.request("GET", following)
            body = body_of(reply, self._visit.name)
            found, envelope = records_in(body)
            if found is None and unwrapped(body):
                raise ConnectionProblem("unreadable", name=self._visit.name)
            records = found or []

    def _total(self, reply: Reply, envelope: Json, size: int) -> int | None:
        fields = {bare(name): value for name, value in reply.headers.items()} | envelope
        if fields.get("count") == size:  # which may be only this page's
            del fields["count"]
        total = _first(fields, "total", int, str)
        return int(total) if str(total).isdecimal() and int(total) >= len(self._fetched.records) else None

    def _ended(self, reply: Reply, envelope: Json, records: list[Any], pages: int) -> bool | None:
        """None if the reply does not say."""
        more, last = _first(envelope, "more", bool), _first(envelope, "last", bool)
        if more is not None or last is not None:
            return not more if last is None else bool(last)
        if reply.next or self._next(envelope):
            return False
        if self._fetched.total is not None:
            return len(self._fetched.records) >= self._fetched.total
        if (count := _first(envelope, "pages", int)) is not None:
            return bool(pages >= count)
        told = any(name in envelope for name in listed("next")) or "link" in reply.headers
        return True if told or not records else None

    def _next(self, envelope: Json) -> str | int | None:
        links = envelope.get("links")
        related = [link for link in links if isinstance(link, dict)] if isinstance(links, list) else []
        found = next((link for link in related if link.get("rel") == "next"), None) or _first(envelope, "next")
        found = found.get("href") if isinstance(found, dict) else found
        return found if found and type(found) in (str, int) else None

    def _following(self, reply: Reply, envelope: Json, records: list[Any]) -> httpx2.URL | None:
        token, pagers = reply.next or self._next(envelope), self._pagers
        if isinstance(token, str) and (reply.next or token.startswith(("http://", "https://", "/", "?"))):
            try:
                return reply.url.join(token)
            except (httpx2.InvalidURL, ValueError):
                return None
        if token and "cursor" in pagers:
            return reply.url.copy_set_param(pagers["cursor"].name, token)
        if not records:
            return None
        if "offset" in pagers:
            start = pagers["offset"].default or 0
            return reply.url.copy_set_param(pagers["offset"].name, start + len(self._fetched.records))
        if "page" not in pagers:
            return None
        if self._page is None:
            asked, told = reply.url.params.get(pagers["page"].name), _first(envelope, "page", int)
            self._page = int(asked) if asked else told if told is not None else pagers["page"].default
            self._guessed = self._page is None
        self._page = (self._page or 0) + 1
        return reply.url.copy_set_param(pagers["page"].name, self._page)

    def _may_be_cut(self, reply: Reply, envelope: Json) -> bool:
        """With no way to ask for more, a list as long as the service's limit is not known to be all."""
        pager, count = self._pagers.get("size"), len(self._fetched.records)
        asked = reply.url.params.get(pager.name) if pager else None
        limit = _first(envelope, "size", int) or (int(asked) if asked else pager.default if pager else None)
        return count >= limit if limit else bool(self._pagers) and count in USUAL_SIZES


def one_page(body: Any, limit: int | None) -> Fetched:
    """A reply whose next page cannot be asked for. `limit` is the most records that its request allowed."""
    records, envelope = records_in(body)
    if records is None:
        return Fetched([unwrapped(body)], listing=False, whole=not _says_more(envelope))
    total = _first(envelope, "total", int)
    cut = len(records) < total if total is not None else limit is not None and len(records) >= limit
    return Fetched(records, not (cut or _says_more(envelope) or _first(envelope, "last", bool) is False), total)
