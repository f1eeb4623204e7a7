"""The grade pipeline.

A document is graded by slow, costly stages, in runs that are each a new process. The danger is that
a stage fails, the grade before it stays in view, and the document looks finished for ever.

So progress belongs to a *round*: one content under one pipeline. Only a complete round has a final
grade. Any other round is waiting for its next stage, is claimed by a worker, or has failed so often
that it is reported instead. A retry resumes at the stage that failed.
"""

from statekeel.core import Machine, row
from statekeel.grade import deciders as do
from statekeel.grade.commands import (
    Begin,
    Claim,
    Command,
    Expire,
    Fail,
    Import,
    Release,
    Renew,
    Report,
    Reset,
    SetCap,
)
from statekeel.grade.events import Event
from statekeel.grade.invariants import GOALS, INVARIANTS, WITNESSES
from statekeel.grade.model import MODEL
from statekeel.grade.promises import PROMISES
from statekeel.grade.reducers import REDUCERS
from statekeel.grade.state import State

_WAITING = ("ready", "failed", "exhausted")

MACHINE = Machine[State, Command, Event](
    name="grade",
    initial=State(),
    commands=Command,
    events=Event,
    table=(
        row(("ungraded", *_WAITING, "running", "complete"), Begin, do.begin, to="ready"),
        row(("ungraded", "ready"), Import, do.import_progress, to=(*_WAITING, "complete")),
        row(("ready", "failed"), Claim, do.claim, to="running"),
        row("running", Renew, do.renew),
        row("running", Report, do.report, to=(*_WAITING, "complete")),
        row("running", Fail, do.fail, to=_WAITING),
        row("running", Release, do.release, to=_WAITING),
        row("running", Expire, do.expire, to=("failed", "exhausted")),
        row(("failed", "exhausted"), SetCap, do.set_cap, to=("failed", "exhausted")),
        row(("ungraded", "ready", "running", "complete"), SetCap, do.set_cap),
        row(("failed", "exhausted"), Reset, do.reset, to="ready"),
    ),
    reducers=REDUCERS,
    invariants=(*INVARIANTS, *PROMISES),
    witnesses=WITNESSES,
    goals=GOALS,
    model=MODEL,
)
