"""Terms that the properties share, worked out afresh so that they don't trust the deciders."""

from typing import Final, TypeAlias

from statekeel.core import Accepted
from statekeel.rectification.commands import ChangeAnswer, WithdrawAnswer
from statekeel.rectification.events import Event
from statekeel.rectification.policy import Quorum
from statekeel.rectification.scores import Probe
from statekeel.rectification.state import State, birth_of, inference_of
from statekeel.rectification.window import Date

After: TypeAlias = Accepted[State, Event]

REVISING: Final = (ChangeAnswer, WithdrawAnswer)


def counted(state: State) -> set[tuple[str, Date, Date]]:
    """The domain and the first and last day of each event that the manual says is counted."""
    spans = {
        (event.domain, event.when.first, event.when.last)
        for event in state.evidence
        if event and event.when and event.domain != state.policy.holdout
        if not event.when.last < birth_of(state).window.start.date
    }
    return {
        (domain, first, last)
        for domain, first, last in spans
        if sum(other == domain and first <= a and b <= last for other, a, b in spans) == 1
    }


def meets(state: State, quorum: Quorum) -> bool:
    domains = [domain for domain, _, _ in counted(state)]
    return len(domains) >= quorum.events and len(set(domains)) >= quorum.domains


def is_listening(state: State) -> bool:
    """Whether the person can still tell the case things."""
    return state.phase not in ("unopened", "confirmed", "abandoned")


def is_new_window(before: State, after: State) -> bool:
    """Whether a step scored another window than the one that was scored last."""
    old, new = before.inference_state, after.inference_state
    return old is not None and new is not None and old.window != new.window


def has_room(state: State) -> bool:
    """Whether the policy allows one more answer, of any kind."""
    choices = [answer.choice for answer in inference_of(state).answered_probes]
    moving = choices.count("yes") + choices.count("no")
    return len(choices) < state.policy.max_answers and moving < state.policy.max_moving_answers


def imbalances(state: State, probes: tuple[Probe, ...]) -> list[int]:
    """For each probe that may be asked and splits the survivors, how unevenly it does so."""
    weights, barred = inference_of(state).posterior, (*state.declined_domains, state.policy.holdout)
    allowed = (probe.yes for probe in probes if probe.domain not in barred)
    sides = (sum(weights[m] for m, bit in enumerate(yes) if bit == "1") for yes in allowed)
    total = sum(weights)
    return [abs(total - 2 * side) for side in sides if 0 < side < total]
