"""The UTC offset of the clocks at a birth.

The time zone database is right from 1970. Before that, a zone has the history of one city only,
and some builds of the database give it a neighbour's: Oslo may have Berlin's. An hour's error
misses the whole window, so we never take another city's clocks for the birthplace's.
"""

import math
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Final, Literal, NamedTuple
from zoneinfo import TZPATH, ZoneInfo

from statekeel import rectification as r
from statekeel.rectification.window import MINUTES_A_DAY

_RELIABLE_FROM_YEAR: Final = 1970
_SAME_CITY_KM: Final = 50
_KM_A_DEGREE: Final = 111
_CHINA: Final = "Asia/Shanghai"
_OTHER_NAMES: Final = dict.fromkeys(("beijing", "beijing time", "北京", "北京时间", "上海"), _CHINA)


class Clocks(NamedTuple):
    """The offsets that the clocks may have had, in minutes. With no `doubt`, there is one."""

    offsets: tuple[int, ...]
    doubt: Literal["clocks_changed", "two_clocks", "another_city"] | None = None
    is_mean_time: bool = False


class _Database(NamedTuple):
    folder: Traversable
    owners: dict[str, str]
    """For each name, the zone whose history it has."""
    cities: dict[str, r.Place]


def zone_named(name: str) -> str | None:
    """The zone that is called `name`, such as "asia/shanghai" or "new york", if only one is.

    Abbreviations aren't names: CST and IST each mean several zones, and EST ignores summer time.
    """
    wanted, owners = name.lower().replace(" ", "_"), _database().owners
    fitting = sorted(
        zone
        for zone in owners
        if "/" in zone and wanted in (zone.lower(), zone.lower().rpartition("/")[2])
    )
    if len({owners[zone] for zone in fitting}) == 1:
        return max(fitting, key=_database().cities.__contains__)
    return _OTHER_NAMES.get(name)


def clocks_at(zone: str, place: r.Place, times: Sequence[r.LocalTime]) -> Clocks | None:
    """What the clocks at `place` showed at those local times. None if `zone` is unknown here."""
    database = _database()
    if (owner := database.owners.get(zone)) is None:
        return None
    with database.folder.joinpath(*owner.split("/")).open("rb") as file:
        history = ZoneInfo.from_file(file)
    moments = [
        datetime(
            *(t.date.year, t.date.month, t.date.day), t.hour, t.minute, tzinfo=history, fold=fold
        )
        for t in times
        for fold in (0, 1)
    ]
    offsets = tuple(sorted({_offset(moment, place) for moment in moments}))
    is_mean_time = all(moment.tzname() == "LMT" for moment in moments)
    if times[0].date.year < _RELIABLE_FROM_YEAR and not zone.startswith("Etc/"):
        is_merged = owner != zone and zone in database.cities
        # Where the zone's own city had no standard time yet, we take it that its region had none.
        if is_merged or not (is_mean_time or _is_near(place, database.cities.get(owner))):
            # Where a zone had one city's mean time, such as Madras's, others may have had theirs.
            own = {_solar(m, place) for m in moments if re.fullmatch("[^G]MT", m.tzname() or "")}
            return Clocks((*offsets, *sorted(own - {*offsets})), "another_city", is_mean_time)
    if owner == "Asia/Urumqi" and not is_mean_time:  # Its hospitals mostly keep Beijing time.
        official = clocks_at(_CHINA, database.cities[_CHINA], times)
        return Clocks((*(official.offsets if official else ()), *offsets), "two_clocks")
    return Clocks(offsets, "clocks_changed" if len(offsets) > 1 else None, is_mean_time)


def _offset(moment: datetime, place: r.Place) -> int:
    return _solar(moment, place) if moment.tzname() == "LMT" else round(_minutes(moment))


def _minutes(moment: datetime) -> float:
    return (moment.utcoffset() or timedelta()) / timedelta(minutes=1)


def _solar(moment: datetime, place: r.Place) -> int:
    # Before standard time, clocks followed the sun where they stood: four minutes to a degree. The
    # zone still says which side of the date line that was.
    solar = 4 * place.longitude_microdegrees / 1e6
    return round(solar + MINUTES_A_DAY * round((_minutes(moment) - solar) / MINUTES_A_DAY))


def _is_near(place: r.Place, city: r.Place | None) -> bool:
    if city is None:
        return False
    north = (place.latitude_microdegrees - city.latitude_microdegrees) / 1e6
    east = (place.longitude_microdegrees - city.longitude_microdegrees) / 1e6
    east *= math.cos(math.radians(city.latitude_microdegrees / 1e6))
    return math.hypot(north, east) * _KM_A_DEGREE <= _SAME_CITY_KM


@cache
def _database() -> _Database:
    """The host's files if they say which zones are merged, since they may have more histories."""
    tables = ("tzdata.zi", "zone.tab")
    usable = (path for path in map(Path, TZPATH) if all((path / t).is_file() for t in tables))
    folder: Traversable = next(usable, None) or files("tzdata") / "zoneinfo"
    source, places = ((folder / table).read_text("utf-8") for table in tables)
    owners = {zone: zone for zone in re.findall(r"(?m)^Z (\S+)", source)}
    owners |= {link: zone for zone, link in re.findall(r"(?m)^L (\S+) (\S+)", source)}
    cities = {
        zone: r.Place.of_degrees(_degrees(latitude, 3), _degrees(longitude, 4))
        for latitude, longitude, zone in re.findall(r"(?m)^\w\w\t(.\d+)(.\d+)\t(\S+)", places)
    }
    return _Database(folder, owners, cities)


def _degrees(written: str, width: int) -> float:
    """From a sign and whole degrees, `width` characters in all, and then two digits of minutes."""
    size = int(written[1:width]) + int(written[width : width + 2]) / 60
    return -size if written[0] == "-" else size
