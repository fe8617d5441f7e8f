"""Analyses of a table, as tools: unusual readings, control limits and capability, and Pareto charts."""

from local_tools.tables.analyses.control import control_limits
from local_tools.tables.analyses.pareto import pareto
from local_tools.tables.analyses.unusual import find_unusual

ANALYSES = (find_unusual, control_limits, pareto)
