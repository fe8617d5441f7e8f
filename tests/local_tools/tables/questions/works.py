"""One small plant, written out in either language, and a worker to ask about it."""

import random
from collections import defaultdict, namedtuple
from dataclasses import replace
from datetime import date, datetime, timedelta

from local_tools.answer import Status, ToolCall
from local_tools.context import ToolContext
from local_tools.language.normalise import language_of
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.tables.dispatch import propose
from local_tools.tables.tools import TOOLS

NOW = datetime(2026, 7, 15, 10)  # a Wednesday
DAYS = [date(2026, 4, 1) + timedelta(days=n) for n in range(105)]

Run = namedtuple("Run", "day line shift product target output good scrap")
Stop = namedtuple("Stop", "day machine reason minutes")
Machine = namedtuple("Machine", "code name line maker power")
Spare = namedtuple("Spare", "code name stock minimum price place")
Job = namedtuple("Job", "machine task last due")
Meter = namedtuple("Meter", "day department used")

CHINESE = {
    "Line 1": "1号线", "Line 2": "2号线", "Line 3": "3号线", "Day": "白班", "Night": "夜班",
    "Floor Tile": "地砖", "Wall Tile": "墙砖", "Roof Tile": "屋面砖",
    "Jam": "卡料", "Overheat": "过热", "Changeover": "换型", "Power Cut": "停电",
    "Press": "压机", "Kiln": "窑炉", "Dryer": "干燥机", "Polisher": "抛光机", "Compressor": "空压机",
    "Siemens": "西门子", "Bosch": "博世",
    "Bearing 6205": "轴承6205", "Drive Belt": "传动皮带", "Oil Filter": "机油滤芯", "Thermocouple": "热电偶",
    "Fuse": "保险丝", "Lubrication": "润滑", "Calibration": "校准", "Glazing": "施釉车间", "Packing": "包装车间",
}  # fmt: skip

chance = random.Random(4)
RUNS = []
for day in DAYS:
    for number in (1, 2, 3):
        for shift in ("Day", "Night"):
            output, scrap = chance.randrange(700, 1000) + 90 * number, chance.randrange(5, 20 * number + 10)
            product = chance.choice(("Floor Tile", "Wall Tile", "Roof Tile"))
            RUNS.append(Run(day, f"Line {number}", shift, product, 1050, output, output - scrap, scrap))
MACHINES = [
    Machine("M-101", "Press", "Line 1", "Siemens", 75),
    Machine("M-102", "Kiln", "Line 1", "Bosch", 160),
    Machine("M-201", "Dryer", "Line 2", "Siemens", 45),
    Machine("M-301", "Polisher", "Line 3", "Bosch", 30),
    Machine("M-302", "Compressor", "Line 3", "Siemens", 55),
]
REASONS = ["Jam"] * 5 + ["Overheat"] * 3 + ["Changeover", "Power Cut"]
STOPS = [
    Stop(day, chance.choice(MACHINES[:4]).code, chance.choice(REASONS), minutes)
    for day, minutes in zip(DAYS, chance.sample(range(5, 200), len(DAYS)), strict=True)
]
SPARES = [
    Spare("SP-01", "Bearing 6205", 14, 6, 8.5, "A-01"),
    Spare("SP-02", "Drive Belt", 2, 5, 21.0, "A-02"),
    Spare("SP-03", "Oil Filter", 0, 4, 12.25, "B-01"),
    Spare("SP-04", "Thermocouple", 9, 3, 64.0, "B-02"),
    Spare("SP-05", "Fuse", 40, 20, 1.2, "C-01"),
]
JOBS = [
    Job("M-101", "Lubrication", date(2026, 6, 8), date(2026, 7, 8)),
    Job("M-102", "Calibration", date(2026, 5, 20), date(2026, 8, 20)),
    Job("M-201", "Lubrication", date(2026, 6, 25), date(2026, 7, 25)),
    Job("M-301", "Calibration", date(2026, 3, 30), date(2026, 6, 30)),
]
METERS = [Meter(day, where, chance.randrange(900, 2500)) for day in DAYS for where in ("Glazing", "Packing")]

SHEETS = [
    (
        RUNS,
        "Production|Date|Line|Shift|Product|Target|Output|Good|Scrap",
        "生产日报|日期|产线|班次|产品|计划产量|产量|良品数|报废数",
    ),
    (STOPS, "Downtime|Date|Machine ID|Reason|Downtime (min)", "停机记录|日期|设备编号|停机原因|停机时长(分钟)"),
    (
        MACHINES,
        "Machines|Machine ID|Machine Name|Line|Manufacturer|Power (kW)",
        "设备台账|设备编号|设备名称|产线|厂家|功率(kW)",
    ),
    (
        SPARES,
        "Spares|Part No|Description|Stock|Min Stock|Unit Price (£)|Location",
        "备件库存|备件编号|备件名称|库存|安全库存|单价(元)|库位",
    ),
    (JOBS, "Maintenance|Machine ID|Task|Last Done|Next Due", "保养计划|设备编号|保养项目|上次保养日期|下次保养日期"),
    (METERS, "Energy|Date|Department|Electricity (kWh)", "能耗记录|日期|车间|用电量(kWh)"),
]


def spelt(rows, language):
    return [[CHINESE.get(cell, cell) if language == "zh" else cell for cell in row] for row in rows]


def write_works(plant, language):
    for rows, english, chinese in SHEETS:
        name, *header = (chinese if language == "zh" else english).split("|")
        plant.add(f"{name}.xlsx", {name: [header, *spelt(rows, language)]})


def pick(rows, first=date.min, last=date.max, *, month=None, **cells):
    dated = (row for row in rows if first <= row.day <= last and month in (None, row.day.month))
    return [row for row in dated if all(getattr(row, name) == value for name, value in cells.items())]


def total(rows, column, *days, **cells):
    return sum(getattr(row, column) for row in pick(rows, *days, **cells))


def totals(rows, column, by):
    found = defaultdict(int)
    for row in rows:
        found[by(row) if callable(by) else getattr(row, by)] += getattr(row, column)
    return dict(found)


def ranked(amounts):
    return sorted(amounts.items(), key=lambda entry: -entry[1])


class Worker:
    """Asks in turn, as one conversation."""

    def __init__(self, plant, *, calendar=None, now=NOW, supervisor=False):
        self.ctx = ToolContext(plant.library, None, calendar or PlantCalendar(), now, "en", supervisor=supervisor)

    def ask(self, question):
        """None where the tables make nothing of it."""
        self.ctx = replace(self.ctx, language=language_of(question))
        proposal = propose(self.ctx, question)
        self.ctx = replace(self.ctx, focus=proposal.focus if proposal else {})
        outcome = proposal and proposal.outcome
        return self.call(outcome) if isinstance(outcome, ToolCall) else outcome

    def call(self, call, **more):
        (tool,) = (tool for tool in TOOLS if tool.name == call.tool)
        return tool(self.ctx, **tool.bind(call.arguments | more))

    def answer(self, question):
        answer = self.ask(question)
        assert answer, question
        assert answer.status is Status.ANSWERED, answer.text
        return answer

    def figure(self, question):
        answer = self.answer(question)
        assert len(answer.table.rows) == 1, answer.text
        return answer.table.rows[0][-1]

    def declines(self, question):
        answer = self.ask(question)
        return answer is None or answer.status in (Status.NOT_FOUND, Status.CLARIFY)
