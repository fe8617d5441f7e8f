"""Every setting, declared once. A home keeps those that were changed in `settings.toml`."""

from __future__ import annotations

import locale
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError
from pydantic.fields import FieldInfo

from desktop_app.protocol import first_problem
from local_tools.answer import Frozen, Json
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.limits import Limits

FILE_NAME = "settings.toml"
Model = TypeVar("Model", bound=BaseModel)


class BadSettings(ValueError):
    """Settings that cannot be used. The message names the one at fault."""


class Station(Frozen):
    sign_in: bool = Field(
        default=False, description="Let workers sign in by name or badge, each with a private history."
    )
    idle_minutes: float = Field(
        default=5,
        gt=0,
        le=1440,
        description="After this, follow-ups lapse, the worker is signed out and the PIN locks again.",
    )
    learn_words: bool = Field(default=True, description="Remember the meaning that a worker picks for an unknown word.")
    history_days: int = Field(default=365, ge=1, le=36_500, description="How long answers stay in the history.")
    pin_attempts: int = Field(default=5, ge=1, le=100, description="Wrong PINs in a row before a wait.")
    pin_wait_minutes: float = Field(
        default=5, gt=0, le=1440, description="That wait. It doubles with each further wrong PIN."
    )
    large_import_files: int = Field(
        default=200, ge=1, description="An import of this many files first unloads other models."
    )
    large_import_megabytes: int = Field(default=100, ge=1, description="So does an import of this size.")


class Window(Frozen):
    theme: Literal["system", "light", "dark"] = Field(default="system", description="The window's colours.")
    text_scale: float = Field(default=1.0, ge=0.75, le=2, description="The size of text, as a multiple of the usual.")


class Voice(Frozen):
    language: Literal["auto", "en", "zh"] = Field(default="auto", description="The language that workers speak.")
    microphone: str = Field(default="", description="The microphone's id. Empty means the system's default.")
    talk_key: str = Field(default="F9", description="The key, foot switch or headset button to talk with.")
    speak: Literal["spoken", "always", "never"] = Field(
        default="spoken", description="Which questions get a spoken answer."
    )


class Settings(Frozen):
    language: Literal["auto", "en", "zh"] = Field(
        default="auto", description="The language of the window and of messages. `auto` follows the system."
    )
    station: Station = Field(default_factory=Station)
    window: Window = Field(default_factory=Window)
    voice: Voice = Field(default_factory=Voice)
    calendar: PlantCalendar = Field(default_factory=PlantCalendar)
    limits: Limits = Field(default_factory=Limits)


class Folder(Frozen):
    path: str = Field(min_length=1)
    restricted: bool = False


class Preset(Frozen):
    """One file that sets up many stations alike."""

    settings: Json = Field(default_factory=dict)
    folders: tuple[Folder, ...] = ()


def declared(model: type[BaseModel] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Each setting's dotted name and declaration."""
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from declared(field.annotation, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def dotted(values: Json, prefix: str = "") -> Json:
    flat: Json = {}
    for name, value in values.items():
        flat |= dotted(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat


def load(home: Path) -> Settings:
    path = home / FILE_NAME
    return _checked(Settings, _read(path), path) if path.exists() else Settings()


def change(home: Path, values: Json) -> Settings:
    """Save these dotted settings, all or none. `None` restores a default."""
    import tomlkit

    from local_tools.library.atomic import replace_file

    values = dotted(values)
    if unknown := values.keys() - dict(declared()).keys():
        name = min(unknown)[:80]
        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, dict(declared()), n=1))
        raise BadSettings(f"There is no setting named {name}.{hint}")
    saved = dotted(_read(home / FILE_NAME)) if (home / FILE_NAME).exists() else {}
    nested: Json = {}
    for name, value in (saved | values).items():
        section, _, key = name.rpartition(".")
        if value is not None:
            (nested.setdefault(section, {}) if section else nested)[key] = value
    settings = _checked(Settings, nested, home / FILE_NAME)
    replace_file(home / FILE_NAME, tomlkit.dumps(settings.model_dump(mode="json", exclude_defaults=True)).encode())
    return settings


def read_preset(path: Path) -> Preset:
    return _checked(Preset, _read(path), path)


def _read(path: Path) -> Json:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise BadSettings(f"{path} cannot be read as TOML in UTF-8: {error}") from None


def _checked(model: type[Model], values: Json, path: Path) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise BadSettings(f"{path.name}: {first_problem(error)}.") from None


def system_language() -> Literal["en", "zh"]:
    name = (locale.getlocale()[0] or "").lower()
    return "zh" if name.startswith(("zh", "chinese")) else "en"
