"""A small world for the checkers: four records, an archive of two, and a grant of five steps.

A task has several parts, and most of them never look at each other. Their product would be vast and
tell nothing new, so a search follows only the combinations in `_RELATED`, and takes one step out of
each into every other part. A walk goes past bounds, and so mixes them all.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from attrs import evolve

from statekeel.continuity import commands as c
from statekeel.continuity.commands import Command, Entry, Hit
from statekeel.continuity.identity import numbers_of, record_ids, stem
from statekeel.continuity.queries import citation, remaining, status, trace_of
from statekeel.continuity.state import STALL_AT, Archive, Batch, Grant, Limits, Note, State, Trail
from statekeel.core import Bound, Model

_A, _B, _C, _D = (f"r{letter * 16}" for letter in "abcd")
_SMALL: Final = Limits(batches=1, batch_records=2)
_GRANT: Final = Grant(steps=5, tokens=10, reserve_tokens=6)
_FULL: Final = tuple(Note(key, "Kept.") for key in "stuvwxyz")
_LOOK, _POLL, _WRITE = _STEPS = ("look", ""), ("look", "60% done"), ("write", "")
# Against an archive of A, B, A and C: a retry, a copy, an overlap, and a transcript that has grown.
_TALKS: Final = (
    (_C,),
    (_A, _A),
    (_B, _A, _C, _C),
    (_A, _B, _A, _C, _D),
    (_B, _A, _B, _A, _C, _B),
    (_D,),
)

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
    # A is protected, and C then outranks B.
    c.Recall((Hit(_A, 2), Hit(_B, 2)), (Hit(_C, 2),), 4),
    c.Recall((Hit(_B, 2), Hit(_A, 3)), (), 4, damaged=(1,)),
    c.Recall((Hit(_A, 2),), (Hit(_A, 3),), 4),
    c.Recall((), (), 0),
    c.Recall((), (), 1, live_is_whole=False),
    c.Read(_A),
    c.Read(_A, damaged=(1,)),
    c.Read(_A, live=True),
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
    yield c.Settle(number, 2, *_LOOK)
    if state.progress.repeats == STALL_AT - 1:
        yield c.Settle(number, 2, *_POLL)
    yield c.Settle(number, 9, *_WRITE)
    yield c.Settle(number - 1, 2, *_LOOK)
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


_BOUNDS: Final[tuple[Bound[State], ...]] = (
    Bound("unrelated_parts", 1, _unrelated_parts),
    Bound("batches", 4, lambda state: state.archive.stored),
    Bound("gaps", 2, lambda state: state.archive.gaps),
    Bound("runs", 3, lambda state: len(state.runs)),
    Bound("failures", 5, lambda state: state.progress.failures),
)


def _form(state: State) -> object:
    """A trace counts only for whether the next step would repeat the last.

    At a bound, a search goes on by steps alone, to prove that the run ends. They read only what is
    left of the grant, and how near the run is to a stall.
    """
    progress = state.progress
    repeats = [trace_of([each], progress.earlier_trace) == progress.trace for each in _STEPS]
    if all(bound.measure(state) < bound.limit for bound in _BOUNDS):
        return evolve(state, progress=evolve(progress, trace="", earlier_trace="")), *repeats
    if state.phase not in ("working", "stepping"):
        return state.phase
    left = remaining(state.runs[-1], "finishing")
    return state.phase, left, progress.repeats, progress.failures >= STALL_AT, *repeats


# A query's vectors are named after its function, and need a type for each value.
def ids(archive: Archive, messages: tuple[tuple[str, bool], ...]) -> tuple[str, ...]:
    return tuple(record_ids(archive, messages))


def numbers(archive: Archive) -> tuple[tuple[str, int], ...]:
    return tuple(numbers_of(archive).items())


def _queries(state: State) -> Iterator[Callable[[], object]]:
    archive = state.archive
    yield partial(numbers, archive)
    yield from (partial(status, archive, damaged) for damaged in ((), (1,)))
    yield partial(status, archive, live_is_whole=False)
    yield from (partial(citation, state, note, s) for note in state.notes for s in note.sources)
    for run in state.runs[-1:]:
        yield from (partial(remaining, run, purpose) for purpose in ("exploring", "finishing"))
    if state == State():
        yield partial(stem, "user", "", "é\U0001f600")
        parts = Batch(2, (_A, _B, f"{_B}-2", f"{_A}.2"), ""), Batch(3, (_C,), "")
        for each in (archive, Archive(parts, 3), Archive(parts, 3, evicted=1)):
            yield from (partial(ids, each, tuple((m, m == _D) for m in talk)) for talk in _TALKS)


MODEL: Final = Model[State, Command](_commands, _BOUNDS, canonical=_form, queries=_queries)
