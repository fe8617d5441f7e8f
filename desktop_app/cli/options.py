from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """What every command is given."""

    home: Path
