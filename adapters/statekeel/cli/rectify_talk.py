"""The conversation of `rectify`. The store holds all its state, so it can end anywhere."""

import io
import shlex
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Final, Literal, TypeVar

import attrs

from statekeel import rectification as r
from statekeel.cli.lookup import find_object, open_database, store_url
from statekeel.cli.options import FAILED, TRY_LATER
from statekeel.cli.output import say, say_json, warn
from statekeel.cli.rectify_replies import HELP, block_named, command_for, hint
from statekeel.cli.rectify_view import draw, rows
from statekeel.core import Rejected
from statekeel.drivers import InputError
from statekeel.drivers.rectification import Engine, Rectifying, dates
from statekeel.rectification.state import inference_of
from statekeel.store import NoStore
from statekeel.store.interface import check_name

T = TypeVar("T")

_ENGINES: Final = {"chart": "statekeel.drivers.rectification.chart:ChartEngine"}
_CHART_TIMEOUT_MS: Final = 15_000  # After a kill, a rerun waits this long for the lost claim.
_MARGIN_MINUTES: Final = 15
_MAX_LINE: Final = 4_000
_POLL_SECONDS: Final = 0.2


def report(case: str, store: str | None) -> int:
    with open_database(store_url(store)) as db:
        say_json(attrs.asdict(r.view(db.repository(r.MACHINE).get(case))))
    return 0


def converse(case: str, language: Literal["en", "zh"], engine_name: str, store: str | None) -> int:
    check_name(case, "a case's name")
    engine, url, opening = _engine(engine_name), store_url(store), None
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    if not _is_open(url, case):
        try:
            opening = _opening(language, is_chart=engine_name == "chart")
        except EOFError:
            warn("left before the case was opened; nothing was kept")
            return 0
    with open_database(url, create=True) as db:
        options = {"timeout_ms": _CHART_TIMEOUT_MS} if engine_name == "chart" else {}
        cases = Rectifying(db, engine, **options)
        # Coming back is asking to go on. Whichever of the two doesn't apply is refused.
        for command in (opening,) if opening else (r.Resume(), r.Retry()):
            cases.send(case, command, wait=False)
        try:
            return _talk(cases, case)
        except EOFError:
            say(
                f"Kept. To go on: statekeel rectify {shlex.quote(case)}{' --store …' * bool(store)}"
            )
            return 0


def _engine(name: str) -> Engine:
    found = find_object(name, _ENGINES, "engine")
    engine = found() if isinstance(found, type) else found
    if not isinstance(engine, Engine):
        raise InputError(f"{name} is not an engine, with the methods score and refresh")
    return engine


def _is_open(url: str, case: str) -> bool:
    with suppress(NoStore), open_database(url) as db:
        return db.repository(r.MACHINE).get(case).phase != "unopened"
    return False


def _talk(cases: Rectifying, case: str) -> int:
    drawn = None
    while True:
        _await_engine(cases, case)
        state = cases.state(case)
        match shown := r.view(state):
            case r.Waiting():
                continue
            case r.Unavailable():
                warn(f"the engine is unavailable ({shown.reason}); run this again to retry")
                return TRY_LATER
            case r.Inactive():
                warn(f"the case is {shown.kind}")
                return FAILED
            case r.Delivery():
                draw(inference_of(state), numbered=True)
                if shown.adoption:
                    _tell_adoption(shown.adoption, "Confirmed" if shown.confirmed else "Adopted")
                if shown.confirmed:
                    return 0
                question = ""
            case r.Question(text=question):
                inference = None if state.stale else state.inference_state
                if inference and rows(inference) != drawn:
                    draw(inference, numbered=False)
                    drawn = rows(inference)
        if adoption := _exchange(cases, case, state, shown, question):
            _tell_adoption(adoption, "Adopted")
            return 0


def _await_engine(cases: Rectifying, case: str) -> None:
    told = False
    if isinstance(cases.view(case), r.Waiting):
        say("Asking the engine...", flush=True)
    while isinstance(shown := cases.advance(case), r.Waiting):
        if shown.deadline_ms and not told:
            seconds, told = max(shown.deadline_ms // 1000 - int(time.time()), 1), True
            say(f"Another process has the engine's work; waiting up to {seconds} s.", flush=True)
        time.sleep(_POLL_SECONDS)


def _exchange(
    cases: Rectifying, case: str, state: r.State, shown: r.Question | r.Delivery, question: str
) -> r.Adoption | None:
    """Ask until the machine has taken a reply, or the case has moved on elsewhere."""

    def reply(line: str) -> r.Adoption | None:
        command = command_for(line, state, shown)
        _refuse_the_future(command)
        outcome = cases.send(case, command, wait=False)
        if isinstance(outcome, Rejected):
            if cases.state(case) == state:
                raise InputError(outcome.message)
            say("The case has moved on elsewhere, so that reply wasn't taken.")
        is_adopt = isinstance(command, r.Adopt)
        return outcome.adoption if is_adopt and isinstance(outcome, r.Delivery) else None

    return _ask(question, hint(shown, state.policy), reply, state)


def _refuse_the_future(command: r.Command) -> None:
    match command:
        case r.AddEvidence():
            intervals = [event.when for event in command.events]
        case r.GiveDate(when=when) | r.CorrectEvidence(event=r.LifeEvent(when=when)):
            intervals = [when]
        case _:
            intervals = []
    for when in filter(None, intervals):
        _past(when)


def _past(when: r.Interval) -> r.Interval:
    latest = datetime.now(UTC) + timedelta(hours=14)  # It is already that late somewhere.
    if when.first > r.Date(latest.year, latest.month, latest.day):
        raise InputError(f"{when} is in the future")
    return when


def _tell_adoption(adoption: r.Adoption, verb: str) -> None:
    say(f"{verb}: {adoption.time} {dates.offset_text(adoption.utc_offset_minutes)}")


def _opening(language: Literal["en", "zh"], *, is_chart: bool) -> r.Open:
    def day(line: str) -> r.Date:
        if (when := _past(dates.parse_interval(line))).day is None:
            raise InputError("give the day too")
        return when.first

    def after(line: str) -> bool:
        # The date is that of the birth, so a birth after midnight is in the night before it.
        if dates.plain(line) not in ("before", "after"):
            raise InputError("say before or after")
        return dates.plain(line) == "after"

    def hours(line: str) -> tuple[r.Window, r.LocalTime | None]:
        if block := block_named(line):
            is_eve = block == "late_night" and _ask(
                "Before or after midnight?", "Before or after.", after
            )
            return r.Window.of_block(date.previous() if is_eve else date, block, 0), None
        if dates.plain(line) in ("unknown", "不知道"):
            return r.Window(r.LocalTime(date, 0, 0), 0, 1_440), None
        reported = r.LocalTime(date, *dates.parse_clock(line))
        return r.Window.around(reported, 0, _MARGIN_MINUTES), reported

    def place(line: str) -> r.Place:
        found = dates.parse_place(line)
        if is_chart:
            from statekeel.drivers.rectification.chart import check_place

            check_place(found)
        return found

    date = _ask("On what date were you born?", "Such as: 1990-06-30", day)
    window, reported = _ask(
        "At about what time?",
        "On the 24-hour clock; or early morning, morning, afternoon, evening, late night, unknown.",
        hours,
    )
    offset = _ask(
        "In which time zone?",
        "Such as: Asia/Shanghai, New York or +08:00",
        lambda line: dates.parse_offset(line, reported or window.time_of(window.minutes // 2)),
    )
    where = _ask("Where?", "Latitude and longitude, such as: 31.23, 121.47", place)
    window = attrs.evolve(window, utc_offset_minutes=offset)
    last = window.time_of(window.minutes - 1)
    say(f"The window is {window.start} to {last}, {dates.offset_text(offset)}. Type help for more.")
    return r.Open(window, where, reported, r.Policy(language=language))


def _ask(question: str, advice: str, parse: Callable[[str], T], state: r.State | None = None) -> T:
    """Raises `EOFError` if the person leaves."""
    for line in ("", *filter(None, (question, f"  {advice}"))):
        say(line)
    while True:
        line = _read_line()
        match dates.plain(line):
            case "quit" | "exit" | "q":
                raise EOFError
            case "help" if state:
                print(HELP)
            case "events" if state:
                for number, event in enumerate(state.evidence, 1):
                    if event:
                        say(f"  {number}  {event.domain} {event.when or 'undated'}")
            case "":
                pass
            case _:
                try:
                    return parse(line)
                except InputError as error:
                    say(f"  {str(error)[0].upper()}{str(error)[1:]}.")


def _read_line() -> str:
    print("> ", end="", flush=True)
    line = sys.stdin.readline(_MAX_LINE + 1)
    if len(line) > _MAX_LINE:
        raise InputError(f"a reply has at most {_MAX_LINE:,} characters")
    if not (line and sys.stdin.isatty()):
        say(line.strip())  # As a terminal would have shown it.
    if not line:
        raise EOFError
    return line
