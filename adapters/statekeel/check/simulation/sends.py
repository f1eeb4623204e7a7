"""Accounting for the commands that a worker executes with no handler: timers, sends and replies."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from statekeel.check.failures import brief
from statekeel.check.simulation.story import RuleBroken, span_text
from statekeel.check.simulation.streams import DecodedCommit, StreamReading
from statekeel.core import Accepted, Rejected, Send, Timer, step
from statekeel.core.machine import Phased
from statekeel.store.records import Key


class Account(NamedTuple):
    """Why each step of a worker's round was made. Both fields are keyed by the step's index."""

    reasons: Mapping[int, Timer[object] | Send[object] | Key]
    """The timer that fired, the send that it replies to, or the stream that sent it."""
    deliveries: Mapping[int, int]
    """For a reply, the step that it answers."""


def account_for(
    steps: Sequence[tuple[Key, DecodedCommit]], states: Callable[[Send[object]], Sequence[Phased]]
) -> Account:
    """Says why each of a round's `steps` was made.

    `states` gives those that a send's receiver went through in the round. Raises `RuleBroken` if
    some step has no reason.
    """
    reasons: dict[int, Timer[object] | Send[object] | Key] = {}
    deliveries: dict[Key, list[int]] = {}
    answered: dict[int, int] = {}
    for index, (key, _) in enumerate(steps):
        deliveries.setdefault(key, []).append(index)
    for index, (key, reply) in enumerate(steps):
        for send in _ended_sends(reply.before, reply.after):
            candidates = deliveries.get((send.machine.name, send.stream), [])
            found = next((n for n in candidates if _delivers(steps[n][1], send, reply)), None)
            if found is not None:
                candidates.remove(found)
                reasons[found], answered[index] = key, found
            if found is not None or any(_declines(each, send, reply) for each in states(send)):
                reasons[index] = send
                break
    for index, (key, each) in enumerate(steps):
        if index not in reasons:
            reasons[index] = _timer_of(key, each)
    return Account(reasons, answered)


def in_causal_order(keys: Sequence[Key], deliveries: Mapping[int, int]) -> Iterable[int]:
    """A batch is stored stream by stream, but a story must have each delivery before its reply.

    `keys` has the stream of each step, and the result has their indexes.
    """
    if not deliveries:
        return range(len(keys))
    sorter = TopologicalSorter[int]()
    for index, key in enumerate(keys):
        sorter.add(index, *[index - 1] * (index > 0 and keys[index - 1] == key))
    for reply, delivery in deliveries.items():
        sorter.add(reply, delivery)
    try:
        return [*sorter.static_order()]
    except CycleError:  # Equal sends can be paired off in a way that never happened.
        return range(len(keys))


def _ended_sends(before: StreamReading, after: StreamReading) -> Iterator[Send[object]]:
    for key, was in before.due.items():
        if isinstance(was, Send):
            now = after.due.get(key)
            if not (isinstance(now, Send) and _address(now) == _address(was)):
                yield was


def _address(send: Send[object]) -> object:
    return send.machine.name, send.stream, send.command


def _delivers(delivery: DecodedCommit, send: Send[object], reply: DecodedCommit) -> bool:
    outcome = Accepted(delivery.after.state, delivery.events)
    return delivery.command == send.command and _replies(send, outcome, reply)


def _declines(state: Phased, send: Send[object], reply: DecodedCommit) -> bool:
    """Whether the receiver had nothing to commit in that state, and the reply says so."""
    with suppress(Exception):  # The worker may never have tried it in this state.
        outcome = step(send.machine, state, send.command)
        is_declined = isinstance(outcome, Rejected) or not outcome.events
        return is_declined and _replies(send, outcome, reply)
    return False


def _replies(send: Send[object], outcome: object, reply: DecodedCommit) -> bool:
    with suppress(Exception):
        return send.replied(outcome) == reply.command
    return False


def _timer_of(key: Key, fired: DecodedCommit) -> Timer[object]:
    timers = [each for each in fired.before.due.values() if isinstance(each, Timer)]
    timer = min((t for t in timers if t.command == fired.command), key=_time, default=None)
    if timer is None:
        statement = (
            f"A worker executed {brief(fired.command)}, which is no timer that was due, and no send"
            " together with its reply."
        )
        raise RuleBroken("only_what_is_due_is_done", statement, key)
    if (early_ms := timer.at_ms - fired.record.at_ms) > 0:
        statement = f"The timer {timer.key!r} fired {span_text(early_ms)} early."
        raise RuleBroken("timers_are_never_early", statement, key)
    if (first := min(timers, key=_time)).at_ms < timer.at_ms:
        statement = f"The timer {timer.key!r} fired before {first.key!r}, which was earlier."
        raise RuleBroken("timers_fire_in_order", statement, key)
    return timer


def _time(timer: Timer[object]) -> int:
    return timer.at_ms
