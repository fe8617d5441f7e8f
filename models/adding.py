"""Installs a model from a file or folder on this machine."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from models.catalogue import Role, catalogue
from models.convert import convert
from models.errors import ModelError
from models.loader import free_unused, open_model
from models.store import Manifest, ModelStore

# Other formats of the same weights, and what git or a download left behind.
_UNUSED = shutil.ignore_patterns(".*", "onnx", "openvino", "*.h5", "*.msgpack", "*.ot")


def add_local(store: ModelStore, path: Path, name: str | None = None, languages: Sequence[str] = ()) -> Manifest:
    """Copy a model in, once it has been seen to load. It is not used until it is chosen, unless it is the only one."""
    path = path.resolve()
    role, conversion = _recognise(path)
    name = name or "-".join(re.findall(r"[\w.]+", path.stem if path.is_file() else path.name))[:64].strip(".-")
    # Stored vectors are known by their model's name, so another model cannot take it over.
    if name.casefold() in catalogue() or store.holds(name, thorough=True):
        raise ModelError("name_taken", name=name)
    spoken = tuple(languages) or (("en",) if role in ("reranking", "speaking") else ("en", "zh"))
    model = Manifest(name=name, role=role, licence="See its source", languages=spoken, origin=path.name)
    with store.installing(model) as staged:
        try:
            _copy(path, staged, conversion)
            open_model(staged, model)
        except OSError as error:
            if error.errno:
                raise
            raise ModelError("unusable", path=path, role=role, detail=error) from error
        except Exception as error:  # each native library has its own kinds
            raise ModelError("unusable", path=path, role=role, detail=str(error).partition("\n")[0][:200]) from error
        finally:
            free_unused()
    return store.named(name)


def _copy(path: Path, staged: Path, conversion: str | None) -> None:
    if conversion:
        convert(conversion, path, staged)
    elif path.is_dir():
        shutil.copytree(path, staged, ignore=_UNUSED, dirs_exist_ok=True, copy_function=shutil.copyfile)
    elif path.suffix.lower() == ".gguf":
        shutil.copyfile(path, staged / "model.gguf")
    else:
        shutil.copyfile(path, staged / "voice.onnx")
        shutil.copyfile(f"{path}.json", staged / "voice.onnx.json")


def _recognise(path: Path) -> tuple[Role, str | None]:
    """Its role, and the conversion that it needs."""
    if path.is_file() and path.suffix.lower() == ".gguf":
        return "chat", None
    if path.suffix.lower() == ".onnx" and Path(f"{path}.json").is_file():
        return "speaking", None
    if (path / "model.bin").is_file() and (path / "tokenizer.json").is_file():
        return "hearing", None
    try:
        architectures = str(json.loads((path / "config.json").read_bytes())["architectures"])
    except (OSError, ValueError, LookupError, TypeError):
        architectures = ""
    if "Whisper" in architectures:
        return "hearing", "whisper"
    if "ForSequenceClassification" in architectures:
        return "reranking", None
    if (path / "modules.json").is_file():
        return "embedding", None
    raise ModelError("unrecognised", path=path)
