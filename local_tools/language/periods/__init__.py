"""The dates that a question is about, in English and Chinese."""

from local_tools.language.periods.finding import find_periods
from local_tools.language.periods.period import Grain, Period, PeriodMention, previous, unit_at, year_before
from local_tools.language.periods.wording import describe

__all__ = ["Grain", "Period", "PeriodMention", "describe", "find_periods", "previous", "unit_at", "year_before"]
