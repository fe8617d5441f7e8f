"""Which files are revisions of one document, and which of those is in force."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from datetime import date
from typing import TYPE_CHECKING

from local_tools.documents.tokens import tokens
from local_tools.documents.wording import pattern

if TYPE_CHECKING:
    from local_tools.documents.index import Document


def _unrevised(text: str) -> str:
    return tokens(pattern("copy").sub(" ", pattern("revision").sub(" ", text.replace("_", " "))))


def _keys(document: Document) -> list[Hashable]:
    """A title alone is not enough: every safety data sheet has the same one."""
    identity = document.identity
    name = _unrevised(document.path.stem)
    keys: list[Hashable] = [document.digest]
    if identity.number:
        keys.append((tokens(identity.number), identity.language))
    # Two folders may each hold a "manual.pdf" of their own machine.
    keys.append((name, _unrevised(identity.title), identity.language, document.path.parent))
    if identity.revision and len(name.split()) > 2:
        keys.append((name, _unrevised(identity.title), identity.language))
    return keys


def families(documents: Iterable[Document]) -> list[list[Document]]:
    keys = {document: _keys(document) for document in documents}
    by_key: dict[Hashable, list[Document]] = {}
    for document, own in keys.items():
        joined = {id(by_key[key]): by_key[key] for key in own if key in by_key}
        family, *smaller = sorted(joined.values(), key=len, reverse=True) or [[]]
        newcomers = [*(member for other in smaller for member in other), document]
        family += newcomers
        by_key.update({key: family for member in newcomers for key in keys[member]})
    return list({id(family): family for family in by_key.values()}.values())


def _age(document: Document, by_date: bool) -> tuple[object, ...]:
    """Later revisions sort later: B after A, 1.10 after 1.9, and a numbered release after lettered ones."""
    identity = document.identity
    parts = [
        (part.isdigit(), len(part), part) for part in re.findall(r"[1-9]\d*|0(?!\d)|[A-Z]+", identity.revision or "")
    ]
    named_day = re.findall(r"20\d\d[-.]?\d\d[-.]?\d\d", document.path.stem)
    return (identity.effective if by_date else "", parts, named_day, -len(document.path.stem), document.id)


def is_usable(document: Document, today: date) -> bool:
    identity = document.identity
    return not (identity.draft or identity.withdrawn or (identity.effective or "") > today.isoformat())


def standing(family: list[Document], today: date) -> Document | None:
    """The newest revision in force."""
    usable = [document for document in family if is_usable(document, today)]
    by_date = all(document.identity.effective for document in usable)
    return max(usable, key=lambda document: _age(document, by_date), default=None)
