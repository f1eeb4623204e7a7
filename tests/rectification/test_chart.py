from datetime import UTC, datetime

import pytest
from astronomy import astronomy
from attrs import evolve

from benchmarks.simulation import service, simulate
from statekeel import rectification as r
from statekeel.drivers import InputError
from statekeel.drivers.rectification import sky
from statekeel.drivers.rectification.chart import BirthChart, ChartEngine, middle_day
from statekeel.rectification.scores import scores_problem
from tests.rectification.cases import Case, window

NOW_MS = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp() * 1_000)


def request(size=31, **changes):
    return evolve(r.request(Case(size).tell().claim().state), **{"at_ms": NOW_MS} | changes)


def test_the_check_values_at_any_offset():
    for hour, offset in ((12, 0), (20, 480), (7, -300)):
        noon = r.Window(r.LocalTime(r.Date(2000, 1, 1), hour, 0), offset, 1)
        chart = BirthChart(noon, r.Place.of_degrees(30, 120), 0)
        assert (round(chart.ascendant, 3), round(chart.moon, 3)) == (113.457, 199.467)


@pytest.mark.parametrize("latitude", [-66, -33.9, 0, 51.5, 66])
def test_the_ascendant_is_the_point_of_the_ecliptic_on_the_eastern_horizon(latitude):
    for hour in range(24):
        time, observer = astronomy.Time(hour / 24), astronomy.Observer(latitude, -70)
        tropical = sky.positions(time.ut, latitude, -70)[0] + 23.857
        point = astronomy.VectorFromSphere(astronomy.Spherical(0, tropical, 1), time)
        point = astronomy.RotateVector(astronomy.Rotation_ECT_EQD(time), point)
        point = astronomy.RotateVector(astronomy.Rotation_EQD_HOR(time, observer), point)
        seen = astronomy.HorizonFromVector(point, astronomy.Refraction.Airless)
        assert abs(seen.lat) < 0.01
        assert 0 < seen.lon < 180


@pytest.mark.parametrize(
    ("longitude", "signs"),
    [
        (0.5, [0, 4, 0, 0, 0, 0, 4, 0]),
        (29.9, [0, 3, 9, 8, 9, 11, 3, 6]),
        (30.5, [1, 3, 1, 9, 9, 1, 3, 1]),
        (113.457, [3, 4, 0, 10, 6, 0, 9, 9]),
    ],
)
def test_divisional_signs(longitude, signs):
    assert [sky.divisional_sign(longitude, d) for d in (1, 2, 4, 9, 10, 12, 24, 30)] == signs


def test_periods_start_with_the_moon_s_lord_and_what_is_left_of_its_years():
    start = sky.cycle_start(0, 200 - 40 / 3 / 4)  # Three quarters through Swati, which is Rahu's.
    expected = {
        -13.49: ("Rahu", "Rahu"),
        -13.5 + 18 * 18 / 120 + 0.01: ("Rahu", "Jupiter"),
        4.49: ("Rahu", "Mars"),
        4.51: ("Jupiter", "Jupiter"),
        124.51: ("Jupiter", "Jupiter"),
    }
    assert {years: sky.lords_after(years * 365.25 - start) for years in expected} == expected


@pytest.mark.parametrize("size", [1, 31, 1_440])
def test_scores_are_valid_and_probes_are_about_the_past(size):
    scores = ChartEngine().score(request(size, barred_domains=("family",)))
    assert scores_problem(scores, size) is None
    assert (len(scores.probes), len(set(scores.priors)) > 1) == (
        (12, True) if size > 1 else (0, False)
    )
    for probe in scores.probes:
        domain, year = probe.semantic_key.split(":")
        assert domain != "family"
        assert 2006 <= int(year) <= 2025
        charts = {m: BirthChart(window(size), request().place, m) for m in range(0, size, 7)}
        for minute, chart in charts.items():
            assert chart.expects(domain, middle_day(r.Interval(int(year)))) == (
                probe.yes[minute] == "1"
            )


def test_a_refresh_leaves_out_what_is_answered_and_speaks_the_case_s_language():
    first = ChartEngine().refresh(request())
    keys = tuple(probe.semantic_key for probe in first)
    second = ChartEngine().refresh(request(answered_keys=keys, language="zh"))
    assert not {probe.semantic_key for probe in second} & set(keys)
    assert "年，你经历过" in second[0].choice_frame


@pytest.mark.parametrize("latitude", [66.1, -90])
def test_polar_latitudes_are_refused(latitude):
    with pytest.raises(InputError, match="only within 66° of the equator"):
        ChartEngine().score(request(place=r.Place.of_degrees(latitude, 0)))


def test_the_simulation_is_seeded_and_an_honest_person_s_minute_is_never_lost():
    cases = service()
    runs = [simulate(cases, 31, 0, seed) for seed in range(8)]
    assert all(run.survived and run.in_range for run in runs)
    assert sum(run.width for run in runs) < 8 * 31 / 2
    assert simulate(cases, 31, 20, 1) == simulate(cases, 31, 20, 1)
