"""What must be possible for a case, and where every case ends."""

from typing import Final

from statekeel.core import goal, witness
from statekeel.rectification import commands as c
from statekeel.rectification.commands import Command
from statekeel.rectification.invariants.terms import After
from statekeel.rectification.state import State, inference_of


@witness("A time is adopted after an answer and a later rescoring.")
def adopted_after_rescoring(before: State, command: Command, after: After) -> bool:
    inference, transition = before.inference_state, before.transition
    rescored = inference and inference.answered_probes and transition
    return isinstance(command, c.Adopt) and bool(rescored and rescored.cause == "scoring")


@witness("A changed window drops the answers.")
def window_drops_answers(before: State, command: Command, after: After) -> bool:
    old, new = before.inference_state, after.state.inference_state
    return bool(old and new and old.answered_probes and not new.answered_probes)


@witness("An engine upgrade changes the set id, and keeps the answers.")
def upgrade_keeps_answers(before: State, command: Command, after: After) -> bool:
    old, new = before.inference_state, after.state.inference_state
    return bool(
        old and new and new.answered_probes and old.candidate_set_id != new.candidate_set_id
    )


@witness("A refresh after an elimination finds a probe.")
def refresh_finds_a_probe(before: State, command: Command, after: After) -> bool:
    focus, inference = after.state.active_focus, before.inference_state
    narrowed = inference and len(inference.survivors()) < len(inference.candidates)
    return isinstance(command, c.ReportProbes) and bool(narrowed and focus and focus.probe)


@witness("A dead worker's refresh expires, and the case goes on.")
def refresh_expires(before: State, command: Command, after: After) -> bool:
    return isinstance(command, c.Expire) and before.phase == "refreshing"


@witness("A frameless probe is dropped.")
def frameless_is_dropped(before: State, command: Command, after: After) -> bool:
    inference = after.state.inference_state
    dropped = inference.dropped_probes if inference else ()
    return any(each.reason == "frameless_distinguish" for each in dropped)


@witness("The holdout is asked about.")
def holdout_is_asked(before: State, command: Command, after: After) -> bool:
    focus = after.state.active_focus
    return focus is not None and focus.topic == f"invite:{after.state.policy.holdout}"


@witness("A targeted question that can't be presented gives way to the card.")
def targeted_gives_way(before: State, command: Command, after: After) -> bool:
    targeted = before.focus is not None and bool(before.focus.separates)
    return isinstance(command, c.CannotPresent) and targeted and after.state.delivered


@witness("An unavailable engine is tried again.")
def engine_is_retried(before: State, command: Command, after: After) -> bool:
    return isinstance(command, c.Retry)


@witness("A time is confirmed.")
def time_is_confirmed(before: State, command: Command, after: After) -> bool:
    return isinstance(command, c.Confirm)


@witness("A changed answer brings an eliminated minute back.")
def changed_answer_restores_a_minute(before: State, command: Command, after: After) -> bool:
    return isinstance(command, c.ChangeAnswer) and not (
        set(inference_of(after.state).survivors()) <= set(inference_of(before).survivors())
    )


@witness("A probe whose answer was withdrawn is asked again.")
def withdrawn_probe_is_asked_again(before: State, command: Command, after: After) -> bool:
    focus, inference = after.state.active_focus, after.state.inference_state
    return bool(focus and inference and focus.probe in inference.reopened_probes)


@witness("A declined domain is asked about once it is reopened.")
def reopened_domain_is_asked(before: State, command: Command, after: After) -> bool:
    focus = after.state.active_focus
    return isinstance(command, c.ReopenDomain) and bool(focus and focus.domain == command.domain)


@witness("Withdrawing an event ends an adoption.")
def withdrawal_ends_an_adoption(before: State, command: Command, after: After) -> bool:
    has_ended = before.adoption is not None and after.state.adoption is None
    return isinstance(command, c.WithdrawEvidence) and has_ended


def _is_volunteered(state: State, command: Command) -> bool:
    return isinstance(command, c.AddEvidence) and command.focus is None


@goal(
    "By answers to the active focus and engine outcomes alone, every open case reaches a card or "
    "an unavailable engine.",
    by=(
        *(c.Answer, c.AddEvidence, c.GiveDate, c.GiveOccupation, c.CannotPresent),
        *(c.Claim, c.ReportScores, c.ReportProbes, c.Fail, c.Expire),
    ),
    unless=_is_volunteered,
)
def every_case_ends(state: State) -> bool:
    return state.phase not in ("asking", "scoring", "refreshing")


WITNESSES: Final = (
    adopted_after_rescoring,
    window_drops_answers,
    upgrade_keeps_answers,
    refresh_finds_a_probe,
    refresh_expires,
    frameless_is_dropped,
    holdout_is_asked,
    targeted_gives_way,
    engine_is_retried,
    time_is_confirmed,
    changed_answer_restores_a_minute,
    withdrawn_probe_is_asked_again,
    reopened_domain_is_asked,
    withdrawal_ends_an_adoption,
)
GOALS: Final = (every_case_ends,)
