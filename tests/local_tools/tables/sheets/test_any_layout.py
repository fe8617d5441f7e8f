"""Random clean tables, saved in random mixes of untidy layouts, come back as they were."""

import os
import random
from collections import Counter
from datetime import date, timedelta
from itertools import groupby

import pytest

SEEDS = int(os.environ.get("LINEHAND_LAYOUT_SEEDS", 60))
WORDS = {
    "en": {
        "date": "Date",
        "title": "Ridge Works - Daily Output",
        "total": ("Total", "TOTAL:", "Grand Total", "Sum", "All", "Plant total", "Total for month", "MONTH TO DATE"),
        "subtotal": ("Subtotal", "Day total", "Sub-total", "Total day", None),
        "void": "VOID",
        "remarks": "Remarks",
        "footer": "Checked by: ______",
        "heading": "Quantity",
        "months": ["{:%B %Y}", "{:%b-%y}", "{:%Y-%m}", "{:%Y%m}", "{:%m-%Y}", "{:%b%Y}", "{:%Y_%m}"],
        "labels": {"Line": ["Line 1", "Line 2", "Line 7"], "Product": ["Blue Tile", "Ridge Cap", "Paver 60"]},
        "numbers": ["Fired", "Broken", "Clay used"],
        "spellings": ["{:%Y-%m-%d}", "{:%d.%m.%Y}", "{:%d-%b-%y}", "{:%B %d, %Y}", "{:%a %d %b %Y}", "{:%d %b}"],
    },
    "zh": {
        "date": "日期",
        "title": "某某陶瓷有限公司产量日报表",
        "total": ("合计", "总 计", "合计：", "本月累计", "全月", "月度汇总", "合计(件)"),
        "subtotal": ("小计", "当日合计", "日小计", None),
        "void": "作废",
        "remarks": "备注",
        "footer": "制表：统计员",
        "heading": "数量",
        "months": ["{0.year}年{0.month}月", "{:%y年%m月}", "{:%Y.%m}", "{:%Y%m}", "{0.year}年{0.month}月份"],
        "labels": {"产线": ["A线", "B线", "C线"], "品名": ["釉面砖", "仿古砖", "T60地砖"]},
        "numbers": ["出窑数", "破损数", "用泥量"],
        "spellings": [
            "{:%Y/%m/%d}",
            "{:%Y.%m.%d}",
            "{0.year}年{0.month}月{0.day}日",
            "{0.month}月{0.day}日",
            "{:%Y%m%d}",
        ],
    },
}


class Clerk:
    """Saves one clean table with habits that the seed picks."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.words = words = WORDS[chance.choice(list(WORDS))]
        self.labels = list(words["labels"])[: chance.randint(1, 2)]
        self.wide = chance.random() < 0.3
        self.numbers = words["numbers"][: chance.randint(1, 2 if self.wide else 3)]
        self.month, self.subtotal = chance.choice(words["months"]), chance.choice(words["subtotal"])
        self.csv = chance.random() < 0.35
        habits = "title heading once merge subtotal total void unfilled footer smudge text gaps margin"
        habits += " reorder by_line newest_first aside"
        self.habits = {habit for habit in habits.split() if chance.random() < 0.4}
        start = date(2025, chance.choice([3, 11, 12]), chance.randint(5, 25))
        days = sorted(chance.sample([start + timedelta(n) for n in range(50)], chance.randint(14, 24)))
        places = [(line,) for line in words["labels"][self.labels[0]]]
        if len(self.labels) > 1:
            places = [(*line, product) for line in places for product in words["labels"][self.labels[1]][:2]]
        self.records = [
            (day, *place, *(self.number() for _ in self.numbers))
            for day in days
            if sum(other.month == day.month for other in days) > 2
            for place in places
        ]

    def number(self):
        return self.chance.choice([self.chance.randint(1, 9000), self.chance.randint(1, 90000) / 4])

    def label(self, text):
        smudged = "smudge" in self.habits and self.chance.random() < 0.08
        return self.chance.choice([text + " ", " " + text, text.upper(), text.lower()]) if smudged else text

    def figure(self, number):
        return f"{number:,}" if "text" in self.habits and self.chance.random() < 0.5 else number

    def files(self):
        months = [list(records) for _, records in groupby(self.records, lambda record: record[0].month)]
        sheets = {}
        for records in months:
            month = self.month.format(records[0][0])
            by_line = "by_line" in self.habits and len(self.labels) > 1
            for line in self.words["labels"][self.labels[0]] if by_line else [None]:
                own = [(record[0], *record[2:]) for record in records if record[1] == line] if line else records
                sheets[f"{line} {month}" if line else month] = self.sheet(own, self.labels[by_line:], month)
        if self.csv:
            return {f"output {name}.csv": rows for name, rows in sheets.items()}
        return {"output.xlsx": sheets}

    def sheet(self, records, labels, month):
        spelling = self.chance.choice([*self.words["spellings"][: 4 if self.wide else None], None])
        spell = (lambda day: spelling.format(day)) if spelling else (lambda day: day)
        rows = self.across(records, labels, spell) if self.wide else self.down(records, labels, spell)
        if "title" in self.habits:
            rows = [
                [f"{self.words['title']} {month}", *["<"] * (len(rows[0]) - 1)],
                *[[]] * self.chance.randint(0, 2),
                *rows,
            ]
        if "footer" in self.habits:
            rows += [[], [self.words["footer"]]]
        return [[], *([None, *row] for row in rows)] if "margin" in self.habits else rows

    def total(self, word, width, rows):
        return [word, *[None] * (width - 1), *(self.figure(sum(column)) for column in zip(*rows, strict=True))]

    def down(self, records, labels, spell):
        width, habits = 1 + len(labels), self.habits
        order = self.chance.sample(range(len(self.numbers)), len(self.numbers)) if "reorder" in habits else None
        order = order or range(len(self.numbers))
        records = [(*record[:width], *(record[width + at] for at in order)) for record in records]
        records = records[:: -1 if "newest_first" in habits else 1]
        names, keys = [self.numbers[at] for at in order], [self.words["date"], *labels]
        rows = [[*keys, *names, self.words["remarks"]]]
        if "heading" in habits and len(names) > 1:
            rows = [[*keys, self.words["heading"], *["<"] * (len(names) - 1), self.words["remarks"]]]
            rows.append([*["^"] * width, *names, "^"])
        for day, group in groupby(records, lambda record: record[0]):
            group = list(group)
            for at, record in enumerate(group):
                when = "^" if at and "merge" in habits else None if at and "once" in habits else spell(day)
                rows.append([when, *map(self.label, record[1:width]), *map(self.figure, record[width:])])
            if "aside" in habits and self.chance.random() < 0.15:
                rows[-1] += [None] * self.chance.randint(1, 2) + [self.words["title"]]
            if "void" in habits and self.chance.random() < 0.2:
                rows.append([spell(day), *group[0][1:], self.words["void"]])
            if "subtotal" in habits:
                rows.append(self.total(self.subtotal, width, [record[width:] for record in group]))
            rows += [[]] * ("gaps" in habits and self.chance.random() < 0.3)
        rows += [[*[None] * (width + len(names) - 1), 0]] * 3 * ("unfilled" in habits)
        if "total" in habits:
            rows.append(self.total(self.chance.choice(self.words["total"]), width, [r[width:] for r in records]))
        return rows

    def across(self, records, labels, spell):
        width, size = len(labels), len(self.numbers)
        days = sorted({record[0] for record in records})
        spell = (lambda day: day.day) if len(days) > 6 and days[-1].day > 12 and "gaps" in self.habits else spell
        totalled = "subtotal" in self.habits and size == 1
        rows = [
            [
                *labels,
                *(cell for day in days for cell in (spell(day), *["<"] * (size - 1))),
                *[self.words["total"][0]] * totalled,
            ]
        ]
        if size > 1:
            rows.append([*["^"] * width, *self.numbers * len(days)])
        cells = {}
        for record in records:
            cells.setdefault(record[1 : 1 + width], []).extend(record[1 + width :])
        last = None
        for place, numbers in cells.items():
            first = "^" if place[0] == last and self.habits & {"merge", "once"} else self.label(place[0])
            rows.append([first, *place[1:], *map(self.figure, numbers), *[sum(numbers)] * totalled])
            last = place[0]
        if "total" in self.habits:
            rows.append(self.total(self.words["total"][0], width, cells.values()))
        return rows


def caseless(rows):
    return Counter(tuple(cell.lower() if isinstance(cell, str) else cell for cell in row) for row in rows)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_gets_the_clean_table_back(plant, seed):
    clerk = Clerk(seed)
    for name, sheets in clerk.files().items():
        plant.add(name, sheets)
    table = plant.table
    keys = {column.name: column.key for column in table.columns}
    numbers = [column.key for column in table.columns if column.role == "number"]
    if len(numbers) > 1:
        numbers = [keys[name] for name in clerk.numbers]
    rows = plant.rows(table, [table.date, *(keys[name] for name in clerk.labels), *numbers])
    assert caseless(rows) == caseless((str(day), *rest) for day, *rest in clerk.records)
    assert table.column(keys[clerk.labels[0]]).distinct == 3
    assert not plant.said("doubt")


ODDMENTS = [
    *[None] * 12,
    *[0, 1, 2, 3, 12, 31, 2026, 6.1, -5, 1e300, 46000, True, "1,5", "12%", "5 kg", "1:30", "<10", "-", "0012"],
    *[date(2026, 6, 1), date(2026, 6, 2), "6/1", "31/12/2025", "Jan", "Jun-26", "2026年", "3日", "Mon", "08:00", "Q1"],
    *["Date", "Day", "Month", "Year", "日期", "Total", "小计", "Average", "Line 1", "Line 2", "Night", "Plan", "Unit"],
    *["Item", "Qty (pcs)", "Yield %", "Line:", "Note: x", "void", "同上", "kg", "No.", "P-01", "(", "<", "<", "^", "^"],
]


@pytest.mark.parametrize("seed", range(SEEDS // 3))
def test_any_jumble_of_cells_is_read_or_passed_over(plant, seed):
    chance = random.Random(seed)
    for name in ("2026年6月.xlsx", "log.xlsx"):
        sheets = {}
        for sheet in chance.sample(["1", "2", "May", "Line 1", "汇总", "6.1", "Sheet1"], 3):
            width, rows = chance.randint(1, 7), []
            for _ in range(chance.randint(1, 5)):
                row = [chance.choice(ODDMENTS) for _ in range(width)]
                rows += [
                    [chance.choice([cell, cell, chance.randint(0, 9)]) if n else cell for cell in row]
                    for n in range(chance.randint(1, 3))
                ]
            sheets[sheet] = rows
        plant.add(name, sheets)
    for table in plant.tables:
        rows = plant.rows(table)
        assert len(rows) == table.rows
        for column, values in zip(table.columns, zip(*rows, strict=True), strict=False):
            kinds = {"number": float, "label": (str, int), "date": str, "time": str}[column.role]
            assert all(isinstance(value, kinds) for value in values if value is not None)
            if column.role == "date":
                assert all(date.fromisoformat(value[:10]) for value in values if value)
