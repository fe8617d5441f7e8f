"""From a model as its makers publish it to the form that Linehand runs."""

from __future__ import annotations

import shutil
from pathlib import Path


def convert(kind: str | None, source: Path, target: Path) -> None:
    """Fill the empty folder `target` from the folder `source`, which is left as it is."""
    if kind == "gguf":
        from models.convert.llama import write_gguf

        write_gguf(source, target / "model.gguf")
    elif kind == "whisper":
        from ctranslate2.converters import TransformersConverter

        beside = ["tokenizer.json", "preprocessor_config.json"]
        converter = TransformersConverter(str(source), copy_files=beside)
        converter.convert(str(target), quantization="int8", force=True)
    else:
        shutil.copytree(source, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
