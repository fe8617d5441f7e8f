"""Questions about the sample plant, with answers worked out from its clean records."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from desktop_app.sample import writing
from desktop_app.sample.records import CELLS, PARTS, Records, month_start, records
from local_tools.answer import Answer, Cell, Status
from local_tools.language.normalise import Language, fold


@dataclass(frozen=True)
class SampleQuestion:
    ask: str
    language: Language
    file: str
    rows: tuple[tuple[Cell, ...], ...] = ()  # of a computed answer, in any order
    page: int | None = None  # of a quoted one
    says: str = ""

    def is_met_by(self, answer: Answer) -> bool:
        if answer.status is not Status.ANSWERED or not answer.sources:
            return False
        if self.page:
            first = answer.sources[0]
            return (first.file, first.page) == (self.file, self.page) and _bare(self.says) in _bare(answer.text)
        given = answer.table.rows if answer.table else ()
        return len(given) == len(self.rows) and all(any(_holds(row, wanted) for row in given) for wanted in self.rows)


def _bare(text: str) -> str:
    return fold(text).replace(" ", "")


def _holds(row: tuple[Cell, ...], wanted: tuple[Cell, ...]) -> bool:
    return all(any(_same(cell, other) for other in row) for cell in wanted)


def _same(one: Cell, other: Cell) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-6)
    return one == other


def sample_questions(today: date) -> list[SampleQuestion]:
    made = records(today)
    return [*_wheel_shop(made, today), *_paint_shop(made, today), *MANUAL_QUESTIONS]


def _in_last_month(day: date, today: date) -> bool:
    return month_start(day) == month_start(today, 1)


def _wheel_shop(made: Records, today: date) -> list[SampleQuestion]:
    month = [row for row in made.wheels if _in_last_month(row.day, today)]
    built = sum(row.built for row in month if row.cell == "Cell 2")
    rejected = tuple((cell, sum(row.rejected for row in month if row.cell == cell)) for cell in CELLS)
    yesterday = sum(row.passed for row in made.wheels if row.day == today - timedelta(days=1))
    minutes: Counter[str] = Counter()
    for stoppage in made.stoppages:
        if _in_last_month(stoppage.day, today):
            minutes[stoppage.cause] += stoppage.minutes
    part = PARTS[5]
    return [
        SampleQuestion("How many wheels were built in Cell 2 last month?", "en", writing.WHEEL_LOG, ((built,),)),
        SampleQuestion("Wheels rejected by cell last month", "en", writing.WHEEL_LOG, rejected),
        SampleQuestion("How many wheels passed yesterday?", "en", writing.WHEEL_LOG, ((yesterday,),)),
        SampleQuestion("Downtime by cause last month", "en", writing.STOPPAGES, tuple(minutes.items())),
        SampleQuestion(f"How many {part.number} are on hand?", "en", writing.STORE, ((part.on_hand,),)),
    ]


def _paint_shop(made: Records, today: date) -> list[SampleQuestion]:
    month = [row for row in made.frames if _in_last_month(row.day, today)]
    booth = [row for row in month if row.booth == "1号喷房"]
    sprayed, passed = sum(row.sprayed for row in booth), sum(row.passed for row in booth)
    reworked: Counter[str] = Counter()
    for row in month:
        reworked[row.colour] += row.reworked
    powder = sum(row.kilograms for row in made.powder if row.name == "聚酯色粉" and _in_last_month(row.day, today))
    return [
        SampleQuestion("上个月1号喷房的喷涂数量是多少", "zh", writing.PAINT_LOG, ((sprayed,),)),
        SampleQuestion("上个月1号喷房的合格率", "zh", writing.PAINT_LOG, ((passed / sprayed,),)),
        SampleQuestion("上个月各颜色的返工数量", "zh", writing.PAINT_LOG, tuple(reworked.items())),
        SampleQuestion("上个月聚酯色粉的领用量", "zh", writing.POWDER_LOG, ((powder,),)),
    ]


MANUAL_QUESTIONS = (
    SampleQuestion("What does alarm T23 mean on the TS-40?", "en", writing.TRUING_MANUAL, page=4, says="stalled"),
    SampleQuestion("What air supply pressure does the TS-40 need?", "en", writing.TRUING_MANUAL, page=2, says="0.55"),
    SampleQuestion("How do I replace the probe tip on the TS-40?", "en", writing.TRUING_MANUAL, page=3, says="2.5 N"),
    SampleQuestion("喷粉柜报警P12怎么处理", "zh", writing.BOOTH_MANUAL, page=4, says="刮除挂钩"),
    SampleQuestion("PF-200的滤芯多久更换一次", "zh", writing.BOOTH_MANUAL, page=3, says="1800"),
    SampleQuestion("PF-200的喷枪电压是多少", "zh", writing.BOOTH_MANUAL, page=2, says="65 kV"),
)
