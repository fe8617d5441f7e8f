from datetime import date, datetime, time

import pytest
from pydantic import ValidationError

from local_tools.language.plant_calendar import PlantCalendar


@pytest.mark.parametrize(
    "settings",
    [{"month_starts": 31}, {"week_starts": "someday"}, {"day_starts": "08:00Z"}, {"shifts": [{"name": "A"}]}, {"x": 1}],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        PlantCalendar(**settings)


@pytest.mark.parametrize(("starts", "hour", "day"), [(0, 2, 15), (8, 2, 14), (8, 8, 15), (22, 23, 16), (22, 2, 15)])
def test_production_day(starts, hour, day):
    assert PlantCalendar(day_starts=time(starts)).production_day(datetime(2026, 7, 15, hour)) == date(2026, 7, day)


def test_between_shifts_there_is_a_last_one_but_no_current_one():
    calendar = PlantCalendar(shifts=[{"name": "Days", "start": "08:00", "end": "17:00"}])
    night = datetime(2026, 7, 15, 2)
    assert calendar.shift_at(night) is None
    assert calendar.shift_at(night, -1) == (calendar.shifts[0], date(2026, 7, 14))
