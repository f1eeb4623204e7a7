"""A small world for the checkers: four records, an archive of two, and a grant of five steps.

A task has several parts, and most of them never look at each other. Their product would be vast and
tell nothing new, so a search follows only the combinations in `_RELATED`, and takes one step out of
each into every other part. A walk goes past bounds, and so mixes them all.
"""

from collections.abc import Iterator
from typing import Final

from statekeel.continuity import commands as c
from statekeel.continuity.commands import Command, Entry, Hit
from statekeel.continuity.state import STALL_AT, Archive, Grant, Limits, Note, State, Trail
from statekeel.core import Bound, Model

_A, _B, _C, _D = (f"r{letter * 16}" for letter in "abcd")
_SMALL: Final = Limits(batches=1, batch_records=2)
_GRANT: Final = Grant(steps=5, tokens=10, reserve_tokens=6)
_FULL: Final = tuple(Note(key, "Kept.") for key in "stuvwxyz")

_MEMORY: Final = (
    c.Enable(_SMALL),
    c.Enable(_SMALL, unless_opted_out=True),
    c.Enable(Limits(batches=0)),
    c.OptOut(),
    c.Branch("parent", _SMALL, (Note("plan", "Use 64.", (_A,)),)),
    c.Branch("parent", _SMALL, _FULL),
    c.WriteNote("plan", "Use 17.", (_A,)),
    c.WriteNote("plan", "Use 17.", (_A,), live=(_A,)),
    c.WriteNote("plan", "Use 17.", (_A,), damaged=(1,)),
    c.WriteNote("plan", "Use 17.", ("the first",)),
    c.WriteNote("the plan", "Use 17."),
    c.WriteNote("plan", ""),
    c.WriteNote("s", "Replaced."),
    c.Capture((Entry("system"), Entry("user", _A, "a"))),
    c.Capture(
        (
            Entry("clarification", _B, "b", hidden=True, cut=True),
            Entry("user", _D, "d", hidden=True),
        )
    ),
    c.Capture((Entry("user", _A, "a"), Entry("tool", _C, "c"), Entry("tool", _D, "d"))),
    c.Capture((Entry("user", _A, "a"), Entry("malformed"))),
    c.Capture((Entry("user", "the first"),)),
    c.FailCapture((_A,)),
    # Fusion ranks B, C, A, D, and B and C alone would fill the budget.
    c.Recall((Hit(_A, 2), Hit(_B, 2), Hit(_C, 2)), (Hit(_B, 2), Hit(_C, 2), Hit(_D, 1)), 5),
    c.Recall((Hit(_B, 2), Hit(_A, 3)), (), 4, damaged=(1,)),
    c.Recall((Hit(_A, 2),), (Hit(_A, 3),), 4),
    c.Recall((), (), 0),
    c.Recall((), (), 1, live_is_whole=False),
    c.Read(_A),
    c.NewQuestion(),
)
_WORK: Final = (
    c.Start(_GRANT),
    c.Start(Grant(steps=5, tokens=10, reserve_tokens=6, reserve_steps=3)),
    c.Authorize("exploring", 2),
    c.Authorize("exploring", 5),
    c.Authorize("finishing", 2),
    c.Authorize("finishing", 11),
    c.Authorize("finishing", 0),
    c.RecordArtifact("draft"),
    c.RecordArtifact("repair"),
    c.RecordValidation("draft", False, "A test fails."),
    c.RecordValidation("repair", True, ""),
    c.Complete(),
    c.Interrupt(),
    c.Resume(_GRANT, "another trace"),
    c.Score("answer", False, 0, (_A,)),
    c.Score("answer", True, 1),
    c.Score("", True, 1),
    c.Annotate("answer", 1, "The judge is in doubt."),
)


def _commands(state: State) -> Iterator[Command]:
    number = state.step.number if state.step else 0
    yield from _MEMORY
    yield from _WORK
    yield c.Settle(number, 2, "look", "")
    if state.progress.repeats == STALL_AT - 1:
        yield c.Settle(number, 2, "look", "60% done")
    yield c.Settle(number, 9, "write", "")
    yield c.Settle(number - 1, 2, "look", "")
    yield c.Resume(_GRANT, state.progress.trace)


_RELATED: Final = (
    {"consent", "notes", "archive"},
    {"consent", "archive", "trail"},
    {"consent", "full notebook"},
    {"run", "steps"},
    {"run", "first step", "artifact"},
    {"run", "artifact", "resumed"},
    {"run", "first step", "resumed", "outcomes"},
)


def _unrelated_parts(state: State) -> int:
    steps = sum(run.spent.steps for run in state.runs) + (state.step is not None)
    parts = {
        "consent": state.consent != "unasked",
        "notes": any(note.key == "plan" for note in state.notes),
        "full notebook": any(note.key != "plan" for note in state.notes),
        "archive": state.archive != Archive(),
        "trail": state.trail != Trail(),
        "run": bool(state.runs),
        "first step": steps == 1,
        "steps": steps > 1,
        "artifact": state.progress.artifact is not None,
        "resumed": len(state.runs) > 1,
        "outcomes": bool(state.outcomes),
    }
    used = {part for part, in_use in parts.items() if in_use}
    return min(len(used - related) for related in _RELATED)


MODEL: Final = Model[State, Command](
    _commands,
    bounds=(
        Bound("unrelated_parts", 1, _unrelated_parts),
        Bound("batches", 4, lambda state: state.archive.stored),
        Bound("gaps", 2, lambda state: state.archive.gaps),
        Bound("runs", 3, lambda state: len(state.runs)),
        Bound("failures", 5, lambda state: state.progress.failures),
    ),
)
