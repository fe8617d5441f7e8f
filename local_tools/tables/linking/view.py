"""A table as questions see it: with its master lists joined, its metrics, and its values indexed."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from local_tools.language.glossary import glossary
from local_tools.language.normalise import fold
from local_tools.language.units import Unit
from local_tools.library.teachings import Metric
from local_tools.tables.catalogue import Catalogue, Join, Role, Table
from local_tools.tables.linking.attribute import Attribute, attribute_of
from local_tools.tables.linking.concepts import CLASSES, FIRMS, LISTED, PLACES, ROWS_OF
from local_tools.tables.linking.labels import Values, machines_among
from local_tools.tables.linking.metrics import Metrics, taught
from local_tools.tables.linking.names import Atoms, NameIndex, Reach, name_of, reach_of, with_broader
from local_tools.tables.query import plan as p
from local_tools.tables.query.run import Row

NOTE = re.compile(r"[=＝:：;；。]|\. |.{90}")  # a sentence above a table, which says nothing of what it is about
Fetch = Callable[[p.Plan, int], list[Row]]


def _subject_of(title: str) -> Atoms:
    """A title's atoms, less a last word that only says it is a record: "Downtime Log" is not about logs."""
    name = name_of(title)
    words = [part for part in name.parts if not any(atom[0] == "#" for atom in part.spelling)]
    last = words[-1] if words and frozenset({"record"}) in words[-1].ways else None
    return replace(name, parts=tuple(part for part in name.parts if part is not last)).atoms


def _subjects_of(titles: Iterable[str]) -> Atoms:
    return frozenset().union(*map(_subject_of, titles))


class View:
    def __init__(self, plant: Plant, table: Table) -> None:
        self.plant, self.table = plant, table
        self.joins = {join.master: join for join in reversed(plant.catalogue.joins) if join.table == table.key}
        self.headings = [table.name, *(title for title in table.titles if not NOTE.search(title))]
        self.own = [attribute_of(table, column, joined=False) for column in table.columns if not column.withheld]

    @cached_property
    def titles(self) -> Atoms:
        """What its titles speak of. A workbook called "Holds and returns" says only half of that about each sheet."""
        siblings = [view for view in self.plant.siblings(self) if view is not self]
        shared = {heading for view in siblings for heading in view.headings} - {self.table.name}
        own = _subjects_of(heading for heading in self.headings if heading not in shared)
        theirs = _subjects_of(h for view in siblings for h in view.headings if h not in self.headings)
        return own | (_subjects_of(self.headings) - theirs)

    @cached_property
    def subjects(self) -> Mapping[str, str]:
        """What its rows may be called though no title says so, each with the concept that it then asks about."""
        spoken_of = self.titles.union(*(attribute.concepts for attribute in self.own))
        nouns = {noun for concept in spoken_of for noun in ROWS_OF.get(concept, ())}
        if "tare" not in spoken_of:
            return {noun: noun for noun in nouns}
        direction = "incoming" if spoken_of.isdisjoint(("ship", "customer")) else "ship"
        return dict.fromkeys((*nouns, direction), "net")

    @cached_property
    def implied(self) -> Atoms:
        """All that its columns' units and headings say, and what its machines may be called."""
        machines = (self.values(a).nouns for a in self.of_role(Role.LABEL) if "machine" in a.concepts)
        return frozenset().union(*(attribute.implied for attribute in self.attributes), *machines)

    @cached_property
    def by_noun(self) -> Mapping[str, list[Attribute]]:
        """Its labels, under the word that all their values share, or the title of the list that they come from."""
        found = defaultdict(list)
        for label in self.labels:
            join = self.master_of(label)
            listed = self.plant.views[join.master].titles & LISTED.union(FIRMS) if join else frozenset()
            # In a log of press runs, the Machine column holds the presses.
            kinds = machines_among(self.titles) if "machine" in label.concepts and not label.joined else frozenset()
            for atom in self.values(label).shared_noun | (listed | kinds).difference(label.reach):
                found[atom].append(label)
        return found

    @cached_property
    def topics(self) -> Reach:
        reach = reach_of(atom for atom in self.titles if atom[0] != "#")
        return {said: held for said, held in reach.items() if said not in CLASSES or said in self.titles}

    @cached_property
    def title_text(self) -> tuple[str, set[str]]:
        """Its titles as one text, and the words of that."""
        text = fold(" ".join(self.headings))
        return text, {term.text for term in glossary().terms(text)}

    @cached_property
    def measured(self) -> Atoms:
        """What its titles and summed columns speak of."""
        return self.titles.union(*(attribute.concepts for attribute in self.own if attribute.additive))

    @cached_property
    def attributes(self) -> list[Attribute]:
        columns = self.own + [attribute for join in self.joins.values() for attribute in self._of_master(join)]
        worked_out = Metrics(columns, with_broader(self.titles), self.sums).all()
        return columns + worked_out + list(taught(columns, self.plant.metrics))

    def _of_master(self, join: Join) -> list[Attribute]:
        master = self.plant.catalogue.table(join.master)
        own = {fold(column.name) for column in self.table.columns}
        columns = [c for c in master.columns if c.key != join.master_column and not c.withheld]
        return [attribute_of(master, column, joined=True) for column in columns if fold(column.name) not in own]

    def sums(self, figures: Sequence[Attribute]) -> list[float]:
        if self.table.server:
            return [sum(self.table.column(cell.column).total or 0 for cell in p.walk(f.row, p.Field)) for f in figures]
        outputs = tuple(p.Output("", p.Aggregate("sum", figure.row)) for figure in figures)
        return [float(cell or 0) for cell in self.plant.fetch(p.Plan(self.table.key, outputs=outputs), 1)[0]]

    @cached_property
    def name_index(self) -> tuple[NameIndex, list[Attribute]]:
        """Every name of every attribute, and whose each is."""
        named = [(name, attribute) for attribute in self.attributes for name in attribute.names]
        context = frozenset(self.topics)
        return NameIndex([name for name, _ in named], {}, context), [attribute for _, attribute in named]

    def of_role(self, role: Role, *concepts: str) -> list[Attribute]:
        return [a for a in self.attributes if a.role is role and (not concepts or a.is_a(*concepts))]

    @cached_property
    def labels(self) -> list[Attribute]:
        """The columns whose values a question may name."""
        return [a for a in self.of_role(Role.LABEL) if not a.is_a("row_number")]

    @cached_property
    def product(self) -> Attribute | None:
        """The column that says what was made, whatever the trade calls it."""
        own = [label for label in self.labels if not label.joined and not self.is_unique(label)]
        kinds = ("product", "goods", *(("maker", "model", "species") if self.table.date else ()))
        worded = [a for a in own if a.column and all(isinstance(value, str) for value in a.column.values[:1])]
        return next((a for kind in kinds for a in worded if a.is_a(kind) and not self.is_place(a)), None)

    def at(self, cell: p.Expression) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.row == cell), None)

    @cached_property
    def date(self) -> Attribute | None:
        """What dates each record: a column of its own, or of the log that it is a detail of."""
        # A stock of batches is as of now, whenever they were made.
        stock = any(column.level for column in self.table.columns)
        tables = [self.table, *map(self.plant.catalogue.table, () if stock else self.joins)]
        return next((self.at(p.Field(table.key, table.date)) for table in tables if table.date), None)

    def is_unique(self, attribute: Attribute) -> bool:
        column = attribute.column
        return bool(column and not attribute.joined and column.distinct >= 0.98 * self.table.rows)

    @cached_property
    def identity(self) -> list[Attribute]:
        """The labels that say which thing a row is about."""
        labels = [a for a in self.own if a.role is Role.LABEL and not a.is_a("row_number", "remark", "uom")]
        unique = [
            a
            for a in labels
            if self.is_unique(a)
            and (a.is_a("name", "product", "material") or not a.is_a("location", "serial", "spec", "model"))
        ]
        names = [a for a in labels if a.is_a("name") and a.column and a.column.distinct > self.table.rows / 2]
        return list(dict.fromkeys(unique[:3] + names[:1])) if unique or names else labels[:3]

    def key_to(self, attribute: Attribute) -> Attribute | None:
        """This table's column for the master list that holds a joined attribute."""
        join = self.joins.get(attribute.row.table) if isinstance(attribute.row, p.Field) else None
        return self.at(p.Field(self.table.key, join.column)) if join else None

    def master_of(self, attribute: Attribute) -> Join | None:
        cell = attribute.row
        return next((j for j in self.joins.values() if cell == p.Field(j.table, j.column)), None)

    def other_names(self, attribute: Attribute) -> list[Attribute]:
        """For a thing's code, its name in the master list; for that name, the code."""
        key = self.key_to(attribute) or attribute
        join = self.master_of(key)
        if not join or (master := self.plant.views[join.master]).table.date:
            return []
        names = [named for each in master.identity if master.is_unique(each) and (named := self.at(each.row))]
        names += [a for a in self.of_role(Role.LABEL, "name") if a.joined and self.key_to(a) is key]
        if attribute is key:
            return names[:1]
        return [key] if any(attribute.row == each.row and master.is_unique(each) for each in master.own) else []

    def values(self, attribute: Attribute) -> Values:
        assert isinstance(attribute.row, p.Field)
        return self.plant.values(attribute.row)

    def is_place(self, attribute: Attribute) -> bool:
        return attribute.is_a(*PLACES) and len(attribute.names[0].parts) < 4


class Plant:
    """Every view of one catalogue. Made again when the catalogue or the plant's metrics change."""

    def __init__(self, catalogue: Catalogue, metrics: Mapping[str, Metric], fetch: Fetch) -> None:
        self.catalogue, self.metrics, self.fetch = catalogue, metrics, fetch
        self.views = {table.key: View(self, table) for table in catalogue.tables}
        self._values: dict[p.Field, Values] = {}

    def values(self, cell: p.Field) -> Values:
        if cell not in self._values:
            view = self.views[cell.table]
            self._values[cell] = Values(view, view.table.column(cell.column))
        return self._values[cell]

    def siblings(self, view: View) -> list[View]:
        """The tables that share a title with this one, as a workbook's sheets do."""
        return [other for other in self.views.values() if not set(other.headings).isdisjoint(view.headings)]

    @cached_property
    def units(self) -> frozenset[Unit]:
        return frozenset(a.measured_in for view in self.views.values() for a in view.own if a.measured_in)

    @cached_property
    def names(self) -> list[str]:
        """Headers, titles and values, each once."""
        found: list[object] = []
        for view in self.views.values():
            found += [view.table.name, *(attribute.label("en") for attribute in view.own)]
            found += [value for a in view.own if a.role is Role.LABEL for value in view.values(a).named]
        return list(dict.fromkeys(map(str, found)))

    @cached_property
    def atoms(self) -> Atoms:
        metrics = (name.atoms for view in self.views.values() for a in view.attributes for name in a.names)
        titles = (view.titles for view in self.views.values())
        return frozenset().union(*(name_of(name).atoms for name in self.names), *metrics, *titles)

    @cached_property
    def goods(self) -> Atoms:
        """The words for what a trade makes that the plant's files use, or use a kind of."""
        return frozenset(atom for atom in with_broader(self.atoms) if "goods" in with_broader([atom]) - {atom})

    @cached_property
    def trades(self) -> Atoms:
        """The industries that the plant's own words speak of most. One word is not enough to tell."""
        counted: Counter[str] = Counter()
        for atom in self.atoms:
            trades = [wide for wide in with_broader([atom]) if wide.endswith("_trade")]
            decisive = len(trades) == 1 and any(atom in view.titles for view in self.views.values())
            counted.update(dict.fromkeys(trades, 3 if decisive else 1))
        enough = max(3, max(counted.values(), default=0) / 2)
        return frozenset(trade for trade, words in counted.items() if words >= enough)
