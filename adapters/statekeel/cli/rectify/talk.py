"""The conversation of `rectify`. The store holds all its state, so it can end anywhere."""

import io
import shlex
import sys
import time
from contextlib import suppress
from typing import Final, Literal

import attrs

from statekeel import rectification as r
from statekeel.cli.exits import FAILED, TRY_LATER
from statekeel.cli.lookup import find_object, open_database
from statekeel.cli.output import say, say_json, say_lines, warn
from statekeel.cli.rectify.asking import ask
from statekeel.cli.rectify.opening import opening
from statekeel.cli.rectify.replies import command_for, hint
from statekeel.cli.rectify.view import draw, rows, window_text
from statekeel.cli.rectify.words import HELP, ORDERS, meaning
from statekeel.core import Rejected
from statekeel.drivers import InputError
from statekeel.drivers.rectification import Engine, Rectifying
from statekeel.drivers.rectification.dates import offset_text
from statekeel.drivers.rectification.rectifying import TIMEOUT_MS
from statekeel.drivers.text import printable
from statekeel.rectification.inference import candidate_set_id
from statekeel.rectification.state import birth_of, inference_of
from statekeel.store import NoStore
from statekeel.store.interface import check_name

_ENGINES: Final = {"chart": "statekeel.drivers.rectification.chart:ChartEngine"}
_CHART_TIMEOUT_MS: Final = 15_000  # After a kill, a rerun waits this long for the lost claim.
_POLL_SECONDS: Final = 0.2


def report(case: str, store: str | None) -> int:
    with open_database(store) as db:
        say_json(attrs.asdict(r.view(db.repository(r.MACHINE).get(case))))
    return 0


def converse(case: str, language: Literal["en", "zh"], named: str | None, store: str | None) -> int:
    check_name(case, "a case's name")
    is_chart = named in (None, "chart")
    state, engine = _stored(store, case), _engine(named or "chart")
    if named is None and not _suits_the_chart(state):
        raise InputError(f"{case} was scored by another engine: name one with --engine")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    # Coming back is asking to go on. Whichever of the two doesn't apply is refused.
    first: list[r.Command] = [r.Resume(), r.Retry()]
    if state.phase == "unopened":
        try:
            first = [opening(language, _check_for_the_chart if is_chart else lambda place: None)]
        except EOFError:
            warn("left before the case was opened; nothing was kept")
            return 0
    with open_database(store, create=True) as db:
        cases = Rectifying(db, engine, timeout_ms=_CHART_TIMEOUT_MS if is_chart else TIMEOUT_MS)
        for command in first:
            cases.send(case, command, wait=False)
        birth = birth_of(db.repository(r.MACHINE).get(case, version=1))
        try:
            return _Talk(cases, case, (birth.reported or birth.window.start).date).run()
        except EOFError:
            words = ["statekeel", "rectify", case, *(["--engine", named] if named else [])]
            say(f"Kept. To go on: {shlex.join(words)}{' --store ...' if store else ''}")
            return 0


class _Talk:
    def __init__(self, cases: Rectifying, case: str, born: r.Date) -> None:
        self._cases, self._case, self._born = cases, case, born
        self._drawn: list[r.Card] = []

    def run(self) -> int:
        while True:
            state = self._cases.state(self._case)
            match shown := r.view(state):
                case r.Waiting():
                    self._await_engine()
                case r.Unavailable():
                    warn(f"the engine is unavailable ({shown.reason}); run this again to retry")
                    return TRY_LATER
                case r.Inactive():
                    warn(f"the case is {shown.kind}")
                    return FAILED
                case r.Delivery():
                    draw(inference_of(state), numbered=True)
                    _tell_adoption(shown)
                    if shown.confirmed or self._exchange(state, shown, ""):
                        return 0
                case r.Question():
                    inference = None if state.stale else state.inference_state
                    if inference and rows(inference) != self._drawn:
                        draw(inference, numbered=False)
                        self._drawn = rows(inference)
                    self._exchange(state, shown, shown.text)

    def _await_engine(self) -> None:
        say("Asking the engine...", flush=True)
        told = False
        while isinstance(shown := self._cases.advance(self._case), r.Waiting):
            if shown.deadline_ms and not told:
                seconds, told = max(shown.deadline_ms // 1000 - int(time.time()), 1), True
                say(f"Another process has that work; waiting up to {seconds} s.", flush=True)
            time.sleep(_POLL_SECONDS)

    def _exchange(self, state: r.State, shown: r.Question | r.Delivery, question: str) -> bool:
        """Ask until a reply is taken, and tell whether it adopted a time."""

        def reply(line: str) -> bool:
            if (order := meaning(line, ORDERS)) in ("help", "events"):
                say_lines(HELP if order == "help" else _events_text(state))
                return False
            command = command_for(line, state, shown, self._born)
            outcome = self._cases.send(self._case, command, wait=False)
            if isinstance(outcome, Rejected):
                if self._cases.state(self._case) == state:
                    raise InputError(outcome.message)
                say("The case has moved on elsewhere, so that reply wasn't taken.")
            elif isinstance(command, r.ChangeWindow):
                say(f"The window is now {window_text(command.window)}.")
            elif isinstance(command, r.Adopt) and isinstance(outcome, r.Delivery):
                _tell_adoption(outcome)
                return True
            return False

        return ask(question, hint(shown, state.policy.language), reply, heeds=list(ORDERS))


def _events_text(state: r.State) -> str:
    lines = (
        printable(f"  {number}  {event.domain} {event.when or 'undated'}")
        for number, event in enumerate(state.evidence, 1)
        if event
    )
    return "\n".join(lines) or "  There are no events yet."


def _tell_adoption(shown: r.Delivery) -> None:
    if adoption := shown.adoption:
        verb = "Confirmed" if shown.confirmed else "Adopted"
        say(f"{verb}: {adoption.time} {offset_text(adoption.utc_offset_minutes)}")


def _stored(store: str | None, case: str) -> r.State:
    with suppress(NoStore), open_database(store) as db:
        return db.repository(r.MACHINE).get(case)
    return r.MACHINE.initial


def _engine(name: str) -> Engine:
    found = find_object(name, _ENGINES, "engine")
    engine = found() if isinstance(found, type) else found
    if not isinstance(engine, Engine):
        raise InputError(f"{name} is not an engine, with the methods score and refresh")
    return engine


def _suits_the_chart(state: r.State) -> bool:
    from statekeel.drivers.rectification.chart import VERSION

    inference = state.inference_state
    return inference is None or inference.candidate_set_id == candidate_set_id(
        inference.window, birth_of(state).place, VERSION
    )


def _check_for_the_chart(place: r.Place) -> None:
    from statekeel.drivers.rectification.chart import check_place

    check_place(place)
