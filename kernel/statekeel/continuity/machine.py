"""Task continuity.

A long task outgrows its context window, and its old messages are compacted into a summary. The
dangers are that something it needs is then lost without a word, and that it explores until nothing
is left to finish with.

So a task that opts in has *notes* with sources, which compaction never touches, and the *ledger* of
an archive of what departed. The text is kept elsewhere, where it can be deleted. Adapters rank it,
and the machine packs their rankings into a budget. All that works in any phase.

The phases belong to the budget. A *run* has a grant with a reserve that exploring can't spend, and
each step is authorized first and settled afterwards. Running out interrupts a task: it isn't a
failure, and a new run goes on from the same trace. A score is recorded once, with its cause.
"""

from statekeel.continuity import commands as c
from statekeel.continuity.commands import Command
from statekeel.continuity.deciders import budget, memory, outcomes
from statekeel.continuity.events import Event
from statekeel.continuity.invariants import GOALS, INVARIANTS, WITNESSES
from statekeel.continuity.model import MODEL
from statekeel.continuity.reducers import REDUCERS
from statekeel.continuity.state import State
from statekeel.core import SAME, Machine, row

_SETTLED = ("open", "working", "interrupted", "stalled", "complete")
_ANY = (*_SETTLED, "stepping")

MACHINE = Machine[State, Command, Event](
    name="continuity",
    initial=State(),
    commands=Command,
    events=Event,
    table=(
        row(_ANY, c.Enable, memory.enable),
        row(_ANY, c.OptOut, memory.opt_out),
        row("open", c.Branch, memory.branch),
        row(_ANY, c.WriteNote, memory.write_note),
        row(_ANY, c.Capture, memory.capture),
        row(_ANY, c.FailCapture, memory.fail_capture),
        row(_ANY, c.Recall, memory.recall),
        row(_ANY, c.Read, memory.read),
        row(_ANY, c.NewQuestion, memory.new_question),
        row("open", c.Start, budget.start, to="working"),
        row("working", c.Authorize, budget.authorize, to=("stepping", "interrupted")),
        row("stepping", c.Settle, budget.settle, to=("working", "stalled")),
        row(("working", "stepping"), c.RecordArtifact, budget.record_artifact),
        row("working", c.RecordValidation, budget.record_validation, to=(SAME, "stalled")),
        row("stepping", c.RecordValidation, budget.record_validation),
        row("working", c.Complete, budget.complete, to="complete"),
        row(("working", "stepping"), c.Interrupt, budget.interrupt, to="interrupted"),
        row(("interrupted", "stalled"), c.Resume, budget.resume, to="working"),
        row(_SETTLED, c.Score, outcomes.score),
        row(_ANY, c.Annotate, outcomes.annotate),
    ),
    reducers=REDUCERS,
    invariants=INVARIANTS,
    witnesses=WITNESSES,
    goals=GOALS,
    model=MODEL,
)
