"""The continuity machine, with each known incident planted in it."""

from attrs import evolve

from statekeel import continuity as c
from statekeel.continuity import MACHINE, packing, reducers
from statekeel.continuity.deciders import budget, memory
from statekeel.core import Rejected
from tests.stateful.planting import with_decider, with_reducer


def capture_only_what_is_shown(state, command):
    entries = (evolve(each, kind="user") if each.hidden else each for each in command.entries)
    return memory.capture(state, c.Capture(tuple(entries)))


def evict_and_then_fail(state, command):
    events, batches = memory.fail_capture(state, command), state.archive.batches
    if isinstance(events, Rejected) or len(batches) < state.limits.batches:
        return events
    return (c.BatchEvicted(batches[0].number), *events)


def branch_with_references(state, event):
    notes = tuple(evolve(note, inherited=False) for note in event.notes)
    return evolve(reducers.branched(state, event), notes=notes)


def recall_with(change):
    def recall(state, command):
        events = memory.recall(state, command)
        return events if isinstance(events, Rejected) else (change(events[0], command),)

    return with_decider(MACHINE, c.Recall, recall)


def packing_only(hits):
    return {"ids": tuple(hit.id for hit in hits), "tokens": sum(hit.tokens for hit in hits)}


def plain_fusion(pack, command):
    fused = packing.fuse(command.keyword, command.dense)
    return evolve(pack, **packing_only(packing.fill(fused, command.tokens)))


def explore_freely(state, command):
    return budget.authorize(state, evolve(command, purpose="finishing"))


# Each variant, and the invariant that has to catch it.
INCIDENTS = {
    "1: an opt-out is ignored": (
        with_decider(
            MACHINE, c.Enable, lambda s, x: memory.enable(s, evolve(x, unless_opted_out=False))
        ),
        "disabled_keeps_nothing",
    ),
    "2: a hidden clarification is lost": (
        with_decider(MACHINE, c.Capture, capture_only_what_is_shown),
        "message_is_archived_or_counted",
    ),
    "3: eviction happens, and the insert fails": (
        with_decider(MACHINE, c.FailCapture, evict_and_then_fail),
        "eviction_is_atomic",
    ),
    "4: a branch keeps its parent's references": (
        with_reducer(MACHINE, c.Branched, branch_with_references),
        "branch_has_no_archive",
    ),
    "5: fusion pushes out the top keyword hit": (
        recall_with(plain_fusion),
        "fusion_keeps_protected_hits",
    ),
    "6: exploring spends the reserve": (
        with_decider(MACHINE, c.Authorize, explore_freely),
        "exploring_never_spends_reserve",
    ),
}

# The invariants that no incident above trips must be able to fail, too.
OTHER_FAULTS = {
    "a note's sources are taken on trust": (
        with_decider(
            MACHINE, c.WriteNote, lambda s, x: memory.write_note(s, evolve(x, live=x.sources))
        ),
        "notes_are_bounded_and_cited",
    ),
    "eviction takes the notes with it": (
        with_reducer(
            MACHINE, c.BatchEvicted, lambda s, e: evolve(reducers.batch_evicted(s, e), notes=())
        ),
        "compaction_keeps_notes",
    ),
    "a gap is forgotten": (
        with_reducer(MACHINE, c.GapLeft, lambda state, event: state),
        "damage_is_never_silent",
    ),
    "every hit is packed": (
        recall_with(lambda pack, command: evolve(pack, **packing_only(command.keyword))),
        "pack_fits_budget",
    ),
    "a validation outlives its artifact": (
        with_reducer(
            MACHINE,
            c.ArtifactRecorded,
            lambda s, e: evolve(s, progress=evolve(s.progress, artifact=e.digest)),
        ),
        "completion_needs_current_validation",
    ),
    "resuming wipes the first score": (
        with_reducer(
            MACHINE, c.RunStarted, lambda s, e: evolve(reducers.run_started(s, e), outcomes=())
        ),
        "resume_keeps_original_score",
    ),
}
