"""A plan in the making: one reading's links, and what has been made of them so far."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

from local_tools.language.phrases import Phrases
from local_tools.tables.catalogue import Role
from local_tools.tables.linking.attribute import Attribute
from local_tools.tables.linking.grammar import Kind, signals
from local_tools.tables.linking.link import Link
from local_tools.tables.linking.question import Question
from local_tools.tables.linking.view import View
from local_tools.tables.query import plan as p

Option = TypeVar("Option")
Use = Literal["asked", "bare", "each", "by", "one", "counted"]
PHRASES = Phrases(Path(__file__).with_name("phrases.toml"))
RANKING = (Kind.MOST, Kind.LEAST, Kind.BEST, Kind.WORST)
SHARING = (Kind.SHARE, Kind.AS_SHARE, Kind.RATE)
ASKING_HOW_MUCH = (Kind.AMOUNT, Kind.COUNT_OF)
# What each word wants of the column after it.
USES: dict[Kind, Use] = {
    Kind.EACH: "each",
    Kind.BY: "by",
    Kind.ONE: "one",
    Kind.COUNT_OF: "counted",
    Kind.AMOUNT: "counted",
    Kind.WHICH: "asked",
}
# Words that may stand between a shaping word and what it shapes.
CLEAR = frozenset(
    {Kind.LOOSE, Kind.COUNTED_IN, Kind.CLASSIFIER, Kind.THAT, Kind.ALL, Kind.DISTINCT, Kind.ONLY, Kind.IT, Kind.REST}
)


class Misfit(Exception):
    """These links make no plan. A `reason` is one that the worker can be told."""

    def __init__(self, reason: str = "", link: Link | None = None, attribute: Attribute | None = None) -> None:
        self.reason, self.link, self.attribute = reason, link, attribute


@dataclass
class Filter:
    condition: p.Condition
    link: Link
    attribute: Attribute | None = None
    label: str = ""  # what a comparison calls it


@dataclass
class Subject:
    """What rows are grouped by, listed by, or counted."""

    of: p.Expression
    label: str
    role: Use
    link: Link
    attribute: Attribute | None = None

    @property
    def output(self) -> p.Output:
        return p.Output(self.label, self.of)

    @property
    def is_time(self) -> bool:
        return isinstance(self.of, p.Bucket)

    @property
    def is_group(self) -> bool:
        return self.role in ("each", "by")

    @property
    def is_shift(self) -> bool:
        return bool(self.attribute and "shift" in self.attribute.concepts)


@dataclass
class Threshold:
    """A condition on a figure, which is one row's or a group's according to what is asked."""

    measure: Attribute | None  # none where records are counted
    relation: p.Relation
    bound: Attribute | p.Expression | None  # none for the average of whatever is tested
    link: Link
    counted: p.Expression | None = None
    per_record: bool = False
    or_blank: bool = False
    either: bool = False  # joined to the one before by "or"


@dataclass
class Draft:
    question: Question
    view: View
    links: Sequence[Link]  # in order, less the filler
    script: Sequence[int] = ()  # which option to take at each choice
    cost: float = 0
    used: set[Link] = field(default_factory=set)
    taken: list[int] = field(default_factory=list)
    forks: list[list[int]] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    alternatives: list[list[Filter]] = field(default_factory=list)  # several values or periods of one thing
    thresholds: list[Threshold] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    tested: list[Link] = field(default_factory=list)  # the columns that thresholds are on
    modifiers: set[Link] = field(default_factory=set)  # column words that only describe the next
    date: Attribute | None = None
    measures: list[Attribute] = field(default_factory=list)
    charges: list[str] = field(default_factory=list)  # what was odd about it, by name
    doubts: list[str] = field(default_factory=list)  # any of these makes it a question back
    per_record: bool = False  # a share is of the records, and not of a measure
    strained: bool = False  # worth trying as two questions, one inside the other

    def charge(self, oddity: str, cost: float) -> None:
        """The cost steers the search. The judge also knows the oddity by its name."""
        self.cost += cost
        self.charges.append(oddity)

    def doubt(self, reason: str) -> None:
        self.doubts.append(reason)

    @cached_property
    def _kinds(self) -> frozenset[Kind]:
        return frozenset(link.kind for link in self.links)

    def has(self, *kinds: Kind) -> bool:
        return not self._kinds.isdisjoint(kinds)

    def every(self, *kinds: Kind) -> list[Link]:
        return [link for link in self.links if link.kind in kinds] if self.has(*kinds) else []

    def free(self, *kinds: Kind) -> list[Link]:
        return [link for link in self.every(*kinds) if link not in self.used]

    def take(self, *kinds: Kind) -> list[Link]:
        found = self.free(*kinds)
        self.used.update(found)
        return found

    def use(self, *links: Link | None) -> None:
        self.used.update(link for link in links if link)

    def columns(self, *roles: Role) -> list[Link]:
        return [link for link in self.free(Kind.COLUMN) if link.of.role in roles]

    def before(self, link: Link, over: Collection[Kind] = CLEAR) -> Link | None:
        return next((other for other in self.links[: self.links.index(link)][::-1] if other.kind not in over), None)

    def after(self, link: Link, over: Collection[Kind] = CLEAR) -> Link | None:
        return next((other for other in self.links[self.links.index(link) + 1 :] if other.kind not in over), None)

    def between(self, first: Link, second: Link) -> Sequence[Link]:
        low, high = sorted((self.links.index(first), self.links.index(second)))
        return self.links[low + 1 : high]

    def said(self, link: Link) -> str:
        return self.question.lattice.said(link.start, link.end) if link.end > link.start else ""

    def paused_between(self, first: Link, second: Link) -> bool:
        return any(first.end <= at <= second.start for at in self.question.lattice.pauses)

    def is_english(self, link: Link) -> bool:
        return self.said(link).isascii()

    def is_plural(self, link: Link) -> bool:
        return self.said(link).endswith("s") and not self.said(link).endswith("ss")

    def is_event(self, link: Link | None) -> bool:
        """Whether the link ends in a noun that counts records: "stops", as against "downtime"."""
        if not link or link.end == link.start:
            return False
        noun = self.question.lattice.pieces[link.end - 1]
        return (noun.isascii() or link.end - link.start == 1) and signals(noun, Kind.EVENT)

    def atoms(self, *kinds: Kind) -> frozenset[str]:
        return frozenset().union(*(link.atoms for link in self.every(*kinds)))

    def label(self, attribute: Attribute) -> str:
        return attribute.label(self.question.ctx.language)

    def shown(self, attribute: Attribute) -> p.Output:
        return p.Output(self.label(attribute), attribute.row, attribute.unit)

    def subject(self, attribute: Attribute, use: Use, link: Link) -> Subject:
        return Subject(attribute.row, self.label(attribute), use, link, attribute)

    def add(self, subject: Subject, *links: Link | None) -> None:
        """A column that is named twice is one subject, with the use that a word gave it."""
        self.use(*links)
        same = next((at for at, other in enumerate(self.subjects) if other.of == subject.of), None)
        if same is None:
            self.subjects.append(subject)
        elif self.subjects[same].role == "bare":
            self.subjects[same] = subject

    def say(self, key: str, **values: str) -> str:
        return PHRASES.say(key, self.question.ctx.language, **values)

    def pick(self, options: Sequence[tuple[Option, float]], reason: str = "") -> Option:
        """One of several ways on, with its cost. The others are tried in drafts of their own."""
        if not options:
            raise Misfit(reason)
        least = min(cost for _, cost in options)
        near = sorted((option for option in options if option[1] < least + 0.5), key=lambda option: option[1])[:5]
        if len(self.taken) < len(self.script):
            choice = self.script[len(self.taken)]
        else:
            choice = 0
            self.forks += [[*self.taken, other] for other in range(1, len(near))]
        self.taken.append(choice)
        self.cost += near[choice][1]
        return near[choice][0]

    @property
    def where(self) -> tuple[p.Condition, ...]:
        return tuple(dict.fromkeys(each.condition for each in self.filters))

    @property
    def has_period(self) -> bool:
        filters = [*self.filters, *(each for group in self.alternatives for each in group)]
        return any(p.walk(tuple(each.condition for each in filters), p.Within))

    def narrowed_to_one(self, attribute: Attribute) -> bool:
        conditions = (each.condition for each in self.filters if each.attribute is attribute)
        return any(isinstance(c, p.OneOf) and not c.negated and len(c.values) == 1 for c in conditions)


def is_kind(link: Link | None, *kinds: Kind) -> bool:
    return link is not None and link.kind in kinds


def is_column(link: Link | None, *roles: Role) -> bool:
    return link is not None and link.kind is Kind.COLUMN and link.of.role in roles
