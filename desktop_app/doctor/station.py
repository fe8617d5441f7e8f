"""The checks that need no native library: memory, disk, the home and the models' files."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import psutil

from desktop_app import settings
from desktop_app.doctor.finding import Finding, note, ok, problem
from models.catalogue import ROLES
from models.errors import ModelUnavailable
from models.loader import Models

GIGABYTE = 1 << 30
LEAST_MEMORY = 3.2 * GIGABYTE  # what is left of 4 GB after built-in graphics
MEMORY_IN_USE = 2.6 * GIGABYTE
LEAST_DISK = GIGABYTE
OPTIONAL_ROLES = ("speaking",)  # there is a built-in voice


def memory() -> Finding:
    found = psutil.virtual_memory()
    figures = {"total": found.total / GIGABYTE, "free": found.available / GIGABYTE}
    if found.total < LEAST_MEMORY:
        return problem("memory", "too_little_memory", "", **figures)
    if found.available < MEMORY_IN_USE:
        return note("memory", "memory_busy", "", **figures)
    return ok("memory", "memory_found", "", **figures)


def disk(home: Path) -> Finding:
    nearest = next((folder for folder in (home, *home.parents) if os.path.exists(folder)), None)  # noqa: PTH110
    if nearest is None or not nearest.is_dir() or not os.access(nearest, os.W_OK):
        return problem("disk", "unwritable", str(home))
    free = shutil.disk_usage(nearest).free
    if free < LEAST_DISK:
        return problem("disk", "disk_full", str(home), free=free / GIGABYTE)
    return ok("disk", "disk_found", free=free / GIGABYTE)


def databases(home: Path) -> Finding:
    from local_tools.library.database import is_sound  # brings numpy, so only once the processor has passed

    try:
        files = sorted([*home.glob("people.db"), *home.glob("content/*/content.db")])
        damaged = [file.name for file in files if not is_sound(file)]
    except (OSError, sqlite3.Error) as error:
        return problem("database", "database_unreadable", str(error))
    if damaged:
        return problem("database", "database_damaged", names=", ".join(damaged))
    return ok("database", "database_sound" if files else "database_new")


def configuration(home: Path) -> tuple[Finding, settings.Settings]:
    """The defaults stand in for settings that cannot be read."""
    try:
        if preset := os.environ.get("LINEHAND_PRESET"):
            settings.Settings.model_validate(settings.read_preset(Path(preset)).settings)
        return ok("settings", "settings_read"), settings.load(home)
    except (ValueError, OSError) as error:
        return problem("settings", "settings_bad", " ".join(str(error).split())[:300]), settings.Settings()


def model_files(models: Models) -> Iterator[Finding]:
    for role in ROLES:
        try:
            models.manifest(role)
        except ModelUnavailable as missing:
            yield (note if role in OPTIONAL_ROLES else problem)("models", "as_given", text=missing.text)
        for model in models.store.in_use(role):
            try:
                models.store.verify(model, thorough=True)
            except ModelUnavailable as damaged:
                yield problem("models", "as_given", text=damaged.text)
            else:
                yield ok("models", "model_intact", name=model.name, languages=", ".join(model.languages))
