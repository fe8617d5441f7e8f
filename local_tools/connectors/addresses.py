"""An address as an administrator typed it, parted from its secret."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote, unquote

_SECRET_OPTIONS = ("password", "passwd", "pwd")


def is_address(text: str) -> bool:
    return "://" in text


def made_whole(address: str) -> str:
    """A path as the client means it, since the engine's process may have another working folder."""
    scheme, marker, path = address.partition(":///")
    if marker and scheme.lower().startswith("sqlite"):
        return f"sqlite:///{Path(path).absolute()}"
    return str(Path(address).absolute()) if not is_address(address) and os.path.lexists(address) else address


def without_secret(address: str) -> tuple[str, str | None]:
    """A database's secret is its password, and a web address's is `user:password`.

    People do not escape passwords, so the host is what follows the last @.
    """
    scheme, marker, rest = address.strip().partition("://")
    scheme = scheme.lower()
    if scheme.startswith("sqlite") or (not marker and ("@" not in address or os.path.lexists(address))):
        return address, None
    if not marker:  # a mistyped address, which will be refused, may still hold a password
        return address.rpartition("@")[2], None
    account, _, rest = rest.rpartition("@")
    user, _, password = account.partition(":")
    if scheme in ("http", "https"):
        place, asked, _ = rest.partition("?")  # a query may hold a key; its mark stays, to be refused
        return f"{scheme}://{place}{asked}", unquote(account) or None
    place, _, query = rest.partition("?")
    options = []
    for option in filter(None, query.split("&")):
        key, _, value = option.partition("=")
        if key.lower() in _SECRET_OPTIONS:
            password = value
        else:
            options.append(option)
    if "?" in user:  # the last @ was among the options, so there is no telling where the password ends
        return f"{scheme}://", None
    named = f"{quote(unquote(user), safe='')}@" if user else ""
    return f"{scheme}://{named}{place}{'?' * bool(options)}{'&'.join(options)}", unquote(password) or None
