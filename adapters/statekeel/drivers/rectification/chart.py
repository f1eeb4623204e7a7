"""The reference engine. It needs the extra `chart`.

Its one idea: an event is likelier while the lord of the running period rules its domain's house.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from statistics import fmean
from typing import Final

from statekeel import rectification as r
from statekeel.extras import needing_extra
from statekeel.inputs import InputError
from statekeel.rectification.prompts import SHIPPED
from statekeel.rectification.scores import MAX_PRIOR, MIN_PRIOR

with needing_extra("chart", "the reference engine"):
    from statekeel.drivers.rectification import sky

__all__ = ["ChartEngine"]

VERSION: Final = "chart-1"
_MAX_LATITUDE: Final = 66  # Within the polar circles the ascendant jumps, and may not exist.
_PROBES: Final = 12
_AGES: Final = range(16, 91)
_CHARTS_KEPT: Final = 4 * 1_440  # A case is scored again after each new event.

# Each domain's divisional chart, and its house there and in the birth chart.
_HOUSES: Final = {
    "education": (24, 5),
    "relocation": (4, 4),
    "relationship": (9, 7),
    "career": (10, 10),
    "finance": (2, 2),
    "health": (30, 6),
    "family": (12, 4),
}
_FRAMES: Final = {"en": "In {year}, was there {topic}?", "zh": "{year}年，你经历过{topic}吗？"}


class BirthChart:
    """One minute's."""

    def __init__(self, window: r.Window, place: r.Place, minute: int) -> None:
        day = sky.day_of_minute(window, minute)
        self.ascendant, self.moon = sky.positions(
            day, place.latitude_microdegrees / 1e6, place.longitude_microdegrees / 1e6
        )
        self._signs = {
            division: sky.divisional_sign(self.ascendant, division)
            for division in (1, *(division for division, _ in _HOUSES.values()))
        }
        self.signature = (sky.nakshatra(self.moon), *self._signs.values())
        self._cycle_start = sky.cycle_start(day, self.moon)

    def expects(self, domain: str, day: float, division: int | None = None) -> bool:
        """Whether a lord of that day rules the domain's house, by default in its own division."""
        own, house = _HOUSES[domain]
        ruler = sky.LORD_OF_SIGN[(self._signs[division or own] + house - 1) % 12]
        return ruler in sky.lords_after(day - self._cycle_start)


class ChartEngine:
    """A small, real engine, on the Lahiri ayanamsa and the Vimshottari periods."""

    max_latitude: Final = _MAX_LATITUDE
    """In degrees. A birthplace nearer a pole is refused."""

    def __init__(self) -> None:
        self._chart = lru_cache(_CHARTS_KEPT)(BirthChart)

    def score(self, request: r.Request) -> r.Scores:
        """Score the request's minutes by how well their charts fit its life events."""
        charts = self._charts(request)
        events = [
            (e.domain, middle_day(e.when)) for e in request.events if e.when and e.domain in _HOUSES
        ]
        return r.Scores(
            VERSION,
            tuple(_prior(chart, events) for chart in charts.values()),
            ("moon", "ascendant", *_HOUSES),
            tuple(chart.signature for chart in charts.values()),
            _probes(request, charts),
        )

    def refresh(self, request: r.Request) -> Sequence[r.Probe]:
        """Probes that tell the request's minutes apart."""
        return _probes(request, self._charts(request))

    def _charts(self, request: r.Request) -> dict[int, BirthChart]:
        _check_place(request.place)
        return {m: self._chart(request.window, request.place, m) for m in request.minutes}


def _check_place(place: r.Place) -> None:
    if abs(place.latitude_microdegrees) > _MAX_LATITUDE * 1_000_000:
        raise InputError(
            f"the reference engine works only within {_MAX_LATITUDE}° of the equator: "
            "nearer a pole, the ascendant isn't well defined"
        )


def _prior(chart: BirthChart, events: Sequence[tuple[str, float]]) -> int:
    fits = [
        chart.expects(domain, day, division) for domain, day in events for division in (1, None)
    ]
    return MIN_PRIOR + round((MAX_PRIOR - MIN_PRIOR) * fmean(fits or [0]))


def _probes(request: r.Request, charts: dict[int, BirthChart]) -> tuple[r.Probe, ...]:
    """The most even splits of these minutes, taking each distinct one before any repeat."""
    repeats, ranked = Counter[frozenset[int]](), []
    for domain, year, yes in _splits(request, charts):
        ranked.append((repeats[yes], abs(2 * len(yes) - len(charts)), -year, domain, yes))
        repeats[yes] += 1
    frame, prompts = _FRAMES[request.language], SHIPPED[request.language]
    return tuple(
        r.Probe(
            f"{domain}:{-negated}",
            domain,
            frame.format(year=-negated, topic=prompts[f"topic:{domain}"]),
            r.mask(yes, request.window.minutes),
        )
        for _, _, negated, domain, yes in sorted(ranked)[:_PROBES]
    )


def _splits(
    request: r.Request, charts: dict[int, BirthChart]
) -> Iterator[tuple[str, int, frozenset[int]]]:
    """Latest first, since people remember recent years best."""
    this_year = datetime.fromtimestamp(request.at_ms // 1000, UTC).year
    known = {
        *request.answered_keys,
        *(f"{e.domain}:{e.when.year}" for e in request.events if e.when),
    }
    domains = [domain for domain in _HOUSES if domain not in request.barred_domains]
    years = (request.window.start.date.year + age for age in reversed(_AGES))
    for year in (year for year in years if year < this_year):
        day = middle_day(r.Interval(year))
        for domain in domains:
            yes = frozenset(m for m, chart in charts.items() if chart.expects(domain, day))
            if 0 < len(yes) < len(charts) and f"{domain}:{year}" not in known:
                yield domain, year, yes


def middle_day(when: r.Interval) -> float:
    ends = (datetime(d.year, d.month, d.day, 12, tzinfo=UTC) for d in (when.first, when.last))
    return fmean(map(sky.day_of, ends))
