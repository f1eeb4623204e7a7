"""What a person has said of their birth before the case is opened, and what that amounts to."""

from typing import Final, Literal

import msgspec
from attrs import evolve

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation import zones

MARGIN_MINUTES: Final = 15
_SUMMER_TIME_MINUTES: Final = 60

Step = Literal["date", "time", "place", "town", "coordinates", "zone", "offset", "right"]


class Town(msgspec.Struct, frozen=True):
    """`label` names it to the person, with its region and country."""

    label: str
    place: r.Place
    zone: str


class BirthDraft(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the person has said of their birth so far."""

    date: r.Date | None = None
    time: m.BirthTime | m.BirthSpan | None = None
    margin_minutes: int = MARGIN_MINUTES
    name: str = ""
    """The place's, as typed. It may also be a zone's name."""
    options: tuple[Town, ...] = ()
    town: Town | None = None
    coordinates: r.Place | None = None
    zone: str | None = None
    offset: int | None = None
    """As the person gave it, which outranks any zone."""
    picked: int | None = None
    """The number of the option that they chose, when the zone left the offset in doubt."""

    def is_possible(self) -> bool:
        """Whether replies could have made it."""
        places = (town.place for town in (*self.options, self.town) if town)
        return all(each.exists() for each in (self.date, self.coordinates, *places) if each) and (
            self.picked is None or self.picked >= 1
        )


def step_of(draft: BirthDraft) -> Step:
    if draft.date is None or draft.time is None:
        return "date" if draft.date is None else "time"
    if draft.options:
        return "town"
    has_clocks = draft.offset is not None or zone_of(draft) is not None
    if place_of(draft) is None:
        return "coordinates" if has_clocks else "place"
    if (clocks := clocks_of(draft)) is None:
        return "zone"
    return "offset" if clocks.doubt and draft.picked is None else "right"


def opened(draft: BirthDraft, policy: r.Policy) -> r.Open:
    """The command that a finished draft amounts to."""
    (window, reported), place, clocks = _window(draft), place_of(draft), clocks_of(draft)
    assert place is not None
    assert clocks is not None
    offsets, picked = clocks.offsets, draft.picked or 1
    if picked <= len(offsets):
        return r.Open(
            evolve(window, utc_offset_minutes=offsets[picked - 1]), place, reported, policy
        )
    # The person doesn't know, so the window takes in every offset that the clocks may have had.
    slack = max(max(offsets) - min(offsets), _SUMMER_TIME_MINUTES)
    return r.Open(
        evolve(window.widened(slack), utc_offset_minutes=offsets[0]), place, reported, policy
    )


def place_of(draft: BirthDraft) -> r.Place | None:
    return draft.town.place if draft.town else draft.coordinates


def zone_of(draft: BirthDraft) -> str | None:
    if draft.zone:
        return draft.zone
    if draft.town:
        return draft.town.zone
    return zones.zone_named(draft.name) if draft.name else None


def _window(draft: BirthDraft) -> tuple[r.Window, r.LocalTime | None]:
    assert draft.date is not None
    assert draft.time is not None
    start = r.LocalTime(draft.date, draft.time.hour, draft.time.minute)
    if isinstance(draft.time, m.BirthSpan):
        return r.Window(start, 0, draft.time.minutes).widened(draft.margin_minutes), None
    return r.Window.around(start, 0, draft.margin_minutes), start


def clocks_of(draft: BirthDraft) -> zones.Clocks | None:
    if draft.offset is not None:
        return zones.Clocks((draft.offset,))
    zone, place = zone_of(draft), place_of(draft)
    if not (zone and place and draft.date and draft.time):
        return None
    window, _ = _window(draft)
    return zones.clocks_at(zone, place, (window.start, window.time_of(window.minutes - 1)))
