"""A page as lines of text and ruled lines, whether it was typeset or scanned."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from local_tools.answer import Box

Rule = tuple[float, float, float]  # where it lies, and from where to where it runs


@dataclass(slots=True)
class Line:
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    size: float
    bold: bool = False

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def box(self) -> Box:
        return self.x0, self.y0, self.x1, self.y1


@dataclass
class Sheet:
    number: int
    width: float
    height: float
    lines: list[Line]
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    scanned: bool = False


def bounds(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return round(min(x0), 1), round(min(y0), 1), round(max(x1), 1), round(max(y1), 1)


def join_rules(rules: Iterable[Rule]) -> list[Rule]:
    """Rules that continue one another as one, since tables are often drawn cell by cell."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule[0] - levels[-1][0][0] < 2:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    joined: list[Rule] = []
    for level in levels:
        at = level[0][0]
        for _, start, end in sorted(level, key=lambda rule: rule[1]):
            if joined and joined[-1][0] == at and start <= joined[-1][2] + 2.5:
                joined[-1] = (at, joined[-1][1], max(end, joined[-1][2]))
            else:
                joined.append((at, start, end))
    return [rule for rule in joined if rule[2] - rule[1] > 7]


def level_rows(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that stand level with each other, top to bottom and left to right. Those that touch become one."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and line.middle - rows[-1][0].middle < 0.5 * min(line.size, rows[-1][0].size) + 0.5:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [_join_touching(sorted(row, key=lambda line: line.x0)) for row in rows]


def _join_touching(row: list[Line]) -> list[Line]:
    joined = [row[0]]
    for line in row[1:]:
        last = joined[-1]
        gap = line.x0 - last.x1
        if gap < -line.size and line.text in last.text:
            continue  # printed twice, to look bold
        marker = len(last.text) <= 6 and len(joined) == 1 and sum(map(str.isalpha, last.text)) <= 1
        if gap > (3.5 if marker else 0.9) * line.size:
            joined.append(line)
            continue
        main = max(last, line, key=lambda one: len(one.text))
        text = last.text + " " * (gap > 0.15 * line.size) + line.text
        joined[-1] = Line(text, *bounds([last.box, line.box]), main.size, line.bold and (last.bold or marker))
    return joined
