"""A chat session, which turns what happens in it into evidence about memories.

The only sign that a memory is bad is that a user says so. Users say "wrong", and never an id, so a
correction that waits for an id never comes; and one that falls on the wrong memory is worse.

So a session keeps its last hour of reads and cites, and a correction blames the latest one in its
window that it could be about, or nobody. The evidence goes on to each memory's tally, which is in
`tally_machine`, and `repeats` says when it mustn't.
"""

from statekeel.core import Machine, row
from statekeel.evidence import deciders as do
from statekeel.evidence.commands import Command, Observe, Record, Retract, Succeed
from statekeel.evidence.events import Event
from statekeel.evidence.invariants import INVARIANTS, WITNESSES
from statekeel.evidence.model import MODEL
from statekeel.evidence.reducers import REDUCERS
from statekeel.evidence.state import State

MACHINE = Machine[State, Command, Event](
    name="evidence",
    initial=State(),
    commands=Command,
    events=Event,
    table=(
        row(("new", "open"), Record, do.record, to="open"),
        row(("new", "open"), Observe, do.observe, to="open"),
        row(("new", "open"), Succeed, do.succeed, to="open"),
        row("open", Retract, do.retract),
    ),
    reducers=REDUCERS,
    invariants=INVARIANTS,
    witnesses=WITNESSES,
    model=MODEL,
)
