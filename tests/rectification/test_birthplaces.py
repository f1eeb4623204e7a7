"""From a birthplace to its coordinates, and to the offset that its clocks had."""

from importlib.resources import files

import pytest

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation import towns, zones
from statekeel.drivers.rectification.conversation.reading.text import plain
from tests.rectification.test_conversation import Person


@pytest.fixture(params=["the host's files", "the tzdata package"])
def either_database(request, monkeypatch):
    if request.param == "the tzdata package":
        monkeypatch.setattr(zones, "TZPATH", ())
    zones._database.cache_clear()
    yield
    zones._database.cache_clear()


def offset(date, time, zone, place):
    """The offset that is said back, or None if the person is asked."""
    person = Person(date, time, zone, place)
    is_asked = person.turn.question != "Is that right?"
    return None if is_asked else person.says("yes").state.birth.window.utc_offset_minutes


@pytest.mark.parametrize(
    ("date", "zone", "place", "allowed"),
    [
        ("1 July 1990", "Asia/Shanghai", "30.6, 114.3", {540}),  # China kept summer time then.
        ("1 July 1990", "US/Eastern", "33.7, -84.4", {-240}),
        ("1 July 1960", "America/New_York", "40.7, -74", {-240}),
        ("1 July 1960", "Asia/Calcutta", "22.6, 88.4", {330}),
        ("10 July 1962", "Europe/Oslo", "59.9, 10.7", {120, None}),
        ("10 January 1962", "Atlantic/Reykjavik", "64.1, -21.9", {-60, None}),
        ("10 January 1910", "Atlantic/Reykjavik", "64.1, -21.9", {-60, None}),
        ("1 July 1950", "America/Chicago", "29.8, -95.4", {None}),  # Houston isn't Chicago.
        ("1 July 1950", "America/Montreal", "45.5, -73.6", {None}),
        ("10 May 1885", "Europe/Berlin", "48.4, 10.0", {40}),
        ("10 May 1840", "Asia/Manila", "14.6, 121", {484 - 1440}),  # East of the date line then.
        ("1 July 1995", "Asia/Urumqi", "43.8, 87.6", {None}),
    ],
)
def test_an_offset_is_right_or_is_asked(either_database, date, zone, place, allowed):
    assert offset(date, "11:30", zone, place) in allowed


def test_a_town_s_own_mean_time_is_offered_beside_that_of_its_zone():
    mumbai, noon = r.Place.of_degrees(19.07, 72.88), r.LocalTime(r.Date(1890, 5, 1), 12, 0)
    assert zones.clocks_at("Asia/Kolkata", mumbai, [noon]).offsets == (321, 292)


def test_every_merged_zone_is_asked_about_before_1970(monkeypatch):
    monkeypatch.setattr(zones, "TZPATH", ())
    database = zones._database.__wrapped__()
    monkeypatch.setattr(zones, "_database", lambda: database)
    assert database.folder == files("tzdata") / "zoneinfo"
    merged = {z: place for z, place in database.cities.items() if database.owners[z] != z}
    times = [r.LocalTime(r.Date(1960, 7, 1), 12, 0)]
    unasked = {z for z, place in merged.items() if not zones.clocks_at(z, place, times).doubt}
    assert len(merged) > 50
    assert unasked == set()


def test_a_person_who_is_asked_can_pick_give_an_offset_or_not_know():
    def window(reply):
        person = Person(
            "1 July 1950", "11:30", "America/Chicago", "29.8, -95.4", "yes", reply, "yes"
        )
        found = person.state.birth.window
        return found.utc_offset_minutes, found.minutes

    assert [*map(window, ("1", "-06:00", "no idea"))] == [(-300, 31), (-360, 31), (-300, 151)]


@pytest.mark.parametrize("date", ["28 October 1990", "1 April 1990"])
def test_a_change_of_the_clocks_within_the_window_is_asked_about(date):
    text = Person(date, "1:50 am", "America/New_York", "40.7, -74").turn.text
    assert "1  UTC-05:00\n  2  UTC-04:00" in text


@pytest.mark.parametrize("name", ["cst", "est", "../../etc/passwd", "posix/oslo"])
def test_an_abbreviation_or_a_path_is_no_zone(name):
    assert zones.zone_named(name) is None


@pytest.mark.parametrize(
    ("name", "first", "is_sure"),
    [
        ("Mumbai", "Mumbai, India", True),
        ("Bombay", "Mumbai, India", True),
        ("武汉", "Wuhan, Hubei, China", True),
        ("中国湖北省武汉市", "Wuhan, Hubei, China", True),
        ("湖南长沙", "Changsha, Hunan, China", True),
        ("Xi'an", "Xi\u2019an, Shaanxi, China", True),
        ("Houston TX", "Houston, Texas, United States", True),
        ("portland in maine, USA", "Portland, Maine, United States", True),
        ("Sao Paulo, Brazil", "São Paulo, Brazil", True),
        ("Manchester, England", "Manchester, United Kingdom", True),
        ("Houston", "Houston, Texas, United States", False),
        ("Springfield", "Springfield, Missouri, United States", False),
        ("London, Ontario", "London, Canada", True),
        ("tornoto", "Toronto, Canada", False),
        ("纽约", "New York City, New York, United States", True),
        ("Mumbai, Texas", "Mumbai, India", False),
    ],
)
def test_a_town_is_taken_only_if_it_alone_fits_all_that_was_said(name, first, is_sure):
    found, is_whole = towns.find(plain(name), "en")
    assert (found[0].label, is_whole and len(found) == 1) == (first, is_sure)


def test_a_name_gives_the_coordinates_and_the_zone_after_a_choice():
    for choice in ("1", "the first one", "Texas"):
        birth = Person("3 July 1990", "8:30", "Houston", choice, "yes").state.birth
        assert birth.window.utc_offset_minutes == -300
        assert round(birth.place.longitude_microdegrees / 1e6) == -95
    assert "don't know that place" in Person("3 July 1990", "8:30", "Xyzzyville").last.said[0]
