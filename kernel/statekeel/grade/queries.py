"""The work that is due, derived from the state alone. Listing and running both ask here."""

from collections.abc import Iterable
from typing import Literal

from attrs import frozen

from statekeel.core import Lease
from statekeel.grade.commands import Claim, Expire
from statekeel.grade.pipeline import Pipeline, Source
from statekeel.grade.state import State

Reason = Literal["regrade", "changed", "incomplete", "ungraded"]


@frozen(kw_only=True)
class Selection:
    """The three flags combine as a union, and with none of them all three apply."""

    changed: bool = False
    ungraded: bool = False
    incomplete: bool = False
    regrade: bool = False
    limit: int | None = None

    def __attrs_post_init__(self) -> None:
        if self.limit is not None and self.limit < 0:
            raise ValueError("a limit can't be negative")


@frozen
class Pick:
    """A document that is selected for a run: the stage that it starts at, and why."""

    document: str
    stage: int
    reason: Reason


@frozen
class Plan:
    """The documents to work on now, and those passed over as exhausted or missing."""

    picks: tuple[Pick, ...]
    exhausted: tuple[str, ...]
    missing: tuple[str, ...]


def select(
    documents: Iterable[tuple[str, State, Source | None]],
    pipeline: Pipeline,
    selection: Selection,
    *,
    max_failures: int,
    run_id: str,
) -> Plan:
    """What a run takes, given each document's name, state and present source (none if deleted).

    Those never attempted go first, then those attempted longest ago, so that none starves behind
    one that keeps failing. Ties go by name, in code point order.
    """
    everything = not (selection.changed or selection.ungraded or selection.incomplete)
    queue: list[tuple[bool, int, str, int, Reason]] = []
    exhausted, missing = [], []
    for name, state, source in documents:
        if source is None:
            missing.append(name)
            continue
        current = state.is_round_of(source, pipeline)
        capped = state.phase != "running" and state.consecutive_failures >= max_failures
        reason: Reason | None = None
        if selection.regrade and run_id not in state.regrades:
            reason, current = "regrade", False
        elif current and (capped or state.final):
            pass
        elif state.round and not current and (everything or selection.changed):
            reason = "changed"
        elif state.round and not (capped or state.final) and (everything or selection.incomplete):
            reason = "incomplete"
        elif not state.ever_graded and (everything or selection.ungraded):
            reason = "ungraded"
        if reason:
            stage = state.stage_completed + 1 if current else 1
            attempted = state.attempted_ms
            queue.append((attempted is not None, attempted or 0, name, stage, reason))
        elif capped:
            exhausted.append(name)
    picks = (Pick(name, stage, why) for _, _, name, stage, why in sorted(queue)[: selection.limit])
    return Plan(tuple(picks), tuple(sorted(exhausted)), tuple(sorted(missing)))


def due(
    state: State, *, run_id: str, began_ms: int, lease_ms: int, at_ms: int
) -> Claim | Expire | Lease | None:
    """A run's next move on a document: a command, another's lease to watch, or nothing."""
    if lease := state.lease:
        # A claim under this run's id, made since this run began, is a live rival's and no leftover.
        leftover = lease.holder == run_id and (state.attempted_ms or 0) <= began_ms
        return Expire(lease.token, run_id, at_ms) if leftover or lease.expired(at_ms) else lease
    if state.round and state.awaits_attempt(began_ms):
        return Claim(state.round.number, run_id, began_ms, lease_ms, at_ms)
    return None
