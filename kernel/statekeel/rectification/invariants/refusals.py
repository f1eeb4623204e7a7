"""Which commands a case must refuse, and with which code. It must take all the others.

They share no code with the deciders' guards, so that a fault in a guard can't be in its rule too.
"""

from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias

from attrs import astuple, evolve

from statekeel.core import must_accept, must_reject
from statekeel.rectification import commands as c
from statekeel.rectification.commands import Command
from statekeel.rectification.evidence import LifeEvent
from statekeel.rectification.invariants import adoption
from statekeel.rectification.invariants.terms import choices, days_of, is_listening, moment
from statekeel.rectification.policy import Policy
from statekeel.rectification.prompts import SHIPPED
from statekeel.rectification.state import State

_Reply: TypeAlias = c.Answer | c.AddEvidence | c.GiveDate | c.GiveOccupation | c.CannotPresent
_Telling: TypeAlias = c.AddEvidence | c.CorrectEvidence | c.GiveDate
_Result: TypeAlias = c.ReportScores | c.ReportProbes | c.Fail


@must_reject(
    "A window starts at a time that exists, within 16 hours of UTC, and has 1 to 1,440 minutes.",
    on=c.Open | c.ChangeWindow,
    code="invalid_window",
)
def window_has_limits(state: State, command: c.Open | c.ChangeWindow) -> bool:
    window = command.window
    is_sized = window.minutes in range(1, 1_441) and window.utc_offset_minutes in range(-960, 961)
    return not (is_sized and moment(window.start))


@must_reject("A place is on the globe.", on=c.Open, code="invalid_place")
def place_is_on_the_globe(state: State, command: c.Open) -> bool:
    north, east = astuple(command.place)
    return not (-90 * 10**6 <= north <= 90 * 10**6 and -180 * 10**6 <= east <= 180 * 10**6)


@must_reject(
    "A policy's counts, lists and prompts are within their limits, and its steps are in an order "
    "that makes sense.",
    on=c.Open,
    code="invalid_policy",
)
def policy_has_limits(state: State, command: c.Open) -> bool:
    policy, order = command.policy, command.policy.order
    values = (*astuple(policy, recurse=False), *astuple(policy.to_adopt))
    counts = [each for each in (*values, *astuple(policy.to_confirm)) if isinstance(each, int)]
    lists = (policy.domains, order, [key for key, _ in policy.prompts])

    def after(stage: str) -> Sequence[str]:
        return order[order.index(stage) + 1 :] if stage in order else ()

    return not (
        all(count in range(1, 101) for count in counts)
        and policy.max_moving_answers <= 15
        and all(len(each) <= min(len(set(each)), 100) for each in lists)
        and all(text.strip() and len(key) + len(text) <= 2_000 for key, text in policy.prompts)
        and ("refresh" in order) == ("refresh" in after("probes"))
        and {"domains", "occupation"}.isdisjoint(after("holdout"))
        and not after("targeted")
    )


@must_reject(
    "A domain needs a prompt. The occupation is no domain, though it can be declined.",
    on=c.Open | c.DeclineDomain | _Telling,
    code="invalid_spoken_prompt",
)
def domain_needs_a_prompt(state: State, command: c.Open | c.DeclineDomain | _Telling) -> bool:
    if isinstance(command, c.Open):
        policy = command.policy
        return _lacks_prompt(policy, {*policy.domains, policy.holdout} - {None})
    if isinstance(command, c.DeclineDomain):
        return _lacks_prompt(state.policy, {command.domain} - {"occupation"})
    return _lacks_prompt(state.policy, {event.domain for event in _told(state, command)})


def _lacks_prompt(policy: Policy, domains: Iterable[str | None]) -> bool:
    keys = {*SHIPPED[policy.language], *dict(policy.prompts)} - {"topic:occupation"}
    return any(f"topic:{domain}" not in keys for domain in domains)


@must_reject(
    "A date exists, and an event doesn't end before the window's first day.",
    on=c.Open | _Telling,
    code="invalid_date",
)
def date_is_possible(state: State, command: c.Open | _Telling) -> bool:
    if isinstance(command, c.Open):
        return command.reported is not None and moment(command.reported) is None
    born = state.birth and moment(state.birth.window.start)
    spans = [days_of(event.when) for event in _told(state, command) if event.when]
    return any(not (span and born) or span[1] < born.date() for span in spans)


@must_reject(
    "A case takes 200 events, at least one at a time, with notes of 2,000 characters.",
    on=_Telling,
    code="invalid_evidence",
)
def events_have_limits(state: State, command: _Telling) -> bool:
    told = _told(state, command)
    if isinstance(command, c.AddEvidence) and (not told or len(state.evidence) + len(told) > 200):
        return True
    return any(len(event.note) > 2_000 for event in told)


def _told(state: State, command: _Telling) -> Sequence[LifeEvent]:
    """The events that a command would add to the case."""
    if isinstance(command, c.AddEvidence):
        return command.events
    standing = dict(enumerate(state.evidence, 1))
    if isinstance(command, c.CorrectEvidence):
        return [command.event] if command.event != standing.get(command.number) else []
    undated = standing.get((state.focus and state.focus.evidence) or 0)
    return [evolve(undated, when=command.when)] if undated else []


@must_reject(
    "An occupation isn't blank, and has at most 2,000 characters.",
    on=c.GiveOccupation | c.ChangeOccupation,
    code="invalid_evidence",
)
def occupation_has_limits(state: State, command: c.GiveOccupation | c.ChangeOccupation) -> bool:
    return len(command.occupation) not in range(1, 2_001) or command.occupation.isspace()


@must_reject("A late or repeated answer is refused.", on=_Reply, code="stale_focus")
def answer_names_the_focus(state: State, command: _Reply) -> bool:
    is_asked = state.focus and (state.focus.id, state.focus.status) == (command.focus, "active")
    return command.focus is not None and not is_asked


@must_reject(
    "Only a probe takes a yes, only an anchor a date, only its own question an occupation, and "
    "only the other questions events.",
    on=_Reply,
    code="wrong_kind_of_answer",
)
def answer_fits_the_question(state: State, command: _Reply) -> bool:
    focus = state.focus
    if not (focus and focus.id == command.focus) or isinstance(command, c.CannotPresent):
        return False
    if isinstance(command, c.Answer):
        return command.choice == "yes" and not focus.probe
    events_or_job = c.GiveOccupation if focus.domain == "occupation" else c.AddEvidence
    wanted = c.GiveDate if focus.collect_kind == "anchor" else events_or_job
    return focus.probe is not None or not isinstance(command, wanted)


@must_reject(
    "Only an event that stands can be corrected or withdrawn.",
    on=c.CorrectEvidence | c.WithdrawEvidence,
    code="unknown_evidence",
)
def event_must_stand(state: State, command: c.CorrectEvidence | c.WithdrawEvidence) -> bool:
    return dict(enumerate(state.evidence, 1)).get(command.number) is None


@must_reject(
    "Only an answer that was given can be changed or taken back.",
    on=c.ChangeAnswer | c.WithdrawAnswer | c.ReopenTopic,
    code="unknown_answer",
)
def answer_must_stand(
    state: State, command: c.ChangeAnswer | c.WithdrawAnswer | c.ReopenTopic
) -> bool:
    if isinstance(command, c.ReopenTopic):
        return command.topic not in [each.topic for each in state.closed_topics]
    return command.semantic_key not in choices(state)


@must_reject(
    "No change of mind makes more answers move weight than the policy allows.",
    on=c.ChangeAnswer,
    code="too_many_answers",
)
def change_keeps_the_limit(state: State, command: c.ChangeAnswer) -> bool:
    others = [choice for key, choice in choices(state).items() if key != command.semantic_key]
    is_full = others.count("yes") + others.count("no") >= state.policy.max_moving_answers
    return is_full and command.choice in ("yes", "no")


@must_reject("A claim is left alone until it expires.", on=c.Claim | c.Expire, code="lease_held")
def claim_is_left_alone(state: State, command: c.Claim | c.Expire) -> bool:
    if state.attempt is None or isinstance(command, c.Claim):
        return state.attempt is not None
    return command.at_ms < state.attempt.lease.expires_ms


@must_reject("A lease lasts for some time.", on=c.Claim, code="invalid_lease")
def lease_has_a_length(state: State, command: c.Claim) -> bool:
    return command.lease_ms <= 0


@must_reject(
    "Only the latest claim, while it stands, ends the work that it was for.",
    on=_Result | c.Release | c.Expire,
    code="stale_token",
)
def token_is_the_latest(state: State, command: _Result | c.Release | c.Expire) -> bool:
    other = c.ReportProbes if state.work == "scoring" else c.ReportScores
    return not state.attempt or command.token != state.attempts or isinstance(command, other)


@must_reject("A result comes before its lease expires.", on=_Result, code="lease_expired")
def result_is_in_time(state: State, command: _Result) -> bool:
    return state.attempt is not None and state.attempt.lease.expires_ms <= command.at_ms


_REASONS: Final = (
    *(window_has_limits, place_is_on_the_globe, policy_has_limits, domain_needs_a_prompt),
    *(date_is_possible, events_have_limits, occupation_has_limits, answer_names_the_focus),
    *(answer_fits_the_question, event_must_stand, answer_must_stand, change_keeps_the_limit),
    *(claim_is_left_alone, lease_has_a_length, token_is_the_latest, result_is_in_time),
    *adoption.REASONS,
)
_WORK: Final = ("scoring", "refreshing")
# The person may send any other command for as long as the case listens.
_ONLY_IN: Final[dict[type, tuple[str, ...]]] = {
    c.Open: ("unopened",),
    **dict.fromkeys((c.Answer, c.GiveDate, c.GiveOccupation, c.CannotPresent), ("asking",)),
    c.Pause: ("asking", *_WORK, "delivered", "adopted", "engine_unavailable"),
    c.Resume: ("paused",),
    c.Rescore: ("asking", "refreshing", "delivered", "adopted"),
    **dict.fromkeys((c.Claim, c.Expire), _WORK),
    **dict.fromkeys((c.ReportScores, c.ReportProbes, c.Fail, c.Release), (*_WORK, "paused")),
    c.Retry: ("engine_unavailable",),
    c.Adopt: ("delivered", "adopted", "confirmed"),
    c.Confirm: ("adopted",),
}


@must_accept("A command that comes in its phase, and that no other rule refuses, is accepted.")
def nothing_else_is_refused(state: State, command: Command) -> bool:
    phases = _ONLY_IN.get(type(command))
    if not (state.phase in phases if phases else is_listening(state)):
        return False
    return not any(r.applies(state, command) for r in _REASONS if isinstance(command, r.on))


REFUSALS: Final = (*_REASONS, nothing_else_is_refused)
