"""Something of a table that a question can name: a column, or a figure worked out from columns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from local_tools.language.glossary import glossary, singular
from local_tools.language.normalise import LANGUAGES, Language
from local_tools.language.units import Unit, unit_of
from local_tools.tables.catalogue import Column, Role, Table
from local_tools.tables.linking.concepts import GENERIC, OF_DIMENSION
from local_tools.tables.linking.names import Atoms, Name, Reach, name_from, name_of, reach_of, with_broader
from local_tools.tables.query import plan as p

JOINED_COST = 0.3
_SHARES = frozenset(
    {"good", "defect", "attainment", "efficiency", "availability", "oee", "rework", "grade", "first_grade"}
)
# A name of only these says how much, and leaves what of to the table's title.
_BARE = GENERIC | {"weight", "net", "volume", "area", "length"}
_STUFFS = frozenset({"energy", "chemical", "gas", "water", "steam"})  # used up, where a material is only the subject
_CONTENTS = frozenset({"moisture", "humidity", "content", "concentration", "purity", "protein", "fat", "ash", "solids"})


@dataclass(frozen=True, eq=False)
class Attribute:
    names: tuple[Name, ...]
    role: Role
    row: p.Expression  # its value on one row
    total: p.Expression | None = None  # its value over many rows, if that is not simply their average
    unit: str | None = None
    column: Column | None = None
    labels: Mapping[Language, str] = field(default_factory=dict)  # where its header does not do
    joined: bool = False  # belongs to a master list
    cost: float = 0  # of reading a question as meaning it
    needs: Atoms = frozenset()  # what a question must say to mean it
    members: tuple[Attribute, ...] = ()  # the columns that are its kinds, where it is only a heading over them

    def label(self, language: Language) -> str:
        return self.column.name if self.column and not self.labels else self.labels[language]

    @cached_property
    def measured_in(self) -> Unit | None:
        return unit_of(self.unit) if self.unit else None

    @property
    def additive(self) -> bool:
        return isinstance(self.total, p.Aggregate)

    @cached_property
    def concepts(self) -> Atoms:
        """Those of its own names."""
        concepts = frozenset().union(*(name.concepts for name in self.names))
        # "Power (kW)" is a rating, whatever else the word can mean.
        return concepts - {"electricity"} if self.measured_in and self.measured_in.dimension == "power" else concepts

    @cached_property
    def implied(self) -> Atoms:
        """What its unit and the heading above it say of it."""
        texts = (self.column.heading if self.column else "", "" if self.measured_in else self.unit or "")
        atoms = frozenset().union(*(name_of(text).atoms for text in texts))
        dimension = self.measured_in.dimension if self.measured_in else ""
        if self.column and self.column.ratio_of and self.unit == "%":
            atoms |= {"rate"}
        if self._is_money_per_unit:
            atoms |= {"price"}
        return atoms.union(OF_DIMENSION.get(dimension, ()))

    @property
    def _is_money_per_unit(self) -> bool:
        """As "£/kg" is, and "£ per UoM"."""
        above, per, _ = (self.unit or "").partition("/")
        money = unit_of(above) if above else None
        is_per = bool(per) or (self.column is not None and " per " in self.column.name.lower())
        return is_per and money is not None and money.dimension == "money"

    @cached_property
    def kinds(self) -> Atoms:
        return with_broader(self.concepts | self.implied)

    @cached_property
    def reach(self) -> Reach:
        return reach_of(self.implied, 0.15) | reach_of(frozenset().union(*(name.atoms for name in self.names)))

    def is_a(self, *concepts: str) -> bool:
        return not self.kinds.isdisjoint(concepts)

    @property
    def counts_things(self) -> bool:
        """Whether "how many" can mean its sum."""
        dimension = self.measured_in.dimension if self.measured_in else "count"
        return self.additive and dimension == "count" and not self.is_a("duration", "money")

    @property
    def is_percent_reading(self) -> bool:
        """Moisture of 12.4 is given as the sheet has it; a share of something counted is given as a fraction."""
        if not self.column or not self.column.in_points or self.total:
            return False
        # Its own name decides where it says anything, since a heading may cover both kinds.
        says_nothing = all(part.said(frozenset({"rate", *GENERIC})) for part in self.names[0].parts)
        said = self.kinds if says_nothing else with_broader(self.concepts)
        return said.isdisjoint(_SHARES) or not said.isdisjoint(_CONTENTS)

    @property
    def is_flag(self) -> bool:
        column = self.column
        return column is not None and (column.low, column.high, column.distinct) == (0, 1, 2)

    def unsaid(self, atoms: Atoms) -> float | None:
        """How much of its nearest name the atoms leave unsaid; None if they cannot mean it."""
        if not self.needs <= atoms:
            return None
        return min((name.unsaid(atoms) for name in self.names if not name.lacks_decisive(atoms)), default=None)


def attribute_of(table: Table, column: Column, *, joined: bool) -> Attribute:
    cell = p.Field(table.key, column.key)
    total: p.Expression | None = None
    if column.ratio_of:
        total = p.ratio_of_sums(*(p.Field(table.key, key) for key in column.ratio_of))
    elif column.additive and not joined:
        # A master's figure repeats on every joined row, so its sum there means nothing.
        total = p.Aggregate("sum", cell)
    unit = column.unit or (_unit_in(column.name) or _counted_in(column) if column.role is Role.NUMBER else None)
    either = column.name.split(" / ") if " / " in column.name else []
    names = tuple(name_of(text, unit or "") for text in (column.name, *either, *column.aliases))
    names += tuple(name_from(stuff) for stuff in _titled_stuff(table, column))
    twin = sum(other.name == column.name for other in table.columns) > 1
    labels = {}
    if column.heading and (twin or all(part.weight < 0.2 for part in names[0].parts)):
        # Under "Oven 1" and "Oven 2", or where it is only "Qty", a column is known by its heading.
        labels = dict.fromkeys(LANGUAGES, f"{column.heading} {column.name}")
        names = (name_of(labels["en"], unit or ""), *(() if twin else names))
    return Attribute(
        names, column.role, cell, total, unit, column, labels, joined=joined, cost=JOINED_COST if joined else 0
    )


def is_bare(name: Name) -> bool:
    """Whether it is no more than "Qty", "Net weight" or a unit."""
    return all(any(way <= _BARE or min(way)[0] == "@" for way in word.ways) for word in name.parts)


def _titled_stuff(table: Table, column: Column) -> Atoms:
    """In a "Fuel book", "Litres" is the fuel."""
    if not column.additive or column.heading or [column] != list(filter(_is_bare_amount, table.columns)):
        return frozenset()
    titled = name_of(table.name).concepts
    stuffs = frozenset(concept for concept in titled if with_broader([concept]) & _STUFFS)
    is_named = any(stuffs & name_of(other.name).concepts for other in table.columns)
    is_about_work = with_broader(titled - stuffs) & {"process", "machine", "inspection", "output"}  # "Gas cutting"
    return stuffs if len(stuffs) == 1 and not is_named and not is_about_work else frozenset()


def _is_bare_amount(column: Column) -> bool:
    unit = unit_of(column.unit) if column.unit else None
    return column.additive and is_bare(name_of(column.name)) and (not unit or unit.dimension not in ("time", "money"))


def _counted_in(column: Column) -> str | None:
    """A heading such as "Cases" says what the amounts under it are counted in."""
    word = column.heading.lower()
    is_plural = word.isascii() and word.isalpha() and singular(word) != word
    counts = with_broader(glossary().concepts(word)) & {"package", "piece"}
    return word if column.additive and is_plural and counts else None


def _unit_in(header: str) -> str | None:
    """The unit in a header such as "Minutes Lost". "Min" alone is more often a minimum."""
    terms = glossary().terms(header)
    units = (term.text for term in terms if len(term.text) > 1 and "minimum" not in term.concepts)
    return next(
        (text for text in units if (unit := unit_of(text)) and unit.dimension not in ("count", "fraction")), None
    )
