"""The promises about consent, notes, the archive and recall."""

from collections import defaultdict
from fractions import Fraction
from typing import TypeAlias

from statekeel.continuity import commands as c
from statekeel.continuity import events as e
from statekeel.continuity.identity import digest
from statekeel.continuity.queries import citation, is_kept
from statekeel.continuity.state import (
    MAX_NOTE_CHARS,
    MAX_NOTES,
    MAX_SOURCES,
    Archive,
    State,
    Trail,
)
from statekeel.core import (
    Accepted,
    history_invariant,
    must_accept,
    step_invariant,
    witness,
)

After: TypeAlias = Accepted[State, e.Event]


@history_invariant(
    "Until it is enabled, and after an opt-out, a task notes, archives and recalls nothing.",
    start=None,
    canonical=lambda wanted, state: None,  # `consent_is_as_last_given` ties it to the state.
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


@must_accept("A note can be replaced or deleted, even in a full notebook.", on=c.WriteNote)
def note_can_be_replaced(state: State, command: c.WriteNote) -> bool:
    exists = any(note.key == command.key for note in state.notes)
    is_sound = len(command.content) <= MAX_NOTE_CHARS and not command.sources
    return state.enabled and exists and is_sound


@step_invariant(
    "Writing a key sets its note, or with no content deletes it, and leaves the others alone. "
    "Notes stay in the order of their keys.",
    on=c.WriteNote,
    costly=True,
)
def writing_sets_one_note(before: State, command: c.WriteNote, after: After) -> bool:
    wanted = {note.key: (note.content, set(note.sources)) for note in before.notes}
    wanted[command.key] = (command.content, set(command.sources))
    notes = {note.key: (note.content, set(note.sources)) for note in after.state.notes}
    return list(notes.items()) == sorted(each for each in wanted.items() if each[1][0])


@step_invariant("A source that was evicted or lost is never shown as live.", costly=True)
def lost_source_is_expired(before: State, command: c.Command, after: After) -> bool:
    lost = {*before.archive.ids, *before.archive.expired}
    if isinstance(command, c.FailCapture):
        lost.update(command.ids)
    elif isinstance(command, c.WriteNote):
        lost.difference_update(command.live)
    return all(
        citation(after.state, note, source) != "live"
        for note in after.state.notes
        for source in lost.intersection(note.sources)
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
    sizes = [len(event.batch.ids) for event in after.events if isinstance(event, e.BatchStored)]
    if max(sizes, default=0) > before.limits.batch_records:
        return False
    counted = (new.dropped - old.dropped, new.cut - old.cut) == (unsaid, sum(said.values()))
    return stored == list(said) and (counted or not said)


@step_invariant(
    "A batch leaves only as a new one arrives, oldest first, and its records are counted."
)
def eviction_is_atomic(before: State, command: c.Command, after: After) -> bool:
    old, new = before.archive, after.state.archive
    added = tuple(event.batch for event in after.events if isinstance(event, e.BatchStored))
    if not added:
        return new.batches == old.batches
    batches = old.batches + added
    leaving = len(batches) - len(new.batches)
    gone = sum(len(batch.ids) for batch in batches[:leaving])
    return new.batches == batches[leaving:] and new.evicted == old.evicted + gone


@step_invariant(
    "After it stores a batch, the archive is within its capacity, and has evicted none that it had "
    "room for.",
    on=c.Capture,
    costly=True,
)
def eviction_goes_by_what_is_held(before: State, command: c.Capture, after: After) -> bool:
    added = tuple(event.batch for event in after.events if isinstance(event, e.BatchStored))
    kept, held = after.state.archive.batches, len(after.state.archive.ids)
    gone = [batch for batch in before.archive.batches + added if batch not in kept]
    room = before.limits.batches * before.limits.batch_records - held
    return not added or (room >= 0 and all(len(last.ids) > room for last in gone[-1:]))


@history_invariant(
    "A search says that history is whole just when nothing has been lost, left out or unreadable, "
    "and otherwise whether any batch is left to read.",
    start=False,
)
def damage_is_never_silent(
    lost: bool, before: State, command: c.Command, after: After
) -> tuple[bool, bool]:
    if isinstance(command, c.Capture):
        lost |= any(entry.kind == "malformed" for entry in command.entries)
        lost |= any(event.cut for event in after.events if isinstance(event, e.BatchStored))
    lost |= isinstance(command, c.FailCapture)
    lost |= any(isinstance(event, e.BatchEvicted) for event in after.events)
    if isinstance(command, c.Recall):
        sound = [batch.number not in command.damaged for batch in before.archive.batches]
        if command.live_is_whole and all(sound) and not lost:
            return _pack(after).status == "available", lost
        return _pack(after).status == ("partially_expired" if any(sound) else "unavailable"), lost
    return True, lost


@step_invariant("A branch has no archive, and its citations are unverified.", on=c.Branch)
def branch_has_no_archive(before: State, command: c.Branch, after: After) -> bool:
    state = after.state
    empty = (state.archive, state.trail) == (Archive(), Trail())
    return empty and all(note.inherited for note in state.notes)


@step_invariant("A branch has its parent's notes and limits.", on=c.Branch, costly=True)
def branch_inherits_notes(before: State, command: c.Branch, after: After) -> bool:
    given = {note.key: (note.content, note.sources) for note in command.notes}
    notes = {note.key: (note.content, note.sources) for note in after.state.notes}
    has_notes = after.state.parent == command.parent and notes == {
        key: note for key, note in given.items() if note[0]
    }
    return has_notes and after.state.limits == command.limits


@step_invariant("A pack has each record once, and costs no more than its budget.", on=c.Recall)
def pack_fits_budget(before: State, command: c.Recall, after: After) -> bool:
    costs, pack = {hit.id: hit.tokens for hit in (*command.keyword, *command.dense)}, _pack(after)
    distinct = len(set(pack.ids)) == len(pack.ids)
    return distinct and sum(costs[each] for each in pack.ids) == pack.tokens <= command.tokens


@step_invariant("A pack leaves out only what there is no room for.", on=c.Recall, costly=True)
def pack_wastes_no_room(before: State, command: c.Recall, after: After) -> bool:
    pack = _pack(after)
    rest = {
        hit.id: hit.tokens for hit in (*command.keyword, *command.dense) if hit.id not in pack.ids
    }
    is_full = all(pack.tokens + tokens > command.tokens for tokens in rest.values())
    return is_full and set(pack.left_out) == set(rest)


@step_invariant("The best keyword hits that fit half the budget survive fusion.", on=c.Recall)
def fusion_keeps_protected_hits(before: State, command: c.Recall, after: After) -> bool:
    packed, room = set(_pack(after).ids), command.tokens // 2 if command.dense else command.tokens
    for hit in command.keyword:
        if hit.tokens <= room:
            if hit.id not in packed:
                return False
            room -= hit.tokens
    return True


@step_invariant(
    "After the protected hits, a pack is in the order of reciprocal-rank fusion. A hit is left out "
    "only if those that rank as high leave it no room.",
    on=c.Recall,
    costly=True,
)
def rest_of_pack_is_fused(before: State, command: c.Recall, after: After) -> bool:
    scores, room = defaultdict[str, Fraction](Fraction), command.tokens // 2
    for ranking in (command.keyword, command.dense):
        for rank, hit in enumerate(ranking, 1):
            scores[hit.id] += Fraction(1, 60 + rank)
    for hit in command.keyword if command.dense else ():
        if hit.tokens <= room:
            room -= hit.tokens
            scores[hit.id] = Fraction(1)  # It is protected, and so above any fused score.
    costs, ids = {h.id: h.tokens for h in (*command.keyword, *command.dense)}, _pack(after).ids
    packed = [scores[each] for each in ids]
    return packed == sorted(packed, reverse=True) and all(
        costs[left] + sum(costs[each] for each in ids if scores[each] >= scores[left])
        > command.tokens
        for left in costs.keys() - ids
    )


@step_invariant(
    "A task's consent and limits are those that it was last given, and nothing else changes them.",
    costly=True,
)
def consent_is_as_last_given(before: State, command: c.Command, after: After) -> bool:
    consent, limits = before.consent, before.limits
    if isinstance(command, c.Enable | c.Branch):
        consent, limits = "enabled", command.limits or limits
    elif isinstance(command, c.OptOut):
        consent = "opted_out"
    return (after.state.consent, after.state.limits) == (consent, limits)


@step_invariant(
    "A command that changes nothing adds no event, unless it is a search. Nor does a compaction "
    "that is all archived already, unless it leaves the first gap.",
    costly=True,
)
def repeat_adds_nothing(before: State, command: c.Command, after: After) -> bool:
    if isinstance(command, c.Capture) and before.archive.gaps:
        held = set(before.archive.ids)
        said = [each.id for each in command.entries if is_kept(each)]
        if said and held.issuperset(said):
            return not after.events
    return isinstance(command, c.Recall) or not after.events or after.state != before


@step_invariant(
    "Batches are numbered in order, and each has the digest of its records' digests. The count of "
    "gaps rises by one for each that is left.",
    costly=True,
)
def ledger_can_check_its_text(before: State, command: c.Command, after: After) -> bool:
    entries = command.entries if isinstance(command, c.Capture) else ()
    digests = {each.id: each.digest for each in reversed(entries) if is_kept(each)}
    added = [event.batch for event in after.events if isinstance(event, e.BatchStored)]
    old, new = before.archive, after.state.archive
    return (
        [batch.number for batch in added] == list(range(old.stored + 1, new.stored + 1))
        and all(batch.digest == digest(*(digests[i] for i in batch.ids)) for batch in added)
        and new.gaps - old.gaps == sum(isinstance(event, e.GapLeft) for event in after.events)
    )


@step_invariant(
    "A source becomes expired only by an eviction or a failed capture, and stops being so when it "
    "is cited afresh or no longer cited.",
    costly=True,
)
def only_a_lost_source_is_expired(before: State, command: c.Command, after: After) -> bool:
    lost = set(before.archive.expired)
    if isinstance(command, c.FailCapture):
        lost.update(command.ids)
    elif isinstance(command, c.Capture):
        offered = {*before.archive.ids, *(each.id for each in command.entries)}
        lost |= offered.difference(after.state.archive.ids)
    elif isinstance(command, c.WriteNote) and command.content and after.events:
        lost.difference_update(command.sources)
    own = {source for note in after.state.notes if not note.inherited for source in note.sources}
    return (lost & own).issuperset(after.state.archive.expired)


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
