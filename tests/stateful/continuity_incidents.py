"""The continuity machine, with each known incident planted in it."""

from attrs import evolve

from statekeel import continuity as c
from statekeel.continuity import MACHINE, packing, reducers
from statekeel.continuity.deciders import budget, memory, outcomes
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


def evict_by_batches(state, command):
    events = memory.capture(state, command)
    if isinstance(events, Rejected) or not any(isinstance(e, c.BatchStored) for e in events):
        return events
    evicted = [c.BatchEvicted(batch.number) for batch in state.archive.batches]
    return [*events, *(each for each in evicted if each not in events)]


def refuse_a_full_notebook(state, command):
    is_full = state.enabled and len(state.notes) == 8
    return Rejected("note_capacity", "") if is_full else memory.write_note(state, command)


def stall_at_once(state, command):
    return budget.settle(evolve(state, progress=evolve(state.progress, repeats=3)), command)


def leave_no_gap(state, event):
    after = reducers.gap_left(state, event)
    return evolve(after, archive=evolve(after.archive, gaps=0))


def score_for_free(state, event):
    return reducers.scored(state, c.Scored(evolve(event.outcome, cost=c.Cost())))


def deciding(command, decide, **change):
    """A machine that takes `command` as if it had said something else."""
    return with_decider(MACHINE, command, lambda state, x: decide(state, evolve(x, **change)))


def reducing(event, reduce, **change):
    return with_reducer(MACHINE, event, lambda state, e: reduce(state, evolve(e, **change)))


def forgetting(event):
    return with_reducer(MACHINE, event, lambda state, _: state)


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
    "new limits are ignored": (
        deciding(c.Enable, memory.enable, limits=None),
        "consent_is_as_last_given",
    ),
    "every opt-out is an event": (
        with_decider(MACHINE, c.OptOut, lambda state, command: [c.OptedOut()]),
        "repeat_adds_nothing",
    ),
    "a gap isn't counted": (forgetting(c.GapLeft), "ledger_can_check_its_text"),
    "any gap loses every source": (
        reducing(c.GapLeft, reducers.gap_left, lost=("r" + "a" * 16,)),
        "only_a_lost_source_is_expired",
    ),
    "a pack is backwards": (
        recall_with(lambda pack, command: evolve(pack, ids=pack.ids[::-1])),
        "rest_of_pack_is_fused",
    ),
    "every step is the first": (
        reducing(c.StepAuthorized, reducers.step_authorized, step=c.Step(1, "finishing", 2)),
        "steps_are_numbered",
    ),
    "a score is free": (
        with_reducer(MACHINE, c.Scored, score_for_free),
        "score_has_its_run_s_cost",
    ),
    "a full notebook takes no replacement": (
        with_decider(MACHINE, c.WriteNote, refuse_a_full_notebook),
        "note_can_be_replaced",
    ),
    "a deleted note stays": (forgetting(c.NoteDeleted), "writing_sets_one_note"),
    "a lost source passes for live": (
        deciding(c.FailCapture, memory.fail_capture, ids=()),
        "lost_source_is_expired",
    ),
    "every call evicts": (
        with_decider(MACHINE, c.Capture, evict_by_batches),
        "eviction_goes_by_what_is_held",
    ),
    "unreadable live messages are ignored": (
        deciding(c.Recall, memory.recall, live_is_whole=True),
        "damage_is_never_silent",
    ),
    "a branch has no notes": (deciding(c.Branch, memory.branch, notes=()), "branch_inherits_notes"),
    "what didn't fit is forgotten": (
        recall_with(lambda pack, command: evolve(pack, left_out=())),
        "pack_wastes_no_room",
    ),
    "any grant will do": (
        with_decider(MACHINE, c.Start, lambda state, command: [c.RunStarted(command.grant)]),
        "run_has_a_reserve",
    ),
    "an abandoned step is free": (
        reducing(c.StepAbandoned, reducers.step_abandoned, tokens=0),
        "every_step_is_charged",
    ),
    "a step's size is overlooked": (
        deciding(c.Authorize, budget.authorize, tokens=1),
        "running_out_interrupts",
    ),
    "the first repeat stalls": (
        with_decider(MACHINE, c.Settle, stall_at_once),
        "only_repeats_stall",
    ),
    "all evidence is new": (
        reducing(c.ValidationFailed, reducers.validation_failed, failures=0),
        "failing_without_news_stalls",
    ),
    "any trace will do": (
        with_decider(MACHINE, c.Resume, budget.start),
        "resume_needs_the_settled_steps",
    ),
    "a new question keeps the trail": (forgetting(c.TrailCleared), "trail_follows_recall"),
    "the evidence of a failure is ignored": (
        deciding(c.Score, outcomes.score, evidence=()),
        "failure_has_its_first_cause",
    ),
    "a finding is lost": (forgetting(c.Annotated), "annotation_is_kept"),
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
        with_reducer(MACHINE, c.GapLeft, leave_no_gap),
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
