"""Answers of the shapes that the sample plant's usual questions do not give."""

import math

from desktop_app.protocol.events import Answered
from local_tools.answer import Chart, Choice, ResultTable, Series, Source, Status


def answered(question="A question", text="An answer.", status=Status.ANSWERED, **fields):
    return Answered(question=question, text=text, status=status, **fields)


DAYS = tuple(f"2026-06-{day:02}" for day in range(1, 31))
READINGS = tuple(None if day == 9 else 0.955 + math.sin(day * 1.7) / 90 - (day == 20) / 25 for day in range(30))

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


def write_troubled_files(folder):
    """Two logs that disagree, a column that looks personal, and a torn PDF."""
    folder.mkdir(parents=True)
    log = "Date,Kiln,Firings\n2026-06-01,K7,10\n2026-06-02,K7,20\n2026-06-03,K8,30\n2026-06-04,K8,40\n"
    (folder / "firings.csv").write_text(log)
    (folder / "firings final.csv").write_text(log.replace("K7,20", "K7,25"))
    (folder / "staff.csv").write_text("Badge,Hours,Salary\nB1,40,31000\nB2,38,29000\nB3,20,15000\n")
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 and nothing more")
