"""What the person says: answers, evidence, and how the case should go on."""

from collections.abc import Iterable
from typing import Final

from attrs import evolve

from statekeel.core import Decision, Rejected
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.deciders.following import and_next, changing, set_aside, starting_over
from statekeel.rectification.events import Event
from statekeel.rectification.evidence import MAX_EVIDENCE, MAX_TEXT, LifeEvent, is_blank
from statekeel.rectification.focus import Closure, Focus
from statekeel.rectification.inference import AnsweredProbe, Choice
from statekeel.rectification.policy import OCCUPATION, Policy
from statekeel.rectification.state import Birth, State, birth_of

_STALE_FOCUS: Final = Rejected("stale_focus", "that question is no longer being asked")
_WRONG_ANSWER: Final = Rejected("wrong_kind_of_answer", "the question asks for something else")
_UNKNOWN_EVIDENCE: Final = Rejected("unknown_evidence", "there is no event with that number")
_CLOSURES: Final[dict[Choice, Closure]] = {
    "no": "resolved",
    "unsure": "skipped",
    "declined": "declined",
}


def open_case(state: State, command: c.Open) -> Decision[Event]:
    policy = command.policy
    if problem := command.window.problem():
        return Rejected("invalid_window", problem)
    if not command.place.exists():
        return Rejected("invalid_place", "a latitude is within 90 degrees, and a longitude 180")
    if command.reported and not command.reported.exists():
        return Rejected("invalid_date", "the reported time doesn't exist")
    if problem := policy.problem():
        return Rejected("invalid_policy", problem)
    holdout = () if policy.holdout is None else (policy.holdout,)
    if refusal := _unspeakable(policy, (*policy.domains, *holdout)):
        return refusal
    birth = Birth(command.window, command.place, command.reported)
    return and_next(state, e.CaseOpened(birth, policy))


def answer(state: State, command: c.Answer) -> Decision[Event]:
    focus, choice = _named(state, command.focus), command.choice
    if focus is None:
        return _STALE_FOCUS
    if probe := focus.probe:
        closed = e.FocusClosed(focus.id, "declined" if choice == "declined" else "resolved")
        given = AnsweredProbe(
            probe.semantic_key, probe.yes, choice, probe.domain, probe.choice_frame
        )
        return and_next(state, closed, e.ProbeAnswered(given))
    if choice == "yes":
        return _WRONG_ANSWER
    closed = e.FocusClosed(focus.id, _CLOSURES[choice])
    if choice == "declined" and focus.domain is not None:
        return and_next(state, closed, e.DomainDeclined(focus.domain))
    return and_next(state, closed)


def add_evidence(state: State, command: c.AddEvidence) -> Decision[Event]:
    closing = []
    if command.focus is not None:
        focus = _named(state, command.focus)
        if focus is None:
            return _STALE_FOCUS
        if focus.probe or focus.collect_kind == "anchor" or focus.domain == OCCUPATION:
            return _WRONG_ANSWER
        closing.append(e.FocusClosed(focus.id, "resolved"))
    if not 1 <= len(command.events) <= MAX_EVIDENCE - len(state.evidence):
        return Rejected("invalid_evidence", f"give at least 1 event, and {MAX_EVIDENCE} in all")
    added = (
        e.EvidenceChanged(*each) for each in enumerate(command.events, len(state.evidence) + 1)
    )
    return _unusable(state, command.events) or changing(state, *closing, *added)


def give_date(state: State, command: c.GiveDate) -> Decision[Event]:
    focus = _named(state, command.focus)
    if focus is None:
        return _STALE_FOCUS
    if focus.evidence is None or (undated := _event(state, focus.evidence)) is None:
        return _WRONG_ANSWER
    dated, closed = evolve(undated, when=command.when), e.FocusClosed(focus.id, "resolved")
    changed = e.EvidenceChanged(focus.evidence, dated)
    return _unusable(state, [dated]) or changing(state, closed, changed)


def give_occupation(state: State, command: c.GiveOccupation) -> Decision[Event]:
    focus = _named(state, command.focus)
    if focus is None:
        return _STALE_FOCUS
    if focus.topic != f"invite:{OCCUPATION}":
        return _WRONG_ANSWER
    closed, given = e.FocusClosed(focus.id, "resolved"), e.OccupationGiven(command.occupation)
    return unusable_occupation(command.occupation) or changing(state, closed, given)


def cannot_present(state: State, command: c.CannotPresent) -> Decision[Event]:
    if _named(state, command.focus) is None:
        return _STALE_FOCUS
    return and_next(state, e.FocusClosed(command.focus, "skipped"))


def correct_evidence(state: State, command: c.CorrectEvidence) -> Decision[Event]:
    old = _event(state, command.number)
    if old is None:
        return _UNKNOWN_EVIDENCE
    if old == command.event:
        return ()
    changed = e.EvidenceChanged(command.number, command.event)
    return _unusable(state, [command.event]) or changing(state, changed)


def withdraw_evidence(state: State, command: c.WithdrawEvidence) -> Decision[Event]:
    if _event(state, command.number) is None:
        return _UNKNOWN_EVIDENCE
    return changing(state, e.EvidenceChanged(command.number, None))


def decline_domain(state: State, command: c.DeclineDomain) -> Decision[Event]:
    domain, focus = command.domain, state.active_focus
    if domain != OCCUPATION and (refusal := _unspeakable(state.policy, [domain])):
        return refusal
    if domain in state.declined_domains:
        return ()
    if focus and focus.domain == domain:
        return and_next(state, e.FocusClosed(focus.id, "declined"), e.DomainDeclined(domain))
    return and_next(state, e.DomainDeclined(domain))


def change_window(state: State, command: c.ChangeWindow) -> Decision[Event]:
    if problem := command.window.problem():
        return Rejected("invalid_window", problem)
    if command.window == birth_of(state).window:
        return ()
    return starting_over(state, e.WindowChanged(command.window))


def rescore(state: State, command: c.Rescore) -> Decision[Event]:
    return changing(state, e.RescoreRequested())


def stop(state: State, command: c.Stop) -> Decision[Event]:
    return () if state.stopped else and_next(state, e.StopChanged(True))


def go_on(state: State, command: c.Continue) -> Decision[Event]:
    return and_next(state, e.StopChanged(False)) if state.stopped else ()


def pause(state: State, command: c.Pause) -> Decision[Event]:
    return (e.PauseChanged(True),)


def resume(state: State, command: c.Resume) -> Decision[Event]:
    return (e.PauseChanged(False),)


def abandon(state: State, command: c.Abandon) -> Decision[Event]:
    return (*set_aside(state), e.CaseAbandoned())


def unusable_occupation(occupation: str) -> Rejected | None:
    if is_blank(occupation) or len(occupation) > MAX_TEXT:
        return Rejected("invalid_evidence", f"an occupation has 1 to {MAX_TEXT:,} characters")
    return None


def _named(state: State, focus_id: int) -> Focus | None:
    focus = state.active_focus
    return focus if focus and focus.id == focus_id else None


def _event(state: State, number: int) -> LifeEvent | None:
    return state.evidence[number - 1] if 1 <= number <= len(state.evidence) else None


def _unusable(state: State, events: Iterable[LifeEvent]) -> Rejected | None:
    for event in events:
        if refusal := _unspeakable(state.policy, [event.domain]):
            return refusal
        if len(event.note) > MAX_TEXT:
            return Rejected("invalid_evidence", f"a note has at most {MAX_TEXT:,} characters")
        if event.when and not event.when.exists():
            return Rejected("invalid_date", "that is not a year, a quarter, a month or a day")
        if event.when and event.when.last < birth_of(state).window.start.date:
            return Rejected("invalid_date", f"{event.when} is before the birth")
    return None


def _unspeakable(policy: Policy, domains: Iterable[str]) -> Rejected | None:
    for domain in domains:
        if not policy.can_speak_of(domain):
            return Rejected("invalid_spoken_prompt", f"the domain {domain[:40]!r} has no prompt")
    return None
