"""The questions that open a case. Nothing is stored until the person agrees to what was read."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation import zones
from statekeel.drivers.rectification.conversation.draft import (
    MARGIN_MINUTES,
    BirthDraft,
    Step,
    clocks_of,
    opened,
    place_of,
    step_of,
    zone_of,
)
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Language, Meaning
from statekeel.drivers.rectification.conversation.words import offset_text, place_text, say

_UNSURE_MINUTES: Final = 60


class Prompt(NamedTuple):
    kind: m.Kind
    lines: list[str]
    question: str
    hint: str


def prompt(draft: BirthDraft, language: Language) -> Prompt:
    step, clocks = step_of(draft), clocks_of(draft)
    kinds: dict[Step, m.Kind] = {"date": "birth_date", "time": "birth_time", "right": "agreement"}
    kind = "option" if step in ("town", "offset") else kinds.get(step, "birthplace")
    lines, options = [], []
    if step == "town":
        options = [
            say("town_is", language, town.label, place_text(town.place, language))
            for town in draft.options
        ]
    elif step == "offset" and clocks:
        lines = [say(str(clocks.doubt), language)]
        options = [f"UTC{offset_text(offset)}" for offset in clocks.offsets]
        options.append(say("wider", language))
    elif step == "right" and clocks:
        birth = opened(draft, r.Policy())
        zone = "" if draft.offset is not None or language == "zh" else f" ({zone_of(draft)})"
        zone = say("mean_time", language) if clocks.is_mean_time else zone
        where = place_text(birth.place, language)
        where = say("town_is", language, draft.town.label, where) if draft.town else where
        lines = [say("born", language, birth.window, zone, where)]
    lines += (f"  {number}  {option}" for number, option in enumerate(options, 1))
    return Prompt(kind, lines, say(step, language), say(f"{step}?", language))


def heard(
    draft: BirthDraft, meanings: Sequence[Meaning], asked: m.Asked, max_latitude: int
) -> BirthDraft:
    """The draft after a reply, other than a yes to all of it. Raises `AskAgain`."""
    for meaning in meanings:
        draft = _heard(draft, meaning, asked)
    place = place_of(draft)
    if place and abs(place.latitude_microdegrees) > max_latitude * 1_000_000:
        raise AskAgain("too_near_a_pole", max_latitude)
    return draft


def undone(draft: BirthDraft) -> BirthDraft:
    """Without the latest thing that was asked for."""
    if draft.picked is not None:
        return replace(draft, picked=None)
    without_place = BirthDraft(draft.date, draft.time, draft.margin_minutes)
    return (
        without_place if without_place != draft else BirthDraft(draft.date if draft.time else None)
    )


def _heard(draft: BirthDraft, meaning: Meaning, asked: m.Asked) -> BirthDraft:
    step, fresh = step_of(draft), replace(draft, picked=None)
    match meaning:
        case m.BirthDate(date):
            if not date.exists():
                raise AskAgain("no_such_date")
            if date > asked.today:
                raise AskAgain("future", r.Interval(date.year, date.month, date.day))
            return replace(fresh, date=date)
        case m.BirthTime() | m.BirthSpan():
            margin = MARGIN_MINUTES if isinstance(meaning, m.BirthTime) else 0
            return replace(fresh, time=meaning, margin_minutes=margin)
        case m.Margin(minutes) if draft.time:
            return replace(fresh, margin_minutes=minutes)
        case m.Answer("unsure") if step == "right":  # They can't say how good the time is.
            return replace(fresh, margin_minutes=max(draft.margin_minutes, _UNSURE_MINUTES))
        case m.Coordinates(latitude, longitude):
            place = r.Place.of_degrees(latitude, longitude)
            return replace(fresh, coordinates=place, town=None, options=())
        case m.Offset(minutes):
            return replace(fresh, offset=minutes)
        case m.Birthplace(name):
            return _with_name(fresh, name, asked.language)
        case m.Pick(int(number)) if step == "town" and number <= len(draft.options):
            return replace(fresh, town=draft.options[number - 1], options=())
        case m.Pick() | m.Answer("unsure") if step == "offset" and (clocks := clocks_of(draft)):
            last = len(clocks.offsets) + 1
            picked = meaning.number if isinstance(meaning, m.Pick) else last
            if picked and picked <= last:
                return replace(draft, picked=picked)
        case m.Answer("no") if step in ("right", "town"):
            return BirthDraft() if step == "right" else undone(draft)
    raise AskAgain("no_such_number" if isinstance(meaning, m.Pick) else "not_understood")


def _with_name(draft: BirthDraft, name: str, language: Language) -> BirthDraft:
    step, zone = step_of(draft), zones.zone_named(name)
    if zone and ("/" in name or name.endswith(("time", "时间")) or step == "zone"):
        return replace(draft, zone=zone, offset=None)
    if step == "zone":
        raise AskAgain("not_understood")
    if step != "coordinates":  # A new place brings its own clocks.
        draft = replace(draft, zone=None, offset=None)
    try:
        from statekeel.drivers.rectification.conversation import towns
    except ImportError:
        if zone is None or step == "coordinates":
            raise AskAgain("no_places") from None
        return replace(draft, name=name, coordinates=None)
    # While there is a choice, "Texas" narrows it.
    found, is_whole = (
        towns.find(f"{draft.name}, {name}", language) if draft.options else ((), False)
    )
    if not is_whole:
        found, is_whole = towns.find(name, language)
        draft = replace(draft, name=name)
    if step == "right" and not is_whole:
        raise AskAgain("not_understood")
    if not found and zone is None:
        raise AskAgain("no_such_town")
    if is_whole and len(found) == 1:
        return replace(draft, town=found[0], options=(), coordinates=None)
    return replace(draft, town=None, options=found, coordinates=None)
