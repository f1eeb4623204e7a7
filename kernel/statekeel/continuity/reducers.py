"""How each event changes a task."""

from collections.abc import Iterable

from attrs import evolve

from statekeel.continuity import events as e
from statekeel.continuity.queries import cited
from statekeel.continuity.state import (
    EVIDENCE_KEPT,
    TRAIL_KEPT,
    Cost,
    Note,
    Phase,
    Run,
    State,
    Trail,
)
from statekeel.core import on


def enabled(state: State, event: e.Enabled) -> State:
    return evolve(state, consent="enabled", limits=event.limits)


def opted_out(state: State, event: e.OptedOut) -> State:
    return evolve(state, consent="opted_out")


def branched(state: State, event: e.Branched) -> State:
    parent, limits, notes = event.parent, event.limits, event.notes
    return evolve(state, consent="enabled", parent=parent, limits=limits, notes=notes)


def note_written(state: State, event: e.NoteWritten) -> State:
    notes = {note.key: note for note in (*state.notes, event.note)}
    expired = set(state.archive.expired).difference(event.note.sources)
    return _with_notes(state, tuple(notes[key] for key in sorted(notes)), expired)


def note_deleted(state: State, event: e.NoteDeleted) -> State:
    notes = tuple(note for note in state.notes if note.key != event.key)
    return _with_notes(state, notes, state.archive.expired)


def batch_stored(state: State, event: e.BatchStored) -> State:
    old, batch = state.archive, event.batch
    new = evolve(old, batches=(*old.batches, batch), stored=batch.number, cut=old.cut + event.cut)
    return evolve(state, archive=new)


def batch_evicted(state: State, event: e.BatchEvicted) -> State:
    old = state.archive
    gone = [each for batch in old.batches if batch.number == event.number for each in batch.ids]
    new = evolve(
        old,
        batches=tuple(batch for batch in old.batches if batch.number != event.number),
        evicted=old.evicted + len(gone),
        expired=cited(state.notes, (*old.expired, *gone)),
    )
    return evolve(state, archive=new)


def entries_dropped(state: State, event: e.EntriesDropped) -> State:
    return evolve(state, archive=evolve(state.archive, dropped=state.archive.dropped + event.count))


def gap_left(state: State, event: e.GapLeft) -> State:
    old = state.archive
    expired = cited(state.notes, (*old.expired, *event.lost))
    return evolve(state, archive=evolve(old, gaps=old.gaps + 1, expired=expired))


def packed(state: State, event: e.Packed) -> State:
    retrieved = _latest(state.trail.retrieved, (*event.ids, *event.left_out), TRAIL_KEPT)
    delivered = _latest(state.trail.delivered, event.ids, TRAIL_KEPT)
    return evolve(state, trail=Trail(retrieved, delivered))


def record_read(state: State, event: e.RecordRead) -> State:
    delivered = _latest(state.trail.delivered, (event.id,), TRAIL_KEPT)
    return evolve(state, trail=Trail(state.trail.retrieved, delivered))


def trail_cleared(state: State, event: e.TrailCleared) -> State:
    return evolve(state, trail=Trail())


def run_started(state: State, event: e.RunStarted) -> State:
    progress = evolve(state.progress, action=None, repeats=0, failures=0, evidence=())
    return evolve(state, phase="working", runs=(*state.runs, Run(event.grant)), progress=progress)


def step_authorized(state: State, event: e.StepAuthorized) -> State:
    return evolve(state, phase="stepping", step=event.step)


def step_settled(state: State, event: e.StepSettled) -> State:
    old = state.progress
    is_repeat = event.action == old.action and not event.new_result
    new = evolve(
        old,
        settled=old.settled + 1,
        trace=event.trace,
        earlier_trace=old.trace,
        action=event.action,
        repeats=old.repeats + 1 if is_repeat else 1,
    )
    return evolve(_charged(state, event.tokens, event.overrun_tokens), progress=new)


def step_abandoned(state: State, event: e.StepAbandoned) -> State:
    return _charged(state, event.tokens, 0)


def artifact_recorded(state: State, event: e.ArtifactRecorded) -> State:
    return evolve(state, progress=evolve(state.progress, artifact=event.digest, validated=False))


def validation_passed(state: State, event: e.ValidationPassed) -> State:
    return evolve(state, progress=evolve(state.progress, validated=True, failures=0, evidence=()))


def validation_failed(state: State, event: e.ValidationFailed) -> State:
    evidence = _latest(state.progress.evidence, (event.evidence,), EVIDENCE_KEPT)
    progress = evolve(state.progress, validated=False, failures=event.failures, evidence=evidence)
    return evolve(state, progress=progress)


def run_ended(state: State, event: e.Interrupted | e.Stalled) -> State:
    phase: Phase = "stalled" if isinstance(event, e.Stalled) else "interrupted"
    runs = (*state.runs[:-1], evolve(state.runs[-1], ended=event.cause))
    return evolve(state, phase=phase, runs=runs)


def completed(state: State, event: e.Completed) -> State:
    return evolve(state, phase="complete")


def scored(state: State, event: e.Scored) -> State:
    return evolve(state, outcomes=(*state.outcomes, event.outcome))


def annotated(state: State, event: e.Annotated) -> State:
    target = state.outcome(event.name, event.run)
    outcomes = (
        evolve(each, annotations=(*each.annotations, event.text)) if each is target else each
        for each in state.outcomes
    )
    return evolve(state, outcomes=tuple(outcomes))


def _with_notes(state: State, notes: tuple[Note, ...], expired: Iterable[str]) -> State:
    return evolve(state, notes=notes, archive=evolve(state.archive, expired=cited(notes, expired)))


def _latest(old: tuple[str, ...], new: tuple[str, ...], count: int) -> tuple[str, ...]:
    """`old`, and then those of `new` that it lacks, less the oldest beyond `count`."""
    lacking = set(new).difference(old)
    return (old + tuple(each for each in new if each in lacking))[-count:]


def _charged(state: State, tokens: int, overrun: int) -> State:
    run = state.runs[-1]
    spent = Cost(run.spent.steps + 1, run.spent.tokens + tokens)
    run = evolve(run, spent=spent, overrun_tokens=run.overrun_tokens + overrun)
    return evolve(state, phase="working", step=None, runs=(*state.runs[:-1], run))


REDUCERS = (
    on(e.Enabled, enabled),
    on(e.OptedOut, opted_out),
    on(e.Branched, branched),
    on(e.NoteWritten, note_written),
    on(e.NoteDeleted, note_deleted),
    on(e.BatchStored, batch_stored),
    on(e.BatchEvicted, batch_evicted),
    on(e.EntriesDropped, entries_dropped),
    on(e.GapLeft, gap_left),
    on(e.Packed, packed),
    on(e.RecordRead, record_read),
    on(e.TrailCleared, trail_cleared),
    on(e.RunStarted, run_started),
    on(e.StepAuthorized, step_authorized),
    on(e.StepSettled, step_settled),
    on(e.StepAbandoned, step_abandoned),
    on(e.ArtifactRecorded, artifact_recorded),
    on(e.ValidationPassed, validation_passed),
    on(e.ValidationFailed, validation_failed),
    on(e.Interrupted, run_ended),
    on(e.Stalled, run_ended),
    on(e.Completed, completed),
    on(e.Scored, scored),
    on(e.Annotated, annotated),
)
