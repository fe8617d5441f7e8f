from datetime import date, datetime, time

import pytest

from local_tools.answer import Status
from local_tools.language.plant_calendar import PlantCalendar, Shift
from tests.local_tools.tables.questions.works import RUNS, Worker, total, totals

SMALL_HOURS = datetime(2026, 7, 14, 2)


def two_shifts(day, night):
    shifts = Shift(name=day, start=time(8), end=time(20)), Shift(name=night, start=time(20), end=time(8))
    return PlantCalendar(shifts=shifts, day_starts=time(8))


@pytest.mark.parametrize(
    ("settings", "question", "first", "last"),
    [
        ({}, "output last week", date(2026, 7, 6), date(2026, 7, 12)),
        ({"week_starts": "sunday"}, "output last week", date(2026, 7, 5), date(2026, 7, 11)),
        ({"month_starts": 26}, "output in June", date(2026, 5, 26), date(2026, 6, 25)),
        ({"month_starts": 26}, "上个月的产量", date(2026, 5, 26), date(2026, 6, 25)),
        ({"month_starts": 26}, "output on 28 June", date(2026, 6, 28), date(2026, 6, 28)),
    ],
)
def test_a_period_follows_the_plants_calendar_and_shows_its_dates(works, settings, question, first, last):
    answer = Worker(works["en"], calendar=PlantCalendar(**settings)).answer(question)
    assert answer.table.rows == ((total(RUNS, "output", first, last),),)
    assert str(first.day) in answer.text
    assert str(last.day) in answer.text


def test_a_trend_is_by_accounting_months(works):
    rows = Worker(works["en"], calendar=PlantCalendar(month_starts=26)).answer("output by month").table.rows
    assert dict(rows) == totals(RUNS, "output", lambda run: f"2026-{run.day.month + (run.day.day > 25):02}")


@pytest.mark.parametrize(
    ("sheets", "names", "question", "shift"),
    [
        ("zh", ("白班", "夜班"), "这个班的产量", "Night"),
        ("zh", ("白班", "夜班"), "上个班的产量", "Day"),
        ("en", ("Day", "Night"), "output this shift", "Night"),
    ],
)
def test_the_shift_at_two_in_the_morning_began_the_day_before(works, sheets, names, question, shift):
    worker = Worker(works[sheets], calendar=two_shifts(*names), now=SMALL_HOURS)
    assert worker.figure(question) == total(RUNS, "output", day=date(2026, 7, 13), shift=shift)


@pytest.mark.parametrize(("sheets", "question"), [("zh", "这个班的产量"), ("en", "output this shift")])
def test_this_shift_is_asked_about_where_shifts_are_not_set(works, sheets, question):
    assert Worker(works[sheets], now=SMALL_HOURS).ask(question).status is Status.CLARIFY


def test_a_moment_before_the_day_starts_belongs_to_the_day_before(plant):
    moments = [datetime(2026, 6, day, hour) for day in (2, 3) for hour in (3, 9, 22)]
    plant.add("log.xlsx", [["Time", "Output"], *([moment, 2**n] for n, moment in enumerate(moments))])
    assert Worker(plant).figure("output on 2 June") == 1 + 2 + 4
    assert Worker(plant, calendar=PlantCalendar(day_starts=time(8))).figure("output on 2 June") == 2 + 4 + 8
