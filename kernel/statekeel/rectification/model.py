"""Small worlds for the checkers: a window of four minutes, and a clock with three readings.

Every history is a state of its own here, so one world with everything in it can't be searched. Each
small world has a policy and a few kinds of command, and is searched to its end. The last world has
the default policy and every command; a search stops at its door, and the random checkers go in.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final, TypeAlias

from attrs import evolve

from statekeel.core import Bound, Model
from statekeel.rectification import commands as c
from statekeel.rectification import extremes
from statekeel.rectification.commands import Command
from statekeel.rectification.evidence import Interval, LifeEvent
from statekeel.rectification.inference import Inference
from statekeel.rectification.invariants.terms import invitations
from statekeel.rectification.policy import OCCUPATION, Policy, Quorum
from statekeel.rectification.queries import request, view
from statekeel.rectification.scores import Probe, Scores
from statekeel.rectification.state import State, birth_of
from statekeel.rectification.window import Date, LocalTime, Place, Window

Offer: TypeAlias = Callable[[State], Iterator[Command]]

_WINDOW: Final = Window(LocalTime(Date(2000, 2, 29), 23, 58), 480, 4)
_WIDER: Final = _WINDOW.widened(1)
_LATER: Final = evolve(_WINDOW, start=LocalTime(Date(2015, 7, 1), 0, 0))  # Just after `_WHEN`.
_PLACE: Final = Place(30_000_000, 120_000_000)
_WHEN: Final = Interval(2015, 6)
_AFTERTHOUGHT: Final = LifeEvent("career", Interval(2018, quarter=2), "An afterthought.")
_START, _EARLY, _LATE = 0, 5, 20
_LEASE_MS: Final = 10
_EXPECTING_YES: Final = {"a": "111000", "b": "011011", "c": "001010", "d": "001100", "e": "010001"}


def _probes(state: State, keys: str) -> tuple[Probe, ...]:
    size = state.birth.window.minutes if state.birth else 0
    return tuple(Probe(key, "career", f"{key}?", _EXPECTING_YES[key][:size]) for key in keys)


def _scores(state: State, keys: str, version: str = "1") -> c.ReportScores:
    size = state.birth.window.minutes if state.birth else 0
    signatures = ((0, 0), (0, 0), (0, 1), (1, 1), (1, 2), (1, 2))[:size]
    probes = (*_probes(state, keys), Probe("frameless", "career", None, "101010"[:size]))
    priors = (10, 20, 30, 20, 10, 10)[:size]
    scores = Scores(version, priors, ("relocation", "career"), signatures, probes)
    return c.ReportScores(state.attempts, scores, _EARLY)


def _plain_answers(state: State) -> Iterator[Command]:
    if focus := state.active_focus:
        if focus.probe:
            yield from (c.Answer(focus.id, "yes"), c.Answer(focus.id, "no"))
        elif focus.collect_kind == "anchor":
            yield c.GiveDate(focus.id, _WHEN)
        elif focus.domain == OCCUPATION:
            yield c.GiveOccupation(focus.id, "Teacher")
        elif focus.separates:
            yield from (c.Answer(focus.id, "no"), c.CannotPresent(focus.id))
        else:
            when = Interval(2016) if state.birth and state.birth.window == _LATER else _WHEN
            yield c.AddEvidence((LifeEvent(focus.domain or "career", when),), focus.id)


def _evasions(state: State) -> Iterator[Command]:
    if focus := state.active_focus:
        if focus.probe:
            yield from (c.Answer(focus.id, "unsure"), c.CannotPresent(focus.id))
        elif focus.collect_kind == "generic":
            yield from (c.AddEvidence((LifeEvent("career"),), focus.id), c.Answer(focus.id, "no"))
        else:
            yield c.Answer(focus.id, "unsure" if focus.collect_kind == "anchor" else "declined")


def _engine(keys: str, *, is_upgraded: bool = True) -> Offer:
    def offer(state: State) -> Iterator[Command]:
        yield c.Claim("worker", _LEASE_MS, _START)
        if is_upgraded and state.rescore_due and state.birth and state.birth.window == _WINDOW:
            yield _scores(state, keys[1:], version="2")  # An upgrade, which has lost a probe.
        elif state.work == "scoring":
            yield _scores(state, keys)
        elif state.work:
            yield c.ReportProbes(state.attempts, _probes(state, keys), _EARLY)
            yield c.ReportProbes(state.attempts, _probes(state, "de"), _EARLY)

    return offer


def _refresh_trouble(state: State) -> Iterator[Command]:
    if state.work == "refreshing":
        yield from (c.Expire(state.attempts, _LATE), c.Release(state.attempts))
        yield c.Fail(state.attempts, "error", "It broke.", _EARLY)


def _scoring_trouble(state: State) -> Iterator[Command]:
    if state.work == "scoring":
        yield c.Expire(state.attempts, _LATE)
        yield c.Fail(state.attempts, "timeout", "It hung.", _EARLY)
        yield c.ReportScores(state.attempts, Scores("1", (), (), ()), _EARLY)


def _second_tries(state: State) -> Iterator[Command]:
    yield from (c.Retry(), c.Release(state.attempts))


def _upsets(state: State) -> Iterator[Command]:
    if state.inference_state:
        yield from (c.AddEvidence((_AFTERTHOUGHT,)), c.CorrectEvidence(1, _AFTERTHOUGHT))
        yield from (c.WithdrawEvidence(1), c.DeclineDomain("career"))
        yield from (c.ChangeWindow(_WIDER), c.Rescore())


def _retellings(state: State) -> Iterator[Command]:
    """Each of these bears on which events count, or on what an adoption rests on."""
    if state.inference_state:
        retold = (LifeEvent("career", _WHEN, "Told twice."), LifeEvent("career", Interval(2015)))
        yield from (c.AddEvidence((event,)) for event in (*retold, _AFTERTHOUGHT))
        yield from (c.CorrectEvidence(1, retold[0]), c.CorrectEvidence(1, _AFTERTHOUGHT))
        yield from (c.WithdrawEvidence(1), c.ChangeWindow(_LATER))
        yield from (c.ChangeOccupation("Nurse"), c.WithdrawOccupation())


def _revisions(state: State) -> Iterator[Command]:
    for answer in state.answers:
        yield c.ChangeAnswer(answer.semantic_key, "no" if answer.choice == "yes" else "yes")
        yield c.WithdrawAnswer(answer.semantic_key)


def _reopenings(state: State) -> Iterator[Command]:
    yield from (c.ReopenDomain(domain) for domain in state.declined_domains)
    yield from (c.ReopenTopic(closed.topic) for closed in state.closed_topics[-1:])


def _there_and_back(state: State) -> Iterator[Command]:
    if state.birth and state.birth.window == _WIDER:
        yield c.ChangeWindow(_WINDOW)
        if state.stale:  # The inference still has the answers of the other window.
            yield from (c.WithdrawAnswer(key) for key in "de")
    elif state.inference_state and _is_calm(state):
        yield c.ChangeWindow(_WIDER)


def _doubts(state: State) -> Iterator[Command]:
    if (focus := state.active_focus) and focus.probe and not state.answers:
        yield c.Answer(focus.id, "unsure")


def _stop(state: State) -> Iterator[Command]:
    yield c.Stop()


def _breaks(state: State) -> Iterator[Command]:
    yield from (c.Pause(), c.Resume())
    if state.policy != _DEFAULT:  # It would cut the long walks short.
        yield c.Abandon()


def _going_back(state: State) -> Iterator[Command]:
    yield from (c.Continue(), c.ChangeWindow(_WINDOW))


def _adoptions(state: State) -> Iterator[Command]:
    inference = state.inference_state
    revision, set_id = (inference.revision, inference.candidate_set_id) if inference else (0, "")
    yield from (c.Adopt(2, revision, set_id), c.Adopt(0, revision - 1, set_id))
    if state.adoption:
        minute = state.adoption.minute
        yield from (c.Adopt(3, revision, set_id), c.Confirm(0, revision, set_id, True, True))
        for validated, consent in ((True, True), (False, True), (True, False)):
            yield c.Confirm(minute, revision, set_id, validated, consent)


def _mistakes(state: State) -> Iterator[Command]:
    """None of these changes anything in the small worlds that are offered them."""
    focus, token = state.focus.id if state.focus else 0, state.attempts
    yield from (c.Answer(focus - 1, "no"), c.CannotPresent(focus - 1), c.GiveOccupation(focus, ""))
    yield from (c.GiveDate(focus, Interval(2015, 2, 29)), c.AddEvidence(()), c.WithdrawEvidence(0))
    yield from (c.AddEvidence((LifeEvent("pets"),)), c.CorrectEvidence(1, LifeEvent("pets")))
    yield from (c.DeclineDomain("pets"), c.ChangeWindow(evolve(_WINDOW, minutes=0)))
    yield from (c.Claim("rival", 0, _START), c.Expire(token, _EARLY), c.Release(token - 1))
    yield from (c.Fail(token, "error", "Too late.", _LATE), c.ReportProbes(token - 1, (), _EARLY))
    yield c.ReportScores(token - 1, Scores("1", (), (), ()), _EARLY)
    yield from (c.ChangeAnswer("z", "yes"), c.WithdrawAnswer("z"), c.ReopenTopic("invite:pets"))
    yield from (c.ChangeOccupation("\N{IDEOGRAPHIC SPACE}"), c.ReopenDomain("pets"))
    yield c.WithdrawOccupation()
    if not state.stopped:
        yield c.Continue()


def _misfits(state: State) -> Iterator[Command]:
    """Each kind of answer that the active focus doesn't ask for."""
    if focus := state.active_focus:
        answers: list[Command] = [
            *(c.Answer(focus.id, "yes"), c.AddEvidence((_AFTERTHOUGHT,), focus.id)),
            *(c.GiveDate(focus.id, _WHEN), c.GiveOccupation(focus.id, "Teacher")),
        ]
        fitting = type(next(_plain_answers(state)))
        yield from (each for each in answers if not isinstance(each, fitting))


def _extremes(state: State) -> Iterator[Command]:
    """A case meets at most one of these."""
    if birth_of(state).window != _WINDOW or state.occupation:
        return
    if not state.evidence:
        yield from map(c.AddEvidence, extremes.TELLINGS)
        yield from map(c.ChangeOccupation, extremes.TEXTS)
        yield from map(c.ChangeWindow, extremes.WINDOWS)
    elif state.evidence == (LifeEvent("career", _WHEN),) and state.attempts == 1 and state.attempt:
        report = _scores(state, "a")
        yield from (evolve(report, scores=each) for each in extremes.results_like(report.scores))


def _adopt_the_last(state: State) -> Iterator[Command]:
    if inference := state.inference_state:
        yield c.Adopt(inference.credible_range.last, inference.revision, inference.candidate_set_id)


def _vague_tellings(state: State) -> Iterator[Command]:
    if not state.evidence:
        yield c.AddEvidence((LifeEvent("career"), LifeEvent("family")))
    elif (focus := state.active_focus) and focus.collect_kind == "anchor":
        yield c.Answer(focus.id, "declined")


def _while(is_early: Callable[[State], bool], offer: Offer) -> Offer:
    return lambda state: offer(state) if is_early(state) else iter(())


def _is_calm(state: State) -> bool:
    """Whether none of the `_upsets` has come. Each leaves a mark on the state."""
    inference = state.inference_state
    is_first_scoring = not inference or inference.revision == len(inference.answered_probes) + 1
    return is_first_scoring and not (state.stale or state.declined_domains)


def _is_early(state: State) -> bool:
    """Whether so little has happened that going back over it keeps a world small."""
    return state.attempts <= 1 and (state.focus is None or state.focus.id <= 3)


def _is_barely_scored(state: State) -> bool:
    """Whether the scores are fresh, and are no later than those that follow the occupation."""
    return not state.stale and state.attempts <= (2 if state.occupation == "Teacher" else 1)


def _is_first_try(state: State) -> bool:
    return state.attempts <= 1 + state.consecutive_failures // 2


def _is_opening_or_revised(state: State) -> bool:
    """Whether nothing is scored yet, or the person has taken back something that they said."""
    return not state.inference_state or state.rescore_due or None in state.evidence


_DEFAULT: Final = Policy()
_TERSE: Final = Policy(
    domains=("career",),
    holdout=None,
    order=("probes",),
    to_adopt=Quorum(1, 1),
    to_confirm=Quorum(2, 1),
    confirm_range_minutes=3,
    elimination_gap=1,
    max_failures=2,
)
_COLLECTING: Final = evolve(
    _TERSE, domains=("health", "career", "relocation"), holdout="health", order=_DEFAULT.order[2:]
)
_REFRESHING: Final = evolve(_TERSE, order=("probes", "refresh", "targeted"), max_moving_answers=2)
_WORLDS: Final[dict[Policy, tuple[Offer, ...]]] = {
    _COLLECTING: (_plain_answers, _evasions, _misfits, _engine("")),
    # Answers, then one change of mind, and adoption.
    evolve(_TERSE, elimination_gap=3): (
        *(_plain_answers, _engine("abc"), _while(_is_calm, _upsets), _stop, _adoptions),
    ),
    _REFRESHING: (
        _plain_answers,
        _while(lambda s: bool(s.evidence), _evasions),
        _engine("a"),
        _refresh_trouble,
        _misfits,
    ),
    # A failing engine.
    evolve(_TERSE, order=()): (
        *(_plain_answers, _engine(""), _scoring_trouble, _while(_is_first_try, _second_tries)),
        *(_stop, _breaks, _adoptions, _mistakes),
    ),
    # Everything that can interrupt a refresh.
    evolve(_TERSE, order=("probes", "refresh"), max_answers=1): (
        *(_plain_answers, _engine(""), _while(_is_calm, _upsets), _stop, _breaks),
        *(_adoptions, _mistakes),
    ),
    # One answer is changed or withdrawn, with more probes on offer than may move weight.
    evolve(_TERSE, elimination_gap=2, max_moving_answers=2): (
        *(_plain_answers, _while(_is_calm, _doubts), _engine("abc", is_upgraded=False)),
        *(_while(_is_calm, _revisions), _adoptions),
    ),
    # The same, or a visit to another window, where every probe comes from a refresh.
    evolve(_TERSE, order=("probes", "refresh"), max_moving_answers=1): (
        *(_plain_answers, _engine("", is_upgraded=False)),
        *(_while(_is_calm, _revisions), _there_and_back),
    ),
    # What was told is told again or taken back, before or after an adoption.
    evolve(_TERSE, order=("occupation",)): (
        *(_plain_answers, _engine(""), _while(_is_barely_scored, _retellings), _adoptions),
    ),
    # A question that was declined or answered is reopened.
    evolve(_TERSE, order=("domains",)): (
        *(_plain_answers, _evasions, _engine(""), _while(_is_early, _reopenings)),
    ),
    # Undated events in two domains are declined, and one domain is reopened.
    evolve(_TERSE, order=("holdout",)): (
        *(_plain_answers, _vague_tellings, _engine(""), _while(_is_early, _reopenings)),
    ),
    # Each limit is met and passed.
    evolve(_TERSE, order=("targeted",)): (_plain_answers, _extremes, _engine(""), _adopt_the_last),
    _DEFAULT: (
        *(_plain_answers, _while(_is_opening_or_revised, _evasions), _engine("abc")),
        *(_refresh_trouble, _while(_is_opening_or_revised, _scoring_trouble)),
        *(_second_tries, _upsets, _stop, _breaks, _going_back, _adoptions, _mistakes),
        *(_revisions, _retellings, _reopenings),
    ),
}
_OPENINGS: Final[tuple[Command, ...]] = (
    *(c.Open(_WINDOW, _PLACE, _WINDOW.time_of(2), policy) for policy in _WORLDS),
    c.Open(evolve(_WINDOW, minutes=1_441), _PLACE),
    c.Open(_WINDOW, Place(90_000_001, 0)),
    c.Open(_WINDOW, _PLACE, LocalTime(Date(1900, 2, 29), 0, 0)),
    c.Open(_WINDOW, _PLACE, None, Policy(order=("holdout", "domains"))),
    c.Open(_WINDOW, Place(0, -180_000_001)),
    c.Open(_WINDOW, _PLACE, None, Policy(max_moving_answers=16)),
    c.Open(_WINDOW, _PLACE, None, Policy(max_answers=101)),
    c.Open(_WINDOW, _PLACE, None, Policy(order=("refresh",))),
    c.Open(_WINDOW, _PLACE, None, Policy(domains=("pets",))),
    c.Adopt(0, 0, ""),
)


def _commands(state: State) -> Iterator[Command]:
    if state.phase == "unopened":
        yield from _OPENINGS
        return
    for offer in _WORLDS.get(state.policy) or _WORLDS[_DEFAULT]:
        yield from offer(state)


def _form(state: State) -> object:
    """In the default world, all that bears on what is still to be asked or worked out.

    Which events were given, and in what order the answers came, no longer matters. The world's five
    probes can't reach the policy's limits on answers.
    """
    if not _is_default(state):
        return state
    if state.phase not in ("asking", "scoring", "refreshing"):
        return state.phase
    focus, inference = state.active_focus, state.inference_state
    return (
        (state.phase, bool(state.attempt), state.consecutive_failures, state.stale),
        focus and (focus.topic or focus.probe),
        (*invitations(state), min(len(state.scored_events()), _DEFAULT.to_adopt.events)),
        ("career" in state.declined_domains, "relocation" in state.declined_domains),
        any(closed.topic.startswith("targeted:") for closed in state.closed_topics),
        inference and _form_of(inference),
    )


def _form_of(inference: Inference) -> object:
    best = max(count or 0 for count in inference.matches)
    spent = [each.semantic_key for each in inference.answered_probes]
    spent += [each.semantic_key for each in inference.dropped_probes]
    return (
        tuple(None if count is None else best - count for count in inference.matches),
        tuple(sorted(spent)),
        tuple(probe.semantic_key for probe in inference.probes),
        inference.is_refreshed(),
    )


def _is_default(state: State) -> bool:
    return state.policy == _DEFAULT and state.birth is not None


def _queries(state: State) -> Iterator[Callable[[], object]]:
    yield from (partial(view, state), partial(request, state))


MODEL: Final = Model[State, Command](
    _commands,
    bounds=(
        Bound("the default policy", 1, _is_default),
        # No sound machine gets this far in a small world.
        Bound("attempts", 12, lambda state: state.attempts),
        Bound("focuses", 12, lambda state: state.focus.id if state.focus else 0),
    ),
    canonical=_form,
    queries=_queries,
    worker=False,
)
