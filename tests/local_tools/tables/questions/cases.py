"""Questions in both languages, each with the cells of its answer as plain Python works them out."""

from collections import Counter
from datetime import date
from statistics import fmean

from tests.local_tools.tables.questions.works import METERS, RUNS, SPARES, STOPS, pick, ranked, total, totals

YESTERDAY = (date(2026, 7, 14),) * 2
LAST_WEEK = (date(2026, 7, 6), date(2026, 7, 12))
JUNE, JUNE_STOPS = pick(RUNS, month=6), pick(STOPS, month=6)
BY_LINE, BY_DAY = totals(JUNE, "output", "line"), totals(JUNE, "output", lambda run: str(run.day))
BY_MACHINE = ranked(totals(JUNE_STOPS, "minutes", "machine"))
SCRAP_RATES = {line: total(JUNE, "scrap", line=line) / output for line, output in BY_LINE.items()}


def rate(top, bottom, **cells):
    return total(JUNE, top, **cells) / total(JUNE, bottom, **cells)


def stopped(*machines):
    return sum(stop.minutes for stop in JUNE_STOPS if stop.machine in machines)


# A lone value is one row of one cell, and a list is rows in any order. A tuple keeps its order.
CASES = {
    "total": ("total output of line 2 in June", "6月2号线的产量是多少", BY_LINE["Line 2"]),
    "yesterday": (
        "how many did line 3 make yesterday",
        "昨天3号线做了多少",
        total(RUNS, "output", *YESTERDAY, line="Line 3"),
    ),
    "last week": ("night shift scrap last week", "上周夜班报废了多少", total(RUNS, "scrap", *LAST_WEEK, shift="Night")),
    "range": (
        "output from 3 June to 9 June",
        "6月3日到6月9日的产量",
        total(RUNS, "output", date(2026, 6, 3), date(2026, 6, 9)),
    ),
    "quarter": ("electricity used in Q2", "二季度用了多少电", total(METERS, "used", last=date(2026, 6, 30))),
    "filler": (
        "uh can you tell me what line two made last month please",
        "那个帮我看一下二号线上个月产量多少啊",
        BY_LINE["Line 2"],
    ),
    "slang": ("how many did we bang out in June", "6月一共干了多少", sum(BY_LINE.values())),
    "slang for scrap": (
        "how many did line 1 chuck out in June",
        "6月1号线做废了多少",
        total(JUNE, "scrap", line="Line 1"),
    ),
    "trade's goods": ("how many tiles did line 1 make in June", "6月1号线烧了多少件", BY_LINE["Line 1"]),
    "slip": ("ouptut of line 2 in June", "6月2号线的产亮", BY_LINE["Line 2"]),
    "average": ("average downtime per stop in June", "6月平均每次停机多久", fmean(s.minutes for s in JUNE_STOPS)),
    "daily average": ("average daily output in June", "6月平均每天产量多少", fmean(BY_DAY.values())),
    "extreme": ("longest stop in June", "6月最长的一次停机是多久", max(s.minutes for s in JUNE_STOPS)),
    "count": ("how many stops were there in June", "6月停机多少次", len(JUNE_STOPS)),
    "count of a kind": ("how many jams in June", "6月卡料几次", len(pick(JUNE_STOPS, reason="Jam"))),
    "distinct": ("how many different machines went down in June", "6月有几台设备停过机", len(BY_MACHINE)),
    "yield": ("yield of line 1 in June", "6月1号线的良率", rate("good", "output", line="Line 1")),
    "scrap rate": ("scrap rate in June", "6月的报废率", rate("scrap", "output")),
    "attainment": (
        "plan attainment of line 3 in June",
        "6月3号线的计划达成率",
        rate("output", "target", line="Line 3"),
    ),
    "share": (
        "what share of June output came from line 1",
        "6月1号线产量占比多少",
        BY_LINE["Line 1"] / sum(BY_LINE.values()),
    ),
    "mttr": ("MTTR of M-101 in June", "M-101 6月的MTTR", fmean(s.minutes for s in pick(JUNE_STOPS, machine="M-101"))),
    "look-up": ("how many drive belts are in stock", "传动皮带还有多少库存", 2),
    "where": ("where is the thermocouple kept", "热电偶放在哪", "B-02"),
    "who makes": ("who is the manufacturer of the kiln", "窑炉是哪个厂家的", "Bosch"),
    "value of stock": ("total value of spares stock", "备件库存总价值多少", sum(s.stock * s.price for s in SPARES)),
    "threshold": (
        "how many stops over 100 minutes in June",
        "6月超过100分钟的停机有几次",
        sum(s.minutes > 100 for s in JUNE_STOPS),
    ),
    "threshold in hours": (
        "how many stops longer than 2 hours in June",
        "6月超过两小时的停机有几次",
        sum(s.minutes > 120 for s in JUNE_STOPS),
    ),
    "threshold on days": (
        "how many days in June was output above 6200",
        "6月有几天产量超过6200",
        sum(n > 6200 for n in BY_DAY.values()),
    ),
    "listed by threshold": ("which machines are over 60 kW", "哪些设备功率超过60kW", [["M-101"], ["M-102"]]),
    "negation": ("June output except line 2", "6月除了2号线的产量", BY_LINE["Line 1"] + BY_LINE["Line 3"]),
    "below minimum": ("which spares are below minimum", "哪些备件低于安全库存", [["Drive Belt"], ["Oil Filter"]]),
    "run out": ("which spares are out of stock", "哪些备件没货了", "Oil Filter"),
    "had none": ("which machines had no downtime in June", "6月哪些设备没有停过机", "M-302"),
    "most": ("which machine had the most downtime in June", "6月哪台设备停机时间最长", [BY_MACHINE[0]]),
    "least": ("which line had the lowest output in June", "6月哪条线产量最低", ranked(BY_LINE)[-1:]),
    "top": ("top 3 machines by downtime in June", "6月停机时间最长的三台设备", tuple(BY_MACHINE[:3])),
    "worst rate": ("which line had the worst scrap rate in June", "6月哪条线报废率最高", ranked(SCRAP_RATES)[:1]),
    "best day": ("which day in June had the highest output", "6月哪天产量最高", ranked(BY_DAY)[:1]),
    "commonest": (
        "most common downtime reason in June",
        "6月最常见的停机原因",
        Counter(s.reason for s in JUNE_STOPS).most_common(1),
    ),
    "breakdown": ("June output by line", "6月各产线的产量", list(BY_LINE.items())),
    "rate by group": ("scrap rate by line in June", "6月各产线的报废率", list(SCRAP_RATES.items())),
    "trend": ("scrap by month", "每个月的报废数", tuple(totals(RUNS, "scrap", lambda run: f"{run.day:%Y-%m}").items())),
    "side by side": (
        "compare line 1 and line 3 output in June",
        "对比6月1号线和3号线的产量",
        [("Line 1", BY_LINE["Line 1"]), ("Line 3", BY_LINE["Line 3"])],
    ),
    "latest": ("when did M-102 last go down", "M-102最近一次停机是什么时候", str(pick(STOPS, machine="M-102")[-1].day)),
    "next": ("when is the next maintenance due on the dryer", "干燥机下次保养是什么时候", "2026-07-25"),
    "overdue": ("which machines are overdue for maintenance", "哪些设备保养逾期了", [["M-101"], ["M-301"]]),
    "hours": ("June downtime in hours", "6月停机多少小时", total(JUNE_STOPS, "minutes") / 60),
    "megawatt hours": ("June electricity in MWh", "6月用电多少兆瓦时", total(METERS, "used", month=6) / 1000),
    "join by name": ("downtime of the kiln in June", "6月窑炉停机多久", stopped("M-102")),
    "join by line": ("line 1 downtime in June", "6月1号线停机多久", stopped("M-101", "M-102")),
    "join by maker": ("downtime of Siemens machines in June", "6月西门子的设备停机多久", stopped("M-101", "M-201")),
    "across tables": (
        "electricity per piece of output in June",
        "6月每件产量的用电量",
        total(METERS, "used", month=6) / sum(BY_LINE.values()),
    ),
    "dependent": (
        "scrap in June on the line with the highest output in June",
        "6月产量最高的那条线6月报废了多少",
        total(JUNE, "scrap", line=ranked(BY_LINE)[0][0]),
    ),
}
