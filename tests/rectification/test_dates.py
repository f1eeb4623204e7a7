from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statekeel import rectification as r
from statekeel.drivers import InputError
from statekeel.drivers.rectification import dates

WRITTEN = {
    "2015": ["2015", " in 2015. ", "2015年", "\uff12\uff10\uff11\uff15", "二〇一五年"],
    "2015-06": [
        "2015-06",
        "June 2015",
        "JUN. 2015",
        "6/2015",
        "2015.6",
        "2015年6月",
        "2015年六月份",
    ],
    "2015-12-03": [
        "2015-12-03",
        "3rd of Dec 2015",
        "December 3, 2015",
        "2015年十二月三号",
        "2015/12/3",
    ],
    "2015-04-25": ["25/04/2015", "4/25/2015", "25.4.2015", "2015年4月二十五日", "20150425"],
    "2015-04-04": ["04/04/2015"],
    "2015-09": ["Sept 2015", "2015 september"],
    "2015 Q2": ["2015 Q2", "q2 2015", "2015-Q2", "2015年第二季度"],
}


@pytest.mark.parametrize("meant", WRITTEN)
def test_dates_as_people_write_them(meant):
    assert {str(dates.parse_interval(text)) for text in WRITTEN[meant]} == {meant}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2015", "could be 3 April or 4 March"),
        ("June 15", "four digits"),
        ("15年6月", "four digits"),
        ("2015-2016", "one year"),
        ("2015-02-29", "no such date"),
        ("2015-16", "no such date"),
        ("13/13/2015", "no such date"),
        ("2015 Q5", "no such date"),
        ("summer 2015", "such as"),
        ("ju 2015", "such as"),
        ("May June 2015", "such as"),
        ("", "such as"),
    ],
)
def test_a_date_that_is_ambiguous_or_impossible_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        dates.parse_interval(text)


def test_times():
    written = [
        "8:30",
        "08.30",
        "8:30 PM",
        "12 am",
        "12:05p.m.",
        "下午3点15分",
        "早上八点",
        "0:00",
        "0830",
    ]
    assert [dates.parse_clock(text) for text in written] == [
        *((8, 30), (8, 30), (20, 30), (0, 0), (12, 5), (15, 15), (8, 0), (0, 0), (8, 30)),
    ]
    spoken = ["早上8点半", "8点5分", "中午12点", "下午两点"]
    assert [*map(dates.parse_clock, spoken)] == [(8, 30), (8, 5), (12, 0), (14, 0)]
    for text in ("24:00", "8:60", "13 pm", "晚上12点", "晚上1点", "8:3", "soon"):
        with pytest.raises(InputError):
            dates.parse_clock(text)


def at(*parts):
    return r.LocalTime(r.Date(*parts[:3]), *parts[3:])


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        *(("+8", 480), ("UTC+08:00", 480), ("gmt-3", -180), ("+0545", 345), ("\u22120:30", -30)),
        *(("+10", 600), ("+530", 330), ("UTC", 0), ("new york", -240), ("Asia/Kolkata", 330)),
        ("asia/shanghai", 540),  # China kept summer time from 1986 to 1991.
    ],
)
def test_zones_by_offset_or_by_name_at_the_time_of_birth(text, minutes):
    assert dates.parse_zone(text, at(1990, 7, 1, 12, 0))[1] == minutes


@pytest.mark.parametrize(
    ("text", "when", "cause"),
    [
        ("CST", (1990, 7, 1, 12, 0), "such as"),
        ("../../etc/passwd", (1990, 7, 1, 12, 0), "such as"),
        ("+17", (1990, 7, 1, 12, 0), "at most 16 hours"),
        ("America/New_York", (1990, 10, 28, 1, 30), "-05:00 or -04:00"),
        ("America/New_York", (1990, 4, 1, 2, 30), "-05:00 or -04:00"),
    ],
)
def test_an_ambiguous_zone_is_asked_again(text, when, cause):
    with pytest.raises(InputError, match=cause):
        dates.parse_zone(text, at(*when))


def test_places():
    written = ["40.7, -74", "40.7N 74.0W", "40.7°n,74°w", "+40.7 -74"]
    assert {dates.parse_place(text) for text in written} == {r.Place(40_700_000, -74_000_000)}
    for text in ("121.47, 31.23", "-40N 74W", "31,23", "Paris"):
        with pytest.raises(InputError):
            dates.parse_place(text)


PIECES = [*"0123456789-/.:,+ qnw年月日十二点²٣", "2015", "may", "pm", "utc", "晚上"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text())
def test_any_text_gives_a_value_or_our_own_error(text):
    with suppress(InputError):
        assert dates.parse_interval(text).exists()
    with suppress(InputError):
        assert at(1990, 1, 1, *dates.parse_clock(text)).exists()
    with suppress(InputError):
        assert dates.parse_place(text).exists()
    with suppress(InputError):
        assert abs(dates.parse_zone(text, at(1990, 1, 1, 0, 0))[1]) <= 16 * 60
