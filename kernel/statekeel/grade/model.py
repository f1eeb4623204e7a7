"""A small world for the checkers: two contents, two pipelines, and a clock with three readings."""

from collections.abc import Iterator
from typing import Final

from statekeel.core import Bound, Model
from statekeel.grade.commands import (
    Begin,
    Claim,
    Command,
    Expire,
    Fail,
    Import,
    Release,
    Renew,
    Report,
    Reset,
    SetCap,
)
from statekeel.grade.pipeline import Gate, Pipeline, Source, StageSpec
from statekeel.grade.scoring import Finding, Viewpoint
from statekeel.grade.state import State

_A, _B = Source("a"), Source("b")
_SHORT: Final = Pipeline((StageSpec("draft"), StageSpec("review")))
_LONG: Final = Pipeline((*_SHORT.stages, StageSpec("expert", Gate("pass", 96, 1))))
_GOOD: Final = (Viewpoint("clarity", 4),)
_POOR: Final = (Viewpoint("clarity", 2, (Finding("major", "Unclear."),)),)
_INVALID: Final = (Viewpoint("clarity", 3),)
_START, _EARLY, _LATE = 0, 5, 20
_LEASE_MS: Final = 10


_ALWAYS: Final = (
    Begin(_A, _LONG),
    Begin(_B, _LONG),
    Begin(_A, _SHORT),
    Begin(_A, _LONG, "again"),
    Begin(_A, Pipeline(())),
    Import(_A, _LONG, True, 2, 3, 3, 1, _START),
    Import(_A, _LONG, True, 1, 2, 3, 4, _START),
    Import(_A, _LONG, True, 3, None, 3, 0, _START),
    Import(_A, _SHORT, True, 1, 2, 3, 1, _START),
    Import(_A, _LONG, False, 1, 2, 3, 1, _START),
    Import(_A, _LONG, True, 0, 2, 3, 1, _START),
    SetCap(0),
    SetCap(1),
    SetCap(3),
    Reset(),
)


def _commands(state: State) -> Iterator[Command]:
    token = state.attempts
    number, source = (state.round.number, state.round.source) if state.round else (0, _A)
    yield from _ALWAYS
    yield Claim(number, "run", _EARLY, _LEASE_MS, _START)
    yield Claim(number, "run", _START, _LEASE_MS, _START)
    yield Claim(number - 1, "run", _EARLY, _LEASE_MS, _START)
    yield Claim(number, "run", _EARLY, 0, _START)
    yield from (Renew(token, _LEASE_MS, _EARLY), Renew(token, _LEASE_MS, _LATE))
    yield from (Report(token, source, each, _EARLY) for each in (_GOOD, _POOR, _INVALID))
    yield Report(token - 1, source, _GOOD, _EARLY)
    yield Report(token, source, _GOOD, _LATE)
    yield Fail(token, source, "error", "It broke.", _EARLY)
    yield Fail(token - 1, source, "error", "It broke.", _EARLY)
    yield Report(token, Source("edited"), _GOOD, _EARLY)
    yield from (Release(token, "rate_limited"), Release(token - 1, "interrupted"))
    yield from (Expire(token, "rival", _EARLY), Expire(token, "rival", _LATE))
    yield from (Expire(token, "run", _LATE), Expire(token - 1, "rival", _LATE))


MODEL: Final = Model[State, Command](
    _commands,
    bounds=(
        Bound("attempts", 6, lambda state: state.attempts),
        Bound("rounds", 3, lambda state: state.round.number if state.round else 0),
    ),
)
