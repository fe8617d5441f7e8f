"""Starts an installed Linehand, with the models and the preset that were installed beside it."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def shield_from_other_pythons() -> None:
    """Linehand starts more of its own Python, which must not find the packages of another on this PC."""
    for name in [name for name in os.environ if name.startswith("PYTHON")]:
        del os.environ[name]
    os.environ["PYTHONNOUSERSITE"] = "1"
    if sys.flags.utf8_mode:
        os.environ["PYTHONUTF8"] = "1"


def can_serve(models: Path) -> bool:
    """Whether the folder holds a model, or this user could put one there."""
    with suppress(OSError):
        if any(models.glob("*/linehand-model.json")):
            return True
        trial = models / f".trial-{os.getpid()}"
        trial.mkdir(parents=True)
        trial.rmdir()
        return True
    return False


def use_station_files(installed: Path) -> None:
    if "LINEHAND_MODELS" not in os.environ and can_serve(installed / "models"):
        os.environ["LINEHAND_MODELS"] = str(installed / "models")
    if (installed / "preset.toml").is_file():
        os.environ.setdefault("LINEHAND_PRESET", str(installed / "preset.toml"))


if __name__ == "__main__":
    shield_from_other_pythons()
    use_station_files(Path(sys.prefix).parent)

    from desktop_app.cli import main

    main()
