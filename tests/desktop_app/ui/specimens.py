"""Answers of the shapes that the sample plant's usual questions do not give."""

import math

from desktop_app.protocol.events import Answered
from local_tools.answer import Chart, Chip, Choice, ResultTable, Series, Source, Status


def answered(question="A question", text="An answer.", status=Status.ANSWERED, **fields):
    return Answered(question=question, text=text, status=status, **fields)


DAYS = tuple(f"2026-06-{day:02}" for day in range(1, 31))
READINGS = tuple(None if day == 9 else 0.955 + math.sin(day * 1.7) / 90 - (day == 20) / 25 for day in range(30))
CAUSES = ("Changeover", "No rims", "Spoke feeder jam", "Air pressure low", "Meeting", "Other")

TREND = answered(
    "Pass rate by day",
    "The pass rate was lowest on 21 June. There is no record for 10 June.",
    notes=("There is no record for 10 June.",),
    table=ResultTable(columns=("Day", "Pass rate"), rows=tuple(zip(DAYS, READINGS, strict=True)), units=(None, "%")),
    chart=Chart(
        kind="line",
        title="Pass rate",
        labels=DAYS,
        series=(Series(name="Pass rate", values=READINGS, marked=(20,)),),
        unit="%",
        limits={"Lower limit": 0.93},
    ),
    sources=tuple(Source(file=f"Log {month}.xlsx", path=f"/plant/Log {month}.xlsx") for month in range(1, 6)),
)
PARETO = answered(
    "Pareto of downtime",
    "Three causes make up 80% of the downtime.",
    chart=Chart(
        kind="pareto",
        title="Downtime",
        labels=CAUSES,
        series=(
            Series(name="Minutes", values=(410, 240, 150, 100, 60, 40)),
            Series(name="Running share", values=(0.41, 0.65, 0.8, 0.9, 0.96, 1)),
        ),
        unit="min",
    ),
    chips=(Chip(kind="measure", label="Downtime"), Chip(kind="group", label="By cause")),
    explanation="Changeovers took longest.",
)
COMPARISON = answered(
    "Change in output",
    "Cell 2 fell.",
    chart=Chart(
        kind="bar",
        title="Change",
        labels=("Cell 1", "Cell 2", "Cell 3"),
        series=(Series(name="May", values=(120, -45, 80)), Series(name="June", values=(95, -70, None))),
    ),
)
QUESTION_BACK = answered(
    "duds last month",
    "I don't know “duds”. Which do you mean?",
    Status.CLARIFY,
    choices=(
        Choice(label="Rejected", ask="Wheels rejected last month", teaches=("duds", "Rejected")),
        Choice(label="Passed", ask="Wheels passed last month", teaches=("duds", "Passed")),
    ),
)
