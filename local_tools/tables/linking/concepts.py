"""The part that some of the glossary's concepts play in a question."""

# Add nothing to a name: "Scrap Qty" is all named by "scrap".
GENERIC = frozenset(
    {"quantity", "code", "name", "record", "total", "actual", "reading", "piece", "rated", "average", "date"}
)
# Add little: "Defect Type" is nearly all named by "defect".
SLIGHT = frozenset({"type", "duration", "usage", "result", "status", "action", "money", "machine"})
# Make another thing of a name: "Planned Output" is not named by "output".
DECISIVE = frozenset({"attainment", "target", "minimum", "maximum", "defect", "scrap", "good", "rework"})
# May go unlinked, at this cost, since they narrow nothing.
LOOSE = {
    "piece": 0.3,
    "quantity": 0.3,
    "record": 0.3,
    "reading": 0.5,
    "name": 0.5,
    "code": 0.5,
    "actual": 0.4,
    "goods": 0.5,
    "product": 0.9,
    "duration": 0.6,
    "loss": 0.7,
    "usage": 0.4,
    "run": 0.8,
    "output": 0.8,
    "task": 0.9,
    "type": 0.7,
    "cost": 0.9,
    "handling": 0.7,
    "sensor": 1.0,
}
# Ask for a measure of their own, so that no other stands in for it unnamed.
MEASURED = frozenset({"output", "usage", "run"})
# A question's word, and what a table that lacks it may have in its place.
STAND_INS = {
    "scrap": ("defect", "loss"),
    "defect": ("fault", "loss"),
    "loss": ("scrap", "defect", "downtime"),
    "fault": ("downtime", "reason", "defect"),
    "downtime": ("fault",),
    "cost": ("price", "money"),
    "price": ("cost", "money"),
    "money": ("cost", "price"),
    "repair": ("action", "maintenance", "fault"),
    "maintenance": ("task",),
    "action": ("result", "repair"),
    "reason": ("type", "defect", "fault"),
    "type": ("reason", "defect"),
    "team": ("shift",),
    "shift": ("team",),
    "product": ("material", "goods"),
    "piece": ("product", "spare"),
    "material": ("product", "spare"),
    "spare": ("material", "piece"),
    "maker": ("supplier",),
    "supplier": ("maker",),
    "due": ("next", "target"),
    "next": ("due",),
    "run": ("output",),
    "stock": ("quantity",),
    "labour": ("duration",),
    "task": ("maintenance",),
    "power": ("electricity",),
    "morning_shift": ("day_shift",),
}
# Of those, the ones that mean nothing else in a plant that records the thing itself.
PARTICULAR = frozenset(STAND_INS) - {
    "loss",
    "reason",
    "type",
    "piece",
    "product",
    "due",
    "next",
    "run",
    "task",
    "money",
    "cost",
    "action",
    "shift",
}
# What a unit says of its column.
OF_DIMENSION = {
    "time": ("duration",),
    "money": ("money",),
    "temperature": ("temperature",),
    "mass": ("weight",),
    "energy": ("electricity", "energy"),
    "power": ("power",),
    "pressure": ("pressure",),
    "speed": ("speed",),
    "rotation": ("speed",),
    "count": ("piece",),
    "fraction": ("rate",),
}
# The dimensions or units of a column that holds such a reading. Millimetres could be of too many things.
MEASURED_IN = {
    **dict.fromkeys(("width", "height", "depth", "diameter", "clearance", "roughness", "fineness"), ()),
    "length": ("m", "km", "ft", "yd"),
    "thickness": ("μm", "thou"),
    "area": ("area",),
    "volume": ("volume",),
    "concentration": ("concentration",),
    "content": ("concentration",),
    "strength": ("pressure", "force"),
    "force": ("force",),
    "torque": ("torque",),
    "flow": ("flow", "mass_flow"),
    "voltage": ("voltage",),
    "resistance": ("resistance",),
    "noise": ("sound",),
    "density": ("density",),
    "viscosity": ("viscosity",),
    "grammage": ("grammage",),
    "demand": ("power",),
}
# What a table's rows may be called, by what its titles or headers speak of.
ROWS_OF = {
    "tare": ("truck", "truckload", "scale", "weighbridge"),
    "weighbridge": ("truck", "truckload", "scale"),
    "scale": ("truck", "truckload", "weighbridge"),
    "waybill": ("truck", "truckload", "ticket", "ship"),
    "carrier": ("truck", "truckload", "ship"),
    "ship": ("truckload",),
    "attendance": ("person",),
    "absence": ("person",),
}
# What goods are counted in.
COUNTED = frozenset({"package", "piece", "goods"})
# Everyday verbs, which alone are no name.
VERBS = frozenset({"run", "output", "handling", "usage"})
# What a master list may be a list of, besides firms.
LISTED = frozenset({"machine", "product", "material", "spare"})
FIRMS = ("supplier", "customer", "carrier", "grower", "contractor")
# Kinds of thing, which name a column of such things but never a figure or a table that only mentions one.
CLASSES = frozenset({"type", "reason", "spare", "machine", "material", "product", "goods", "department", "process"})
# Where a record was made, as opposed to what it says.
PLACES = frozenset({"line", "machine", "department", "shift", "team"})
# The columns that can answer "who", "where", "why" and "how", the likeliest first.
ANSWERS = {
    "person": ("person", "owner", "supplier", "team", "maker", "customer", "department"),
    "location": ("location", "department", "line", "machine"),
    "reason": ("reason", "fault", "defect", "remark"),
    "action": ("action", "repair", "result"),
    "machine": ("machine",),
    "supplier": ("supplier", "customer", "maker"),
    "type": ("product", "material", "defect", "reason", "type"),
}
BETTER_HIGH = frozenset({"good", "output", "input", "attainment", "efficiency", "oee", "availability", "mtbf"})
BETTER_LOW = frozenset({"defect", "scrap", "loss", "rework", "downtime", "fault", "mttr", "usage", "cost"})
