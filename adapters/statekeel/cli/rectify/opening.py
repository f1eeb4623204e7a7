"""The questions that open a case. Nothing is stored until the person agrees to what was read."""

from collections.abc import Callable
from typing import Final, Literal, TypeVar

from attrs import evolve

from statekeel import rectification as r
from statekeel.cli.output import say
from statekeel.cli.rectify.asking import ask
from statekeel.cli.rectify.replies import block_window, past
from statekeel.cli.rectify.view import window_text
from statekeel.cli.rectify.words import CHOICES, meaning, said
from statekeel.drivers import InputError
from statekeel.drivers.rectification import dates
from statekeel.rectification.window import MINUTES_A_DAY

T = TypeVar("T")

_MARGIN_MINUTES: Final = 15


def opening(language: Literal["en", "zh"], check_place: Callable[[r.Place], object]) -> r.Open:
    def put(key: str, parse: Callable[[str], T]) -> T:
        return ask(said(key, language), said(f"{key}?", language), parse)

    def place(line: str) -> r.Place:
        check_place(found := dates.parse_place(line))
        return found

    def attempt() -> r.Open | None:
        date = put("date", _day)
        window, reported = put("time", lambda line: _hours(line, date))
        ends = (window.start, window.time_of(window.minutes - 1))
        zone, offset = put("zone", lambda line: dates.parse_zone(line, *ends))
        window, where = evolve(window, utc_offset_minutes=offset), put("place", place)
        say(f"{window_text(window)} ({zone}), {dates.place_text(where)}")
        is_right = put("right", _agrees)
        return r.Open(window, where, reported, r.Policy(language=language)) if is_right else None

    while (command := attempt()) is None:
        pass
    return command


def _day(line: str) -> r.Date:
    if (when := past(dates.parse_interval(line))).day is None:
        raise InputError("give the day too")
    return when.first


def _hours(line: str, date: r.Date) -> tuple[r.Window, r.LocalTime | None]:
    if window := block_window(line, date, 0):
        return window, None
    if meaning(line, CHOICES) == "unsure" or dates.plain(line) == "unknown":
        return r.Window(r.LocalTime(date, 0, 0), 0, MINUTES_A_DAY), None
    reported = r.LocalTime(date, *dates.parse_clock(line))
    return r.Window.around(reported, 0, _MARGIN_MINUTES), reported


def _agrees(line: str) -> bool:
    if (choice := meaning(line, CHOICES)) not in ("yes", "no"):
        raise InputError("say yes or no")
    return choice == "yes"
