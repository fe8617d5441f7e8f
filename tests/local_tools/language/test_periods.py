import random
from datetime import date, datetime, time, timedelta

import pytest

from local_tools.language.normalise import fold
from local_tools.language.periods import Period, describe, find_periods, previous, year_before
from local_tools.language.plant_calendar import PlantCalendar, Shift

NOW = datetime(2026, 7, 15, 10)  # a Wednesday
PLAIN = PlantCalendar()
SHIFTS = (Shift(name="白班", start=time(8), end=time(20)), Shift(name="夜班", start=time(20), end=time(8)))


def dates(period):
    """Both ends included, with the year left out where it is 2026."""
    ends = (period.start, period.end and period.end - timedelta(days=1))
    return "..".join(dict.fromkeys(str(day or "").removeprefix("2026-") for day in ends))


def read(marked, now=NOW, calendar=PLAIN, **options):
    """What is found in a text whose [brackets] mark where the mentions should be."""
    marked = fold(marked)
    text = marked.replace("[", "").replace("]", "")
    mentions = find_periods(text, now, calendar, **options)
    for mention in reversed(mentions):
        text = f"{text[: mention.start]}[{text[mention.start : mention.end]}]{text[mention.end :]}"
    assert text == marked
    return " ".join(mention.problem or dates(mention.period) for mention in mentions)


def cases(table):
    """Lines of `text | text = dates`."""
    lines = [line.split(" = ") for line in table.strip().splitlines()]
    return [(text.strip(), wanted) for texts, wanted in lines for text in texts.split(" | ")]


ENGLISH = """
[yesterday] | [yesturday] | [yesterday's] scrap | [yesterdays] output | [yesterday] night shift | [last night] = 07-14
[today] | [this morning] | [so far today] | [today so far] | [this] afternoon | [tonight] | on [wednesday] = 07-15
[the day before yesterday] | [two days ago] | [monday] | [this monday] | [this past monday] = 07-13
[last tuesday] | [tuesday last week] | [last week tuesday] | [tuesday of last week] = 07-07
on [the 12th] | [the 12th] output | on [the twelfth] | [the 12th of this month] | [12th july] | on [sun] = 07-12
[last week] | [last weeks] total | oven 1 [last week] | [last wk] | [week commencing 6 July] = 07-06..07-12
[w/c 6th july] = 07-06..07-12
[week 28] | [wk28] | [the week of July 8] | [week ending 12 july] | [the previous week] | [2026-W28] = 07-06..07-12
[week before last] | [the week before last] | [two weeks ago] | [the first week of july] = 06-29..07-05
[wk 23] | [week twenty three] = 06-01..06-07
[over the weekend] | [last weekend] = 07-11..07-12
[last month] | [last mnth] | in [june] | [the month of June] | [June 2026] | [jun '26] | [2026-06] = 06-01..06-30
rank lines by [last month's] output | [june] first pass yield | [june] second shift | [the whole of june] = 06-01..06-30
[May's] output | in [may] | [the month before last] | may I see [may] | [may] 20 minutes | [2 months ago] = 05-01..05-31
line 2 [March] | lines 1 and 2 [march] | line two [march] | top 5 [march] | b2-03 [march] = 03-01..03-31
[march this year] = 03-01..03-31
line 3 [may 14] | spinner 3 [may 14] | [14 may] | [may the 14th] | night shift [14 may] | [14/5/26] | [5/14] = 05-14
[the fourth of march] | [march fourth] | [4th mar] | [04-Mar-26] | [wednesday 4 march] = 03-04
[march third twenty nineteen] | [3 March 2019] | [march 3rd, 2019] = 2019-03-03
[march twenty nineteen] | [march of 2019] = 2019-03-01..2019-03-31
[Sep thru Nov] | [sept-nov] | [september to november last year] | [between sep and nov 2025] = 2025-09-01..2025-11-30
[Dec 2025 through Feb 2026] | [from december to february] | [dec 2025 to feb] = 2025-12-01..02-28
[between 3 and 9 May] | [3-9 may] | [may 3-9] | [from the 3rd to the 9th of may] | [may 3rd to the 9th] = 05-03..05-09
[monday to friday last week] | [last week mon-fri] | [last working week] = 07-06..07-10
[Q3] | [this quarter] | [the third quarter] = 07-01..09-30
[last quarter] | [q2 2026] | [2nd quarter] | [quarter two] | [the last quarter] = 04-01..06-30
[Q4] | [the last quarter of last year] | [q4 last year] | [the last three months of 2025] = 2025-10-01..2025-12-31
[H1] | [first half of the year] | [the first half of 2026] | [the first six months of this year] = 01-01..06-30
[this year through june] | [jan to jun] | [from the start of the year to the end of june] = 01-01..06-30
[YTD] | [year to date] | [since the start of the year] | [so far this year] | [this year so far] = 01-01..07-15
[2026 ytd] | [this year to date] | [since january] | [since the beginning of 2026] | [2026 so far] = 01-01..07-15
[last year ytd] = 2025-01-01..2025-07-15
[MTD] | [month to date] | [this month so far] | [since the 1st] | [since the start of the month] = 07-01..07-15
[since March] | [from march until now] | [march to date] | [from march to today] = 03-01..07-15
[this year] | in [2026] | total for [the year] = 01-01..12-31
[last year] | [2025] output | [twenty twenty five] | [all of 2025] = 2025-01-01..2025-12-31
[past fortnight] | [the last two weeks] | [over the past 14 days] | [last couple of weeks] = 07-01..07-14
in [the last week] | [past week] | [last seven days] | [within 7 days] = 07-08..07-14
[next 14 days] | [within the next two weeks] | [the next fortnight] = 07-15..07-29
[by the end of the month] | [before the end of july] | [by month end] | [until end of july] = ..07-31
[before june] | [up to may] | [prior to 1 june] = ..05-31
[after may] | [from june onwards] | [on or after june 1st] = 06-01..
[early june] | [the first ten days of june] = 06-01..06-10
[the last day of june] | [the last day of last month] | [the last tuesday in june] = 06-30
[the second half of june] = 06-16..06-30
[same month last year] | [this month last year] | [july last year] = 2025-07-01..2025-07-31
[more than 30 days ago] = ..06-14
[march] and [april 2024] | [march] vs [april 2024] = 2024-03-01..2024-03-31 2024-04-01..2024-04-30
[december] and [january 2026] = 2025-12-01..2025-12-31 01-01..01-31
compare [may] to [june] | difference between [may] and [june] | [may], [june] = 05-01..05-31 06-01..06-30
compare lines 1 and 2 [between may and june] | [from may to june] = 05-01..06-30
[june] vs [last year] | [june] vs [june last year] = 06-01..06-30 2025-06-01..2025-06-30
[last month] against [the same month last year] = 06-01..06-30 2025-06-01..2025-06-30
[june] and [the year before] | [june] compared with [a year earlier] = 06-01..06-30 2025-06-01..2025-06-30
[june] against [the previous month] | [june] and [the month before] = 06-01..06-30 05-01..05-31
[this year] vs [last year] = 01-01..12-31 2025-01-01..2025-12-31
[3] and [4 may] | [may 3] and [4] | [the 3rd] and [4th of may] = 05-03 05-04
[february 30] | [31 june 2026] | [week 60] | [2026-13-01] = no_such_date
[up to now this year] | [year so far] = 01-01..07-15
[last 2 full weeks] = 06-29..07-12
[june] two lines | [june] one of them | [the month just gone] = 06-01..06-30
[recently] | [the other day] | [the last few days] | [this financial year] = vague
[the week before] | [that month] | [same period last year] = no_anchor
[this shift] | [last shift] = shifts_unknown
"""
CHINESE = """
[昨天]夜班 | [昨儿] | [昨晚] | [昨天晚上] | [昨天]晚班 | [周二] | [本周二] | [昨天周二] = 07-14
[今儿个] | [今早] | [今天]下午 | [15号] | [今日]产量 = 07-15
[大前天] | [三天前] | [12号]A线产量 | [12号那天] | [上周日] | [上个礼拜天] | [本月十二号] = 07-12
[上礼拜] | [上週] | [上周]一共 | [上周]一车间 | [上周]三号机 | [上周]日均产量 | [上周]天然气 = 07-06..07-12
A线[上个星期] = 07-06..07-12
[7月8号那周] | [第28周] | 查一下[上周] | [上周]3号机 | [前一周] | [上周一到周日] = 07-06..07-12
[上上周] | [两周前] | [7月第一周] = 06-29..07-05
[上周三] | [上礼拜三] | [上周三]二号机 | [7.8号] | [上周的周三] = 07-08
[礼拜五] | [星期五] = 07-10
[下下周] = 07-27..08-02
[上周末] = 07-11..07-12
[上个月] | [上个越] | [6月份] | [六月]一共 | [6月]3号机 | [6月]3号注塑机 | [6月]前五名 | [26年6月] = 06-01..06-30
[上月]日产量 = 06-01..06-30
[6月]一车间 | [6月]3号和4号机 | [6月]十二号织机 | [整个6月] | [6月]中班 | [上个月]1到3号线 | [6月]二线 = 06-01..06-30
[6月3号]A线 | [6月3号]停机 | [六月三号]一号机 | [上个月3号] | [6月3日]产量 | [2026年6月3日] | [6/3]的产量 = 06-03
[6月3号]哪台机 | [6月3号]入库 | [6月3号]各线 | [6月3号]库存 | [6月3号]三车间 | [6月3号]夜班 = 06-03
[月初] | [上旬] | [7月初] | [本月上旬] | [这个月前十天] = 07-01..07-10
[中旬] | [月中] = 07-11..07-20
[6月下旬] | [上月底] | [上个月月底] | [六月末] = 06-21..06-30
[月底] = 07-21..07-31
[上半月] = 07-01..07-15
[上半年] | [今年上半年] | [1到6月] | [1-6月份] | [今年头六个月] | [今年截至6月] | [前两个季度] = 01-01..06-30
[年初到6月底] = 01-01..06-30
[头三个月] | [一季度] | [今年前三个月] | [第一季度] | [Q1] | [今年Q1] = 01-01..03-31
[前三季度] = 01-01..09-30
[二月份] = 02-01..02-28
[八月五号到九号] | [8月5到9号] | [8月5-9日] | [去年8月5号至8月9号期间] = 2025-08-05..2025-08-09
[从3月到5月] | [3-5月] | [三到五月份] | [3月和5月之间] | [3月~5月这三个月] = 03-01..05-31
[去年12月到今年2月] | [12月到2月] | [去年12月到2月] = 2025-12-01..02-28
[年初至今] | [开年以来] | [今年以来] | [今年到现在] | [从年初到现在] | [今年到目前为止] | [截至目前今年] = 01-01..07-15
[从3月开始] | [3月以来] | [自3月起] | [3月到今天] = 03-01..07-15
[2024年全年] | [24年] | [二四年] | [前年] | [二零二四年] | [2024年度] | [2024]的产量 = 2024-01-01..2024-12-31
[近7天] | [最近一周] | [过去七天内] | [近7日] | [这七天] | [一周内] = 07-08..07-14
[过去两周] | [最近两个礼拜] = 07-01..07-14
[近半年] = 01-15..07-14
[未来30天] = 07-15..08-14
[月底前] | [7月底之前] | [截至7月] | [本月底以前] = ..07-31
[6月以前] | [6月1号之前] = ..05-31
[5月以后] | [6月及以后] = 06-01..
[第12周] = 03-16..03-22
[6月最后一天] = 06-30
[去年三月]和[四月] | [去年三][四月份] | [去年3]、[4月] = 2025-03-01..2025-03-31 2025-04-01..2025-04-30
[3月5号]和[6号] | [3月5]、[6号] = 03-05 03-06
[6月]比[去年同期] | [上个月]产量比[去年] | [今年6月]和[去年] | [6月]和[去年同月] = 06-01..06-30 2025-06-01..2025-06-30
比[去年同期],[6月]怎么样 = 2025-06-01..2025-06-30 06-01..06-30
[5月]和[6月]之间的差 | [5月]、[6月] = 05-01..05-31 06-01..06-30
[6月3号]比[前一天] = 06-03 06-02
[6月3号]注塑车间 | [6月3]产量 = 06-03
[上周]5台 | [上周]3号产量 | 3号[上周]产量 = 07-06..07-12
[第23到26周] = 06-01..06-28
[6月中上旬] = 06-01..06-20
[2月30号] | [13月] = no_such_date
[最近一段时间] | [前几天] | [最近]产量 | [这两天] = vague
[那天] | [去年同期] | [前一天] = no_anchor
[这个班] | [上一班] = shifts_unknown
"""
NOT_DATES = """
may I | we may need it | second shift | day shift | per month | monthly | by week | 2500 | more than 2000 | 2025 kg
between 1980 and 2020 rpm | L24031101 | B2-03 | WO-2024-03-01 | order 2025 | last time | the last stop | the 3rd line
the second highest | most recently | every monday | 3/4 inch | 24/7 | a quarter of an hour | three days | who sat there
the last shift of each day | q235 | H1-02-03 | 3号产品 | fixed within 3 days | 三天内修好的 | 2024-001
first pass yield | on the 3rd extruder | which month | on weekends | now
3号机 | 5号线 | 2号炉 | 3号窑 | 十二号织机 | 3号拉丝 | 1到3号线 | 3号和4号机 | 每月 | 每天 | 月度 | 三天 | 日产量
最近一次
上次 | 最近的保养 | 每周一 | 哪一天 | 哪个月 | 查一下月产量 | 成本月报 | 目前天然气 | 超过2024 | 2025件 | 上班
这个班组 | 保养周期
用了25年 | 三个月 | 前三名 | 提前三天 | 周末 | 年产量 | 第三组 | 最近三次 | 一月一次 | 最后一天
"""


@pytest.mark.parametrize(("marked", "wanted"), cases(ENGLISH) + cases(CHINESE))
def test_expressions(marked, wanted):
    assert read(marked) == wanted


@pytest.mark.parametrize("text", NOT_DATES.strip().replace("\n", " | ").split(" | "))
def test_look_alikes_are_not_dates(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    ("marked", "wanted"),
    cases("""
    due [friday] | [周五]到期 = 07-17
    due in [march] | [3月]到期 = 2027-03-01..2027-03-31
    [三天内] | [within three days] | due [in 3 days] = 07-15..07-18
    due [by august] | [8月底前] = ..08-31
    on [the 3rd] = 08-03
    """),
)
def test_due_dates_look_ahead(marked, wanted):
    assert read(marked, ahead=True) == wanted


@pytest.mark.parametrize(
    ("marked", "wanted"),
    cases("""
    what about [april]? | 那[四月]呢 | [the month after] = 2024-04-01..2024-04-30
    [that month] | [当月] | [同期] | [那个月] = 2024-03-01..2024-03-31
    [the month before] | [前一个月] = 2024-02-01..2024-02-29
    [去年同期] | [same month last year] = 2023-03-01..2023-03-31
    [5号]呢 | and on [the 5th]? = 2024-03-05
    [last month] = 06-01..06-30
    [那天] = no_anchor
    """),
)
def test_follow_ups_count_from_the_anchor(marked, wanted):
    assert read(marked, anchor=Period(date(2024, 3, 1), date(2024, 4, 1), "month")) == wanted


def test_a_recent_anchor_does_not_pull_a_month_into_its_year():
    assert read("and [january]?", anchor=Period(date(2025, 12, 1), date(2026, 1, 1), "month")) == "01-01..01-31"


@pytest.mark.parametrize(
    ("text", "first", "rival"),
    [
        ("03/04", "03-04", "04-03"),
        ("03/03", "03-03", None),
        ("03/04 to 25/04", "04-03..04-25", None),
        ("3/4的产量", "03-04", None),
        ("last 3 months", "04-15..07-14", "04-01..06-30"),
        ("last march", "2025-03-01..2025-03-31", "03-01..03-31"),
        ("last october", "2025-10-01..2025-10-31", None),
    ],
)
def test_a_second_reading_is_reported(text, first, rival):
    (mention,) = find_periods(text, NOW, PLAIN)
    assert (dates(mention.period), mention.rival and dates(mention.rival)) == (first, rival)


def test_a_range_keeps_its_two_sides():
    (mention,) = find_periods("from may to june", NOW, PLAIN)
    assert [dates(side) for side in mention.ends] == ["05-01..05-31", "06-01..06-30"]


def test_the_plants_own_names_are_not_dates():
    assert read("twister 2 [march]", blocked=[(0, 9)]) == "03-01..03-31"
    assert read("april smith", blocked=[(0, 11)]) == ""


@pytest.mark.parametrize(
    ("text", "hour", "shift", "day"),
    [
        ("这个班", 2, "夜班", "07-14"),
        ("上个班", 2, "白班", "07-14"),
        ("this shift", 8, "白班", "07-15"),
        ("last shift", 9, "夜班", "07-14"),
        ("next shift", 9, "夜班", "07-15"),
        ("last night", 7, "night", "07-14"),
        ("tonight", 2, "night", "07-14"),
        ("this morning", 10, "day", "07-15"),
        ("昨天晚上", 10, "night", "07-14"),
        ("today", 2, None, "07-14"),
    ],
)
def test_shifts_and_the_production_day(text, hour, shift, day):
    (mention,) = find_periods(text, NOW.replace(hour=hour), PlantCalendar(shifts=SHIFTS, day_starts=time(8)))
    assert (mention.shift, dates(mention.period)) == (shift, day)


@pytest.mark.parametrize(
    ("marked", "wanted"),
    cases("""
    [上个月] | [june] = 05-26..06-25
    [this month] = 06-26..07-25
    [q1] = 2025-12-26..03-25
    [6月28号] = 06-28
    [last week] = 07-05..07-11
    [last sunday] = 07-05
    """),
)
def test_accounting_months_and_sunday_weeks(marked, wanted):
    assert read(marked, calendar=PlantCalendar(month_starts=26, week_starts="sunday")) == wanted


def period_of(text, calendar=PLAIN):
    return find_periods(text, NOW, calendar)[0].period


@pytest.mark.parametrize(
    ("text", "english", "chinese"),
    [
        ("june", "June 2026", "2026年6月"),
        ("q2", "Q2 2026", "2026年第2季度"),
        ("2025", "2025", "2025年"),
        ("yesterday", "14 July 2026", "2026年7月14日"),
        ("last week", "6 to 12 July 2026", "2026年7月6日至12日"),
        ("dec to feb", "1 December 2025 to 28 February 2026", "2025年12月1日至2026年2月28日"),
        ("before june", "up to 31 May 2026", "截至2026年5月31日"),
        ("after june", "1 July 2026 onwards", "2026年7月1日及以后"),
    ],
)
def test_describe(text, english, chinese):
    assert (describe(period_of(text), "en"), describe(period_of(text), "zh")) == (english, chinese)


def test_an_accounting_month_shows_its_dates():
    assert describe(period_of("june", PlantCalendar(month_starts=26)), "en") == "June 2026 (26 May to 25 June 2026)"


@pytest.mark.parametrize(
    ("text", "before", "a_year_before"),
    [
        ("march", "02-01..02-28", "2025-03-01..2025-03-31"),
        ("march to may", "2025-12-01..02-28", "2025-03-01..2025-05-31"),
        ("last week", "06-29..07-05", "2025-07-07..2025-07-13"),
        ("29 feb 2024", "2024-02-28", "2023-02-28"),
        ("feb 2025", "2025-01-01..2025-01-31", "2024-02-01..2024-02-29"),
        ("3 to 9 may", "04-26..05-02", "2025-05-03..2025-05-09"),
    ],
)
def test_earlier_periods(text, before, a_year_before):
    assert dates(previous(period_of(text), PLAIN)) == before
    assert dates(year_before(period_of(text))) == a_year_before


def test_an_open_period_has_none_before_it():
    assert previous(period_of("before june"), PLAIN) is None


def test_any_mix_of_date_words_gives_ordered_mentions_with_a_period_or_a_problem():
    chance = random.Random(4)
    texts = [fold(text).replace("[", "").replace("]", "") for text, _ in cases(ENGLISH) + cases(CHINESE)]
    words = [*texts, *(word for text in texts for word in text.split()), *"".join(texts[-150:]), "0", "999", "9999"]
    calendars = [PLAIN, PlantCalendar(month_starts=26, week_starts="sunday", shifts=SHIFTS, day_starts=time(20))]
    for _ in range(3000):
        text = chance.choice(["", " ", " ", " of ", " to ", "的"]).join(chance.choices(words, k=chance.randint(1, 5)))
        now = NOW + timedelta(hours=chance.randint(-30_000, 30_000))
        anchor = chance.choice([None, period_of("june"), period_of("29 feb 2024"), period_of("before june")])
        reached = 0
        for mention in find_periods(text, now, chance.choice(calendars), ahead=chance.random() < 0.3, anchor=anchor):
            assert reached <= mention.start < mention.end <= len(text), text
            assert (mention.period is None) != (mention.problem is None), text
            assert mention.problem or describe(mention.period, "zh")
            reached = mention.end


@pytest.mark.parametrize(
    "piece", ["1", "1-", "一", "三月", "may ", "3 to ", "line 1 and ", "上", "a", "1号和", "compare "]
)
def test_long_repetitive_text_is_read_to_its_end(piece):
    # Matching that backtracks without limit would not finish at this length.
    text = piece * (5000 // len(piece)) + "; yesterday"
    assert dates(find_periods(text, NOW, PLAIN)[-1].period) == "07-14"
