"""What must always hold for the work that the engine is given."""

from typing import TypeAlias

from statekeel.core import history_invariant, invariant, step_invariant
from statekeel.rectification import commands as c
from statekeel.rectification import events as e
from statekeel.rectification.commands import Command
from statekeel.rectification.invariants.terms import REVISING, After, has_room
from statekeel.rectification.state import State, birth_of, inference_of


@step_invariant(
    "Scoring writes a new inference over the window, and a transition that agrees with it.",
    on=c.ReportScores,
)
def every_scoring_writes_inference(before: State, command: c.ReportScores, after: After) -> bool:
    old, new, transition = (
        before.inference_state,
        after.state.inference_state,
        after.state.transition,
    )
    return isinstance(after.events[0], e.ScoringFailed) or bool(
        new
        and transition
        and new.window == birth_of(before).window
        and tuple(each.prior for each in new.candidates) == command.scores.priors
        and new.revision == transition.revision > (old.revision if old else 0)
        and new.candidate_set_id == transition.candidate_set_id
    )


@history_invariant(
    "The engine is unavailable exactly when scoring has failed the policy's number of times in a "
    "row, with no Retry.",
    start=0,
)
def scoring_is_tried_as_often_as_promised(
    failures: int, before: State, command: Command, after: After
) -> tuple[bool, int]:
    state = after.state
    if isinstance(command, c.Retry) or (before.stale and not state.stale):
        failures = 0
    elif before.work == "scoring" and isinstance(command, c.ReportScores | c.Fail | c.Expire):
        failures += 1
    return state.engine_unavailable == (failures >= state.policy.max_failures), failures


Requests: TypeAlias = frozenset[tuple[str, int]]


@history_invariant(
    "A refresh is claimed at most once for a candidate set and an answer count, until the person "
    "changes an answer or the window, or reopens a domain.",
    start=frozenset(),
)
def refresh_at_most_once(
    claimed: Requests, before: State, command: Command, after: After
) -> tuple[bool, Requests]:
    is_repeat = _claims_a_refresh(before, command) and _request(before) in claimed
    return not is_repeat, _remembered(claimed, before, command, after)


@history_invariant(
    "Unless the person has stopped, no card is delivered before the engine was asked for probes "
    "that could tell the survivors apart, even on a return to an earlier window.",
    start=frozenset(),
)
def refresh_comes_before_the_card(
    claimed: Requests, before: State, command: Command, after: After
) -> tuple[bool, Requests]:
    state, claimed = after.state, _remembered(claimed, before, command, after)
    if not state.delivered or state.stopped or "refresh" not in state.policy.order:
        return True, claimed
    return not _can_be_narrowed(state) or _request(state) in claimed, claimed


@step_invariant("A refresh is about the surviving minutes, and no others.", on=c.Claim)
def refresh_uses_survivors(before: State, command: c.Claim, after: After) -> bool:
    if before.phase != "refreshing":
        return True
    alive = tuple(m for m, count in enumerate(inference_of(before).matches) if count is not None)
    return after.state.attempt is not None and after.state.attempt.minutes == alive


@invariant(
    "A refresh is asked for only if the survivors' signatures differ, and an answer is left.",
    costly=True,
)
def refresh_can_help(state: State) -> bool:
    return state.work != "refreshing" or _can_be_narrowed(state)


def _can_be_narrowed(state: State) -> bool:
    inference = inference_of(state)
    signatures = {inference.candidates[minute].signature for minute in inference.survivors()}
    return len(signatures) != 1 and has_room(state)


def _claims_a_refresh(before: State, command: Command) -> bool:
    return isinstance(command, c.Claim) and before.phase == "refreshing"


def _request(state: State) -> tuple[str, int]:
    inference = inference_of(state)
    return inference.candidate_set_id, len(inference.answered_probes)


def _remembered(claimed: Requests, before: State, command: Command, after: After) -> Requests:
    if isinstance(command, (*REVISING, c.ChangeWindow, c.ReopenDomain)) and after.events:
        return frozenset()
    return claimed | {_request(before)} if _claims_a_refresh(before, command) else claimed
