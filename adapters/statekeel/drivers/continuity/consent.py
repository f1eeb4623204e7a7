"""An opt-out that outlives the erasure of its task.

Erasing a stream leaves nothing of it. So an opt-out is also kept in a second stream, which has
nothing else, and whose name is only a digest of the task's. A task that has been erased gets its
opt-out back from there, before anything can enable it.
"""

from typing import Final

from attrs import evolve

from statekeel import host
from statekeel.continuity import MACHINE, Branch, Enable, OptOut, State
from statekeel.continuity.identity import digest
from statekeel.core import Rejected
from statekeel.drivers.continuity.budget import state_after

_OPT_OUTS: Final = evolve(MACHINE, name="continuity-opt-out")


def change(db: host.Database, task: str, command: Enable | Branch | OptOut) -> State | Rejected:
    """Execute a command that gives or withdraws consent, and keep both streams in step."""

    def work(batch: host.Batch) -> State | Rejected:
        had_opted_out = batch.get(_OPT_OUTS, digest(task)).consent == "opted_out"
        if had_opted_out and batch.get(MACHINE, task).consent == "unasked":
            batch.execute(MACHINE, task, OptOut())
        outcome = state_after(batch.execute(MACHINE, task, command))
        has_opted_out = batch.get(MACHINE, task).consent == "opted_out"
        if has_opted_out != had_opted_out:
            batch.execute(_OPT_OUTS, digest(task), OptOut() if has_opted_out else Enable())
        return outcome

    return db.atomically(work)


def preserve(db: host.Database, task: str) -> None:
    """Before an erasure. An opt-out that came by another way may not have its second stream yet."""

    def work(batch: host.Batch) -> None:
        if batch.get(MACHINE, task).consent == "opted_out":
            batch.execute(_OPT_OUTS, digest(task), OptOut())

    db.atomically(work)


def recalled(db: host.Database, task: str, state: State) -> State:
    """`state`, with any opt-out from before the task was erased."""
    if state.consent == "unasked":
        kept = db.repository(_OPT_OUTS).get(digest(task))
        return evolve(state, consent="opted_out") if kept.consent == "opted_out" else state
    return state
