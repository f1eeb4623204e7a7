"""Terms that the properties share, worked out afresh so that they don't trust the deciders."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Final, TypeAlias

from statekeel.core import Accepted
from statekeel.rectification.commands import ChangeAnswer, WithdrawAnswer
from statekeel.rectification.events import Event
from statekeel.rectification.evidence import Interval, LifeEvent
from statekeel.rectification.policy import Quorum
from statekeel.rectification.scores import Probe
from statekeel.rectification.state import State, birth_of, inference_of
from statekeel.rectification.window import Date, LocalTime

After: TypeAlias = Accepted[State, Event]

REVISING: Final = (ChangeAnswer, WithdrawAnswer)


def dated(state: State) -> set[tuple[str, date, date]]:
    """The domain and the first and last day of each event that doesn't end before the birth."""
    born = naive(birth_of(state).window.start).date()
    return {each for each in spans(state.evidence) if each[2] >= born}


def spans(events: Iterable[LifeEvent | None]) -> list[tuple[str, date, date]]:
    return [(x.domain, *days) for x in events if x and x.when and (days := days_of(x.when))]


def invitations(state: State) -> list[str]:
    """The domains that may still be invited, in order. The occupation and the holdout are last."""
    policy, closed = state.policy, {each.topic for each in state.closed_topics}
    done = {*state.declined_domains, *(domain for domain, _, _ in dated(state))}
    domains = [each for each in policy.domains if each != policy.holdout]
    domains += ["occupation"] * (state.occupation is None)
    domains += [policy.holdout] if policy.holdout is not None else []
    return [each for each in domains if each not in done and f"invite:{each}" not in closed]


def counted(state: State) -> set[tuple[str, date, date]]:
    """Those of the dated events that the manual says are counted."""
    kept = {each for each in dated(state) if each[0] != state.policy.holdout}
    return {
        (domain, first, last)
        for domain, first, last in kept
        if sum(other == domain and first <= a and b <= last for other, a, b in kept) == 1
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


def choices(state: State) -> dict[str, str]:
    """The answer to each probe, by its key, if it was given in the present window."""
    inference = state.inference_state
    if inference is None or inference.window != birth_of(state).window:
        return {}
    return {each.semantic_key: each.choice for each in inference.answered_probes}


def has_room(state: State) -> bool:
    """Whether the policy allows one more answer, of any kind."""
    given = [answer.choice for answer in inference_of(state).answered_probes]
    moving = given.count("yes") + given.count("no")
    return len(given) < state.policy.max_answers and moving < state.policy.max_moving_answers


def imbalances(state: State, probes: tuple[Probe, ...]) -> list[int]:
    """For each probe that may be asked and splits the survivors, how unevenly it does so."""
    weights, barred = inference_of(state).posterior, (*state.declined_domains, state.policy.holdout)
    allowed = (probe.yes for probe in probes if probe.domain not in barred)
    sides = (sum(weights[m] for m, bit in enumerate(yes) if bit == "1") for yes in allowed)
    total = sum(weights)
    return [abs(total - 2 * side) for side in sides if 0 < side < total]


def naive(time: LocalTime) -> datetime:
    """In the standard library's calendar, which shares no fault with ours. It has no zone."""
    day = time.date
    return datetime(day.year, day.month, day.day, time.hour, time.minute)  # noqa: DTZ001


def moment(time: LocalTime) -> datetime | None:
    """None if there is no such time in the years allowed."""
    try:
        found = naive(time)
    except (ValueError, OverflowError):
        return None
    return found if 1_000 <= found.year <= 9_000 else None


@lru_cache(1_024)
def days_of(when: Interval) -> tuple[date, date] | None:
    """The first and last day of a year, a quarter, a month or a day. None for anything else."""
    match when.month, when.day, when.quarter:
        case None, None, None:
            month, day, months = 1, 1, 12
        case None, None, int(quarter):
            month, day, months = 3 * quarter - 2, 1, 3
        case int(month), None, None:
            day, months = 1, 1
        case int(month), int(day), None:
            months = 0
        case _:
            return None
    if not (first := moment(LocalTime(Date(when.year, month, day), 0, 0))):
        return None
    beyond = (first + timedelta(31 * months)).replace(day=1)
    return first.date(), (beyond - timedelta(1) if months else first).date()
