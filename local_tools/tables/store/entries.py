"""The catalogue as it is saved, so that it is there at once after a restart."""

from local_tools.answer import Frozen
from local_tools.tables.catalogue import Join
from local_tools.tables.store.corrections import Description, Target


class Entry(Frozen):
    description: Description
    target: Target


class Listing(Frozen):
    """The tables that workers have, or that supervisors have."""

    keys: tuple[str, ...] = ()
    joins: tuple[Join, ...] = ()
