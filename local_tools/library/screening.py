"""What a file's first and last bytes tell, without a parser."""

from __future__ import annotations

import hashlib
import os
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from local_tools.library.shelf import Unreadable

MOST_BYTES = 1 << 30
MOST_UNPACKED_BYTES = 4 << 30
SAMPLE_BYTES = 8192
END_BYTES = 1 << 20

ZIP, COMPOUND, PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-"
# Formats that look like noise without being encrypted: pictures and archives.
COMPRESSED = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"RIFF", b"GIF8", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!")
# What companies' document protection writes at the start of a file.
PROTECTION_MARKS = (b"E-SafeNet", b"Esafenet", b"%TSD-Header")
RIGHTS_STREAM, PASSWORD_STREAM = (name.encode("utf-16-le") for name in ("DRMEncrypted", "EncryptedPackage"))
# The suffixes that suit a file which starts so, or a zip that has this member.
SUFFIXES_BY_START = {
    PDF: (".pdf",),
    b"\x89PNG": (".png",),
    b"\xff\xd8\xff": (".jpg", ".jpeg"),
    COMPOUND: (".xls", ".doc", ".ppt"),
}
SUFFIXES_BY_MEMBER = {
    "xl/workbook.xml": (".xlsx", ".xlsm"),
    "word/document.xml": (".docx",),
    "ppt/presentation.xml": (".pptx",),
}


def screen(path: Path) -> str:
    """Give the file's digest, or raise `Unreadable`."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if not size:
                raise Unreadable("empty")
            if size > MOST_BYTES:
                raise Unreadable("too_large", f"> {MOST_BYTES >> 20} MB")
            _check_form(file, size)
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Unreadable("locked", error.strerror or "") from error


def explained(problem: Unreadable, path: Path) -> Unreadable:
    """A file that its reader could not parse may be sound, but of another kind than its name says."""
    if problem.reason in ("damaged", "encoding"):
        with suppress(OSError, zipfile.BadZipFile):
            if (suffixes := _suffixes_for(path)) and path.suffix.lower() not in suffixes:
                return Unreadable("misnamed", " / ".join(suffixes))
    return problem


def _suffixes_for(path: Path) -> tuple[str, ...]:
    with path.open("rb") as file:
        start = file.read(8)
    if not start.startswith(ZIP):
        return next((suffixes for mark, suffixes in SUFFIXES_BY_START.items() if start.startswith(mark)), ())
    with zipfile.ZipFile(path) as archive:
        members = archive.namelist()
    return next((suffixes for member, suffixes in SUFFIXES_BY_MEMBER.items() if member in members), ())


def _check_form(file: BinaryIO, size: int) -> None:
    start = file.read(END_BYTES)
    file.seek(max(size - END_BYTES, 0))
    end = file.read(END_BYTES)
    if start.startswith(ZIP):
        _check_zip(file)
    elif start.startswith(COMPOUND):
        if RIGHTS_STREAM in start or RIGHTS_STREAM in end:
            raise Unreadable("protected")
        if PASSWORD_STREAM in start or PASSWORD_STREAM in end:
            raise Unreadable("encrypted")
    elif PDF in start[:1024]:
        if b"%%EOF" not in end:
            raise Unreadable("incomplete")
    elif not start.startswith(COMPRESSED) and _looks_protected(start):
        raise Unreadable("protected")


def _check_zip(file: BinaryIO) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, OSError) as error:  # its directory is written last
        raise Unreadable("incomplete") from error
    except (ValueError, NotImplementedError) as error:
        raise Unreadable("damaged", str(error)) from error
    if unpacked > MOST_UNPACKED_BYTES:
        raise Unreadable("too_large", f"> {MOST_UNPACKED_BYTES >> 20} MB")


def _looks_protected(start: bytes) -> bool:
    """Bytes of no known format that will not compress are ciphertext. Text always compresses."""
    if b"\0" in start[:SAMPLE_BYTES] and any(mark in start[:64] for mark in PROTECTION_MARKS):
        return True
    sample = start[:SAMPLE_BYTES] if len(start) < 2 * SAMPLE_BYTES else start[SAMPLE_BYTES : 2 * SAMPLE_BYTES]
    return len(sample) >= 2048 and len(zlib.compress(sample)) > 0.99 * len(sample)
