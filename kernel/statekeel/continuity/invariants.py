"""What must always hold for a task, what must be possible, and where every run ends."""

from typing import TypeAlias

from attrs import evolve

from statekeel.continuity import commands as c
from statekeel.continuity import events as e
from statekeel.continuity.queries import citation
from statekeel.continuity.state import (
    MAX_NOTE_CHARS,
    MAX_NOTES,
    MAX_SOURCES,
    Archive,
    Cost,
    State,
    Trail,
)
from statekeel.core import Accepted, goal, history_invariant, step_invariant, witness

After: TypeAlias = Accepted[State, e.Event]
Validation: TypeAlias = tuple[str | None, bool]


@history_invariant(
    "Until it is enabled, and after an opt-out, a task notes, archives and recalls nothing.",
    start=None,
)
def disabled_keeps_nothing(
    wanted: bool | None, before: State, command: c.Command, after: After
) -> tuple[bool, bool | None]:
    if isinstance(command, c.OptOut):
        wanted = False
    elif (isinstance(command, c.Enable) and not command.unless_opted_out) or (
        isinstance(command, c.Enable | c.Branch) and wanted is None
    ):
        wanted = True
    unchanged = (after.state.notes, after.state.archive) == (before.notes, before.archive)
    return bool(wanted) or (unchanged and not isinstance(command, c.Recall | c.Read)), wanted


@step_invariant("Notes are within their limits, and each source was readable when it was cited.")
def notes_are_bounded_and_cited(before: State, command: c.Command, after: After) -> bool:
    notes = after.state.notes
    if notes is before.notes:
        return True
    live, damaged = (
        (command.live, command.damaged) if isinstance(command, c.WriteNote) else ((), ())
    )
    readable = [live, *(each.ids for each in before.archive.batches if each.number not in damaged)]
    return len({note.key for note in notes}) == len(notes) <= MAX_NOTES and all(
        0 < len(note.content) <= MAX_NOTE_CHARS
        and len(note.sources) <= MAX_SOURCES
        and (
            isinstance(command, c.Branch)
            or all(any(source in ids for ids in readable) for source in note.sources)
        )
        for note in notes
        if note not in before.notes
    )


@step_invariant("Only writing a note, or branching, changes the notes.")
def compaction_keeps_notes(before: State, command: c.Command, after: After) -> bool:
    return isinstance(command, c.WriteNote | c.Branch) or after.state.notes == before.notes


@step_invariant(
    "All that was said, hidden clarifications included, is archived once; the rest is counted.",
    on=c.Capture,
)
def message_is_archived_or_counted(before: State, command: c.Capture, after: After) -> bool:
    old, new = before.archive, after.state.archive
    held = set(old.ids)
    oldest = old.batches[0].ids[0] if old.evicted else None
    said: dict[str, bool] = {}
    unsaid = 0
    for entry in command.entries:
        if entry.kind == "clarification" or (
            entry.kind in ("user", "assistant", "tool") and not entry.hidden
        ):
            if entry.id == oldest:
                held.update(said)
                said, oldest = {}, None
            if entry.id in held:
                unsaid = 0
            else:
                said.setdefault(entry.id, entry.cut)
        elif entry.kind != "malformed":
            unsaid += 1
    stored = [
        i for event in after.events if isinstance(event, e.BatchStored) for i in event.batch.ids
    ]
    counted = (new.dropped - old.dropped, new.cut - old.cut) == (unsaid, sum(said.values()))
    return stored == list(said) and (counted or not said)


@step_invariant("A batch leaves only as a new one arrives, oldest first, and only to make room.")
def eviction_is_atomic(before: State, command: c.Command, after: After) -> bool:
    old, new = before.archive, after.state.archive
    added = tuple(event.batch for event in after.events if isinstance(event, e.BatchStored))
    if not added:
        return new.batches == old.batches
    batches, room = old.batches + added, before.limits.batches
    gone = sum(len(batch.ids) for batch in batches[:-room])
    return new.batches == batches[-room:] and new.evicted == old.evicted + gone


@history_invariant("Once anything is lost, no search says that history is whole.", start=False)
def damage_is_never_silent(
    lost: bool, before: State, command: c.Command, after: After
) -> tuple[bool, bool]:
    if isinstance(command, c.Capture):
        lost |= any(entry.kind == "malformed" for entry in command.entries)
    lost |= isinstance(command, c.FailCapture)
    lost |= any(isinstance(event, e.BatchEvicted) for event in after.events)
    if isinstance(command, c.Recall):
        damaged = any(batch.number in command.damaged for batch in before.archive.batches)
        return not (lost or damaged) or _pack(after).status != "available", lost
    return True, lost


@step_invariant("A branch has no archive, and its citations are unverified.", on=c.Branch)
def branch_has_no_archive(before: State, command: c.Branch, after: After) -> bool:
    state = after.state
    empty = (state.archive, state.trail) == (Archive(), Trail())
    return empty and all(note.inherited for note in state.notes)


@step_invariant("A pack has each record once, and costs no more than its budget.", on=c.Recall)
def pack_fits_budget(before: State, command: c.Recall, after: After) -> bool:
    costs, pack = {hit.id: hit.tokens for hit in (*command.keyword, *command.dense)}, _pack(after)
    distinct = len(set(pack.ids)) == len(pack.ids)
    return distinct and sum(costs[each] for each in pack.ids) == pack.tokens <= command.tokens


@step_invariant("The best keyword hits that fit half the budget survive fusion.", on=c.Recall)
def fusion_keeps_protected_hits(before: State, command: c.Recall, after: After) -> bool:
    packed, room = set(_pack(after).ids), command.tokens // 2 if command.dense else command.tokens
    for hit in command.keyword:
        if hit.tokens <= room:
            if hit.id not in packed:
                return False
            room -= hit.tokens
    return True


@history_invariant("No exploring step is authorized to spend the reserve.", start=Cost())
def exploring_never_spends_reserve(
    free: Cost, before: State, command: c.Command, after: After
) -> tuple[bool, Cost]:
    if isinstance(command, c.Start | c.Resume):
        grant = command.grant
        return True, Cost(grant.steps - grant.reserve_steps, grant.tokens - grant.reserve_tokens)
    if isinstance(command, c.Settle):
        return True, Cost(free.steps - 1, free.tokens - command.tokens)
    if isinstance(command, c.Authorize) and command.purpose == "exploring" and after.state.step:
        return free.steps >= 1 and free.tokens >= command.tokens, free
    return True, free


@history_invariant(
    "A task completes only if its current artifact passed its latest validation.",
    start=(None, False),
)
def completion_needs_current_validation(
    latest: Validation, before: State, command: c.Command, after: After
) -> tuple[bool, Validation]:
    artifact, passed = latest
    if isinstance(command, c.RecordArtifact) and command.digest != artifact:
        artifact, passed = command.digest, False
    elif isinstance(command, c.RecordValidation) and command.artifact == artifact:
        passed = command.passed
    return passed or after.state.phase != "complete", (artifact, passed)


@step_invariant("A recorded score, and the cost of a run that has ended, never change.")
def resume_keeps_original_score(before: State, command: c.Command, after: After) -> bool:
    state, ended = after.state, len(before.runs) - (before.phase in ("working", "stepping"))
    if state.runs[:ended] != before.runs[:ended] or len(state.outcomes) < len(before.outcomes):
        return False
    return state.outcomes is before.outcomes or all(
        new is old or evolve(new, annotations=new.annotations[: len(old.annotations)]) == old
        for old, new in zip(before.outcomes, state.outcomes, strict=False)
    )


def _pack(after: After) -> e.Packed:
    (pack,) = (event for event in after.events if isinstance(event, e.Packed))
    return pack


@witness("A record that only the dense ranking found is packed.")
def dense_only_hit_is_packed(before: State, command: c.Command, after: After) -> bool:
    return isinstance(command, c.Recall) and not {hit.id for hit in command.keyword}.issuperset(
        _pack(after).ids
    )


@witness("A note stands after its source is evicted.")
def note_outlives_its_source(before: State, command: c.Command, after: After) -> bool:
    return any(isinstance(event, e.BatchEvicted) for event in after.events) and any(
        citation(after.state, note, source) == "expired"
        for note in after.state.notes
        for source in note.sources
    )


@witness("The reserve pays for a finishing step after exploring has had its share.")
def reserve_pays_for_finishing(before: State, command: c.Command, after: After) -> bool:
    if not (isinstance(command, c.Authorize) and after.state.step):
        return False
    run = before.runs[-1]
    return 0 < run.grant.steps - run.grant.reserve_steps <= run.spent.steps


@witness("A task that was interrupted completes.")
def resumed_task_completes(before: State, command: c.Command, after: After) -> bool:
    return isinstance(command, c.Complete) and before.runs[0].ended in ("budget", "operational")


@witness("A failure is put down to a record that was found but didn't fit.")
def evidence_is_packed_out(before: State, command: c.Command, after: After) -> bool:
    return any(isinstance(x, e.Scored) and x.outcome.cause == "packed_out" for x in after.events)


@goal("By steps alone, every run comes to an end.", by=(c.Authorize, c.Settle))
def every_run_ends(state: State) -> bool:
    return state.phase not in ("working", "stepping")


INVARIANTS = (
    disabled_keeps_nothing,
    notes_are_bounded_and_cited,
    compaction_keeps_notes,
    message_is_archived_or_counted,
    eviction_is_atomic,
    damage_is_never_silent,
    branch_has_no_archive,
    pack_fits_budget,
    fusion_keeps_protected_hits,
    exploring_never_spends_reserve,
    completion_needs_current_validation,
    resume_keeps_original_score,
)
WITNESSES = (
    dense_only_hit_is_packed,
    note_outlives_its_source,
    reserve_pays_for_finishing,
    resumed_task_completes,
    evidence_is_packed_out,
)
GOALS = (every_run_ends,)
