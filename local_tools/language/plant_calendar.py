"""How a plant divides its time: weeks, shifts, production days and accounting months."""

from datetime import date, datetime, time, timedelta
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_DAY = timedelta(days=1)


def _on_the_wall_clock(value: time) -> time:
    if value.tzinfo is not None:
        raise ValueError("give the local time, without a time zone")
    return value


class Shift(BaseModel):
    """A named shift. One that ends at or before its start runs past midnight."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: str = Field(min_length=1, description="The shift's name as the tables spell it.")
    start: time = Field(description="When it starts, such as 20:00.")
    end: time = Field(description="When it ends, such as 08:00.")

    _local = field_validator("start", "end")(_on_the_wall_clock)

    def hours_on(self, day: date) -> tuple[datetime, datetime]:
        """The start and end of this shift when it starts on `day`."""
        last_day = day if self.end > self.start else day + _DAY
        return datetime.combine(day, self.start), datetime.combine(last_day, self.end)


class PlantCalendar(BaseModel):
    """The settings that decide what "this week", "this shift" and "June" cover."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    week_starts: Weekday = Field(default="monday", description="The first day of the week.")
    shifts: tuple[Shift, ...] = Field(
        default=(), description='The shifts and their hours. Without them, "this shift" is unknown.'
    )
    day_starts: time = Field(
        default=time(0),
        description="When the production day starts. A day that starts after noon has the next date.",
    )
    month_starts: int = Field(
        default=1,
        ge=1,
        le=28,
        description="The first day of the accounting month. With 26, June is 26 May to 25 June;"
        " a month that starts by the 15th has the name of the month it starts in.",
    )

    _local = field_validator("day_starts")(_on_the_wall_clock)

    @property
    def first_weekday(self) -> int:
        """The week's first day, from 0 for Monday."""
        return get_args(Weekday).index(self.week_starts)

    def production_day(self, moment: datetime) -> date:
        """The date under which work done at `moment` is booked."""
        began = moment.date() if moment.time() >= self.day_starts else moment.date() - _DAY
        return began + _DAY if self.day_starts > time(12) else began

    def shift_at(self, moment: datetime, offset: int = 0) -> tuple[Shift, date] | None:
        """The shift under way, or `offset` shifts from it, and its production day.

        None where no shifts are set, or where the current one is wanted and none is working.
        """
        moment = moment.replace(tzinfo=None)
        reach = abs(offset) + 1
        days = [moment.date() + n * _DAY for n in range(-reach, reach + 1)]
        runs = [(*shift.hours_on(day), shift) for day in days for shift in self.shifts]
        runs.sort(key=lambda run: run[0])
        if offset < 0:
            found = [run for run in runs if run[1] <= moment][offset:][:1]
        elif offset > 0:
            found = [run for run in runs if run[0] > moment][offset - 1 : offset]
        else:
            found = [run for run in runs if run[0] <= moment < run[1]][-1:]
        return (found[0][2], self.production_day(found[0][0])) if found else None
