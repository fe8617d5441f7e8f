"""What a date expression says, before it is placed in time.

An expression is a chain of steps from coarse to fine. "The first Friday of March last year" is a year counted
from now, a month selected within it, and a day selected within that.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

_RANKS = {"year": 8, "half": 7, "quarter": 6, "month": 5, "week": 4, "part": 3, "day": 2, "": 1}

# Steps that select within a coarser one: the unit that they give, and the unit that they need.
_SELECTORS = {
    "half": ("half", "year"),
    "quarter": ("quarter", "year"),
    "month": ("month", "year"),
    "day": ("day", "month"),
    "weekday": ("day", "week"),
    "weekend": ("part", "week"),
    "workweek": ("part", "week"),
    "daypart": ("", "day"),
    "nth_weekday": ("day", "month"),
}
_COUNTED = ("nth", "leading", "trailing", "leading_or_past")
_WHOLE_UNITS = ("year", "relative", "last_named", "latest", "next", "ago", "later", "anchored", "anchored_or_now")
_FINAL = ("leading", "trailing", "leading_or_past", "part", "weekend", "workweek")


@dataclass(frozen=True)
class Step:
    kind: str
    n: int = 0
    unit: str = ""
    name: str = ""  # of a part, a time of day or a weekday
    other_n: int | None = None  # where day and month could be either way round

    @property
    def selects(self) -> bool:
        return self.kind in _SELECTORS or self.kind in _COUNTED or self.kind == "part"

    @property
    def gives(self) -> str:
        if self.kind in _SELECTORS:
            return _SELECTORS[self.kind][0]
        return {"year": "year", "part": "part", "same": "", "to_date": ""}.get(self.kind, self.unit)

    @property
    def needs(self) -> str:
        """The unit that this must be selected from, or "" where any coarser one will do."""
        if self.kind in _SELECTORS:
            return _SELECTORS[self.kind][1]
        return self.unit if self.kind == "part" else ""

    @property
    def rank(self) -> int:
        return _RANKS[self.gives]


Chain = tuple[Step, ...]
TODAY = (Step("relative", 0, "day"),)


def chained(steps: Iterable[Step]) -> Chain | None:
    """The steps from coarse to fine, or None where they cannot be one expression."""
    chain = sorted(steps, key=lambda step: -step.rank)
    chain = [step for step in chain if not _repeats(step, chain)]
    return tuple(chain) if all(_fits(outer, inner) for outer, inner in pairwise(chain)) else None


def _repeats(step: Step, chain: list[Step]) -> bool:
    """The weekday of "Tuesday 9 May" and the 那天 of 5月9号那天 add nothing."""
    echo = step.kind == "weekday" or (step.kind.startswith("anchored") and step.n == 0)
    return echo and any(
        other.gives == step.gives and other.kind in ("day", "month", "year", "relative") for other in chain
    )


def _fits(outer: Step, inner: Step) -> bool:
    if inner.rank >= outer.rank or outer.kind in _FINAL:
        return False
    if inner.selects:
        return (outer.selects or outer.kind in _WHOLE_UNITS) and inner.needs in ("", outer.gives)
    if inner.kind == "same":
        return outer.kind in ("year", "relative", "ago", "anchored_or_now")
    under_way = inner.kind == "to_date" or (inner.kind == "relative" and inner.n == 0)
    return under_way and outer.gives == "year" and outer.kind in ("year", "relative")
