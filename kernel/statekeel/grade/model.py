"""A small world for the checkers: two contents, three pipelines, and a clock with a few readings.

It has no bounds. Tokens and the numbers of rounds only count up, so the canonical form leaves them
out, and a search covers any number of attempts and rounds.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from attrs import evolve

from statekeel.core import Model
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
from statekeel.grade.queries import Selection, due, select
from statekeel.grade.scoring import Category, Finding, Rubric, Viewpoint
from statekeel.grade.state import State

_A, _B = Source("a"), Source("b")
_START, _EARLY, _EXPIRY, _LATE = 0, 5, 10, 20
_LEASE_MS: Final = 10

_DRAFT, _REVIEW = StageSpec("draft"), StageSpec("review")
_SHORT: Final = Pipeline((_DRAFT, _REVIEW))
_LONG: Final = Pipeline((_DRAFT, _REVIEW, StageSpec("expert", Gate("pass", 96, 1))))
_FORM, _FACTS = Category("form", 1, ("clarity", "tone")), Category("facts", 3, ("sources",))
_WEIGHED: Final = Pipeline(
    (_DRAFT, StageSpec("review", Gate(None, 78, 2))), Rubric((_FORM, _FACTS), 78)
)
_BAD_PIPELINES: Final = (
    Pipeline(()),
    Pipeline((_DRAFT, _DRAFT)),
    Pipeline((StageSpec("draft", Gate()),)),
    Pipeline((_DRAFT, StageSpec("review", Gate(min_score=101)))),
    Pipeline((_DRAFT,), Rubric((_FORM, _FORM))),
)

_NOTE, _MINOR = Finding("note", "Long."), Finding("minor", "Vague.", line=1)
_MAJOR, _BLOCKER = Finding("major", "Unclear."), Finding("blocker", "Wrong.")
_CLEAR, _POLITE = Viewpoint("clarity", 4), Viewpoint("tone", 4)
_SOURCED, _THIN = Viewpoint("sources", 4), Viewpoint("sources", 3, (_MINOR,))
_GOOD: Final = (_CLEAR,)
_ANSWERS: Final = (
    _GOOD,
    (Viewpoint("clarity", 2, (_MAJOR,)),),
    (Viewpoint("clarity", 3),),
    (Viewpoint("clarity", 4, (_NOTE, _NOTE)),),
)
_WEIGHED_ANSWERS: Final = (
    # The form scores 87.5, which rounds up, and the grade is just what the gate and a pass need.
    (_CLEAR, Viewpoint("tone", 3, (_MINOR,)), _THIN),
    (_CLEAR, Viewpoint("tone", 2, (_MINOR,)), _THIN),
    (_CLEAR, Viewpoint("tone", 1, (_MAJOR, _MAJOR)), _SOURCED),
    (_CLEAR, Viewpoint("tone", 0, (_BLOCKER, _MAJOR, _NOTE)), _SOURCED),
    (_CLEAR, Viewpoint("tone", 2, (_MAJOR, _MAJOR)), _SOURCED),
    (_CLEAR, _POLITE, _SOURCED, Viewpoint("length", 4)),
    (_CLEAR, _POLITE, _SOURCED, _SOURCED),
    _GOOD,
)

_ALWAYS: Final[tuple[Command, ...]] = (
    Begin(_A, _LONG),
    Begin(_B, _LONG),
    Begin(_A, _SHORT),
    Begin(_A, _WEIGHED),
    Begin(_A, _LONG, "again"),
    Import(_A, _LONG, True, 2, 3, 3, 1, _START),
    *map(SetCap, (0, 1, 3)),
    Reset(),
)
_AT_FIRST: Final[tuple[Command, ...]] = (
    *(Begin(_A, pipeline) for pipeline in _BAD_PIPELINES),
    Import(_A, _LONG, True, 1, 2, 3, 4, _START),
    Import(_A, _LONG, True, 3, None, 3, 0, _START),
    Import(_A, _LONG, True, 0, None, 3, 0, _START),
    Import(_A, _LONG, True, 0, None, 3, 1, _EARLY),
    Import(_A, _SHORT, True, 1, 2, 3, 1, _START),
    Import(_A, _LONG, False, 1, 2, 3, 1, _START),
    Import(_A, _LONG, True, 0, 2, 3, 1, _START),
)


def _commands(state: State) -> Iterator[Command]:
    token = state.attempts
    number, source = (state.round.number, state.round.source) if state.round else (0, _A)
    yield from _ALWAYS
    yield from () if token else _AT_FIRST
    yield Claim(number, "run", _EARLY, _LEASE_MS, _START)
    yield Report(token - 1, source, _GOOD, _EARLY)
    if state.round is None or state.lease is None:
        yield Claim(number, "run", _START, _LEASE_MS, _START)
        yield Claim(number - 1, "run", _EARLY, _LEASE_MS, _START)
        yield Claim(number, "run", _EARLY, 0, _START)
        yield Report(token, source, _GOOD, _EARLY)
        return
    answers = _WEIGHED_ANSWERS if state.round.pipeline.rubric.categories else _ANSWERS
    yield from (Report(token, source, each, _EARLY) for each in answers)
    yield from (Report(token, source, _GOOD, _LATE), Report(token, Source("edited"), _GOOD, _EARLY))
    yield from (Renew(token, _LEASE_MS, _EARLY), Renew(token, _LEASE_MS, _LATE))
    yield Fail(token, source, "error", "It broke.", _EARLY)
    yield Fail(token, None, "timeout", "It hung.", _EARLY)
    yield Fail(token - 1, source, "error", "It broke.", _EARLY)
    yield from (Release(token, "rate_limited"), Release(token - 1, "interrupted"))
    yield from (Expire(token, "rival", _EARLY), Expire(token, "rival", _EXPIRY))
    yield from (Expire(token, "run", _EARLY), Expire(token - 1, "rival", _LATE))


def _form(state: State) -> object:
    """A grade has had its say once its gate is decided, and a reason is only for people to read."""
    current, failure, lease = state.round, state.failure, state.lease
    return (
        state.phase,
        current and (current.source, current.pipeline),
        state.stage_completed,
        state.consecutive_failures,
        failure and (failure.kind == "lease_lost" or failure.at_ms),
        lease and (lease.token - state.attempts, lease.expires_ms),
        state.max_failures,
        state.attempts > 0,
        state.regrades,
    )


_SELECTIONS: Final = (
    Selection(),
    Selection(changed=True),
    Selection(ungraded=True),
    Selection(incomplete=True),
    Selection(regrade=True, changed=True),
)


def _queries(state: State) -> Iterator[Callable[[], object]]:
    source, pipeline = (state.round.source, state.round.pipeline) if state.round else (_A, _SHORT)
    choose = partial(select, pipeline=pipeline, max_failures=state.max_failures, run_id="again")
    for selection in _SELECTIONS:
        for now in (source, Source("edited")):
            yield partial(choose, documents=(("a", state, now),), selection=selection)
    yield partial(choose, documents=(("a", state, source),), selection=Selection(), max_failures=0)
    # By code point U+FF21 is below U+1F600, and in UTF-16 it is above: a port must notice.
    names, older = ("\U0001f600", "\uff21"), evolve(state, attempted_ms=-1)
    crowd = (
        *((name, state, source) for name in names),
        *((f"deleted {name}", State(), None) for name in names),
        ("new", State(), source),
        ("\U0001f601 older", older, source),
    )
    yield from (partial(choose, documents=crowd, selection=Selection(limit=n)) for n in (None, 2))
    for run_id, began_ms, at_ms in (
        ("run", -1, 1),
        ("run", 1, 1),
        ("run", 0, 1),
        ("rival", 5, 9),
        ("rival", 4, 10),
    ):
        yield partial(due, state, run_id=run_id, began_ms=began_ms, lease_ms=_LEASE_MS, at_ms=at_ms)


MODEL: Final = Model[State, Command](_commands, canonical=_form, queries=_queries)
