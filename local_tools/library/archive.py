"""The file that a backup or a pack travels in: a zip, sealed with libsodium if there is a passphrase."""

from __future__ import annotations

import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from local_tools.library.atomic import replacing
from local_tools.library.errors import LibraryError, is_disk_full

Kind = Literal["backup", "pack"]
FORMAT = 1
SEALED = b"Linehand sealed 1\n"
CHUNK_BYTES = 1 << 20
ARGON_PASSES, ARGON_BYTES = 4, 128 << 20
LEAST_PASSPHRASE = 8


def check_passphrase(passphrase: str | None, *, restricted: bool) -> None:
    """None is refused where there is something restricted. An empty one asks for no encryption in so many words."""
    if passphrase is None and restricted:
        raise LibraryError("passphrase_needed")
    if passphrase and len(passphrase) < LEAST_PASSPHRASE:
        raise LibraryError("passphrase_short", least=LEAST_PASSPHRASE)


@contextmanager
def writing(target: Path, kind: Kind, passphrase: str | None, scratch: Path) -> Iterator[zipfile.ZipFile]:
    """An earlier file at `target` stays until the new one is whole. Nothing unencrypted leaves `scratch`."""
    try:
        _check_target(target)
        with replacing(target) as partial:
            plain = scratch / "plain.zip" if passphrase else partial
            with zipfile.ZipFile(plain, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.writestr("linehand", f"{kind} {FORMAT}")
                yield archive
            if passphrase:
                with plain.open("rb") as source, partial.open("wb") as sealed:
                    _seal(source, sealed, passphrase)
    except OSError as error:
        raise LibraryError("cannot_write", path=target, detail=error.strerror) from error


def _check_target(target: Path) -> None:
    """A slip of the hand must not replace somebody's workbook."""
    if not target.exists() or not target.stat().st_size:
        return
    with target.open("rb") as file:
        if file.read(len(SEALED)) == SEALED:
            return
    if not zipfile.is_zipfile(target) or not zipfile.Path(target, "linehand").exists():
        raise LibraryError("would_overwrite", path=target)


def extract(source: Path, kind: Kind, passphrase: str | None, scratch: Path) -> Path:
    """Gives the folder, within `scratch`, that holds the content."""
    try:
        with zipfile.ZipFile(_plain(source, passphrase, scratch)) as archive:
            its_kind, its_format = archive.read("linehand").decode().split()
            if its_kind != kind:
                raise LibraryError(f"not_a_{kind}", path=source)
            if int(its_format) > FORMAT:
                raise LibraryError("newer_version", path=source)
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(scratch).free:
                raise LibraryError("disk_full", path=scratch.parent)
            archive.extractall(scratch / "content")
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError) as error:
        raise LibraryError(f"not_a_{kind}", path=source) from error
    except OSError as error:
        if is_disk_full(error):
            raise
        raise LibraryError("cannot_read", path=source, detail=error.strerror) from error
    return scratch / "content"


def _plain(source: Path, passphrase: str | None, scratch: Path) -> Path:
    with source.open("rb") as sealed:
        if sealed.read(len(SEALED)) != SEALED:
            return source
        if not passphrase:
            raise LibraryError("is_encrypted", path=source)
        with (scratch / "plain.zip").open("wb") as plain:
            if not _unseal(sealed, plain, passphrase):
                raise LibraryError("wrong_passphrase", path=source)
    return scratch / "plain.zip"


def _key(passphrase: str, salt: bytes) -> bytes:
    from nacl.pwhash import argon2id

    typed = unicodedata.normalize("NFKC", passphrase).encode()  # an input method may give either width
    return argon2id.kdf(32, typed, salt, opslimit=ARGON_PASSES, memlimit=ARGON_BYTES)


def _seal(plain: BinaryIO, sealed: BinaryIO, passphrase: str) -> None:
    from nacl import bindings as sodium

    salt = sodium.randombytes(sodium.crypto_pwhash_SALTBYTES)
    state = sodium.crypto_secretstream_xchacha20poly1305_state()
    sealed.write(SEALED + salt + sodium.crypto_secretstream_xchacha20poly1305_init_push(state, _key(passphrase, salt)))
    while len(chunk := plain.read(CHUNK_BYTES)) == CHUNK_BYTES:
        sealed.write(sodium.crypto_secretstream_xchacha20poly1305_push(state, chunk))
    last = sodium.crypto_secretstream_xchacha20poly1305_TAG_FINAL
    sealed.write(sodium.crypto_secretstream_xchacha20poly1305_push(state, chunk, tag=last))


def _unseal(sealed: BinaryIO, plain: BinaryIO, passphrase: str) -> bool:
    """False for a wrong passphrase, or a file that was changed or cut short."""
    from nacl import bindings as sodium
    from nacl.exceptions import CryptoError

    state, tag = sodium.crypto_secretstream_xchacha20poly1305_state(), None
    try:
        key = _key(passphrase, sealed.read(sodium.crypto_pwhash_SALTBYTES))
        header = sealed.read(sodium.crypto_secretstream_xchacha20poly1305_HEADERBYTES)
        sodium.crypto_secretstream_xchacha20poly1305_init_pull(state, header, key)
        while chunk := sealed.read(CHUNK_BYTES + sodium.crypto_secretstream_xchacha20poly1305_ABYTES):
            text, tag = sodium.crypto_secretstream_xchacha20poly1305_pull(state, chunk)
            plain.write(text)
    except CryptoError:
        return False
    return tag == sodium.crypto_secretstream_xchacha20poly1305_TAG_FINAL
