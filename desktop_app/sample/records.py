"""The sample plant's clean records. A day's are the same whenever they are made."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

MONTHS_BACK = 3
CELLS = {"Cell 1": (118, 0.018), "Cell 2": (104, 0.041), "Cell 3": (131, 0.026)}  # wheels a shift, share rejected
MODELS = ("City 26", "Trail 29", "Road 700C", "Cargo 20")
CAUSES = {"Spoke feeder jam": 9, "Waiting for rims": 5, "Wheel size changeover": 4, "Gauge calibration": 2}
BOOTHS = {"1号喷房": (236, 0.034), "2号喷房": (212, 0.058)}
COLOURS = ("哑光黑", "珍珠白", "湖水蓝", "朱砂红")
POWDERS = {"环氧底粉": 18, "聚酯色粉": 34, "透明罩光粉": 11}  # kilograms a day


class Wheels(NamedTuple):
    day: date
    shift: str
    cell: str
    model: str
    built: int
    passed: int
    rejected: int


class Stoppage(NamedTuple):
    day: date
    cell: str
    cause: str
    minutes: int


class Part(NamedTuple):
    number: str
    description: str
    bin: str
    on_hand: int
    reorder_level: int
    unit_cost: float


class Frames(NamedTuple):
    day: date
    shift: str
    booth: str
    colour: str
    sprayed: int
    passed: int
    reworked: int


class Powder(NamedTuple):
    day: date
    name: str
    kilograms: float


PARTS = (
    Part("WP-1010", "Stainless spoke 264 mm", "R1-02", 18400, 8000, 0.11),
    Part("WP-1020", "Stainless spoke 292 mm", "R1-03", 6250, 8000, 0.12),
    Part("WP-1110", "Brass nipple", "R1-07", 31000, 15000, 0.03),
    Part("WP-2040", "Double-wall rim", "R4-01", 742, 400, 9.80),
    Part("WP-3015", "Front hub", "R2-05", 515, 300, 7.45),
    Part("WP-3025", "Rear hub", "R2-06", 268, 300, 14.20),
    Part("WP-4005", "Rim tape", "R3-11", 1930, 1000, 0.35),
    Part("WP-9002", "Runout probe tip", "T1-04", 7, 4, 38.00),
)


@dataclass(frozen=True)
class Records:
    wheels: list[Wheels]
    stoppages: list[Stoppage]
    frames: list[Frames]
    powder: list[Powder]


def month_start(day: date, months_back: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - months_back, 12)
    return date(year, month + 1, 1)


def records(today: date) -> Records:
    """From the start of the third month back, up to yesterday."""
    made = Records([], [], [], [])
    day = month_start(today, MONTHS_BACK)
    while day < today:
        chance = Random(day.toordinal())
        _wheel_shop(day, chance, made)
        _paint_shop(day, chance, made)
        day += timedelta(days=1)
    return made


def _output(chance: Random, usual: int, share_bad: float) -> tuple[int, int, int]:
    made = round(usual * chance.uniform(0.85, 1.12))
    bad = round(made * share_bad * chance.uniform(0.2, 1.8))
    return made, made - bad, bad


def _wheel_shop(day: date, chance: Random, made: Records) -> None:
    for cell, (usual, share_bad) in CELLS.items():
        for shift in ("Day", "Night"):
            made.wheels.append(Wheels(day, shift, cell, chance.choice(MODELS), *_output(chance, usual, share_bad)))
        if chance.random() < 0.35 + 8 * share_bad:
            cause = chance.choices(list(CAUSES), list(CAUSES.values()))[0]
            made.stoppages.append(Stoppage(day, cell, cause, chance.randint(6, 55)))


def _paint_shop(day: date, chance: Random, made: Records) -> None:
    for booth, (usual, share_bad) in BOOTHS.items():
        for shift in ("白班", "夜班"):
            made.frames.append(Frames(day, shift, booth, chance.choice(COLOURS), *_output(chance, usual, share_bad)))
    made.powder.extend(Powder(day, name, round(usual * chance.uniform(0.8, 1.2), 1)) for name, usual in POWDERS.items())
