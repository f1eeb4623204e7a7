"""Consent, notes, the archive's ledger, and recall."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from attrs import astuple, evolve

from statekeel.continuity.commands import (
    Branch,
    Capture,
    Enable,
    Entry,
    FailCapture,
    NewQuestion,
    OptOut,
    Read,
    Recall,
    WriteNote,
)
from statekeel.continuity.events import (
    BatchEvicted,
    BatchStored,
    Branched,
    Enabled,
    EntriesDropped,
    Event,
    GapLeft,
    NoteDeleted,
    NoteWritten,
    OptedOut,
    Packed,
    RecordRead,
    TrailCleared,
)
from statekeel.continuity.identity import digest, is_record_id
from statekeel.continuity.packing import pack
from statekeel.continuity.queries import cited, is_kept, status
from statekeel.continuity.state import (
    MAX_AMOUNT,
    MAX_HITS,
    MAX_LIMITS,
    MAX_NOTE_CHARS,
    MAX_NOTES,
    MAX_SOURCES,
    Batch,
    Limits,
    Note,
    State,
    Trail,
)
from statekeel.core import Decision, Rejected

DISABLED: Final = Rejected("disabled", "continuity is not enabled for this task")
INVALID_SOURCE_ID: Final = Rejected(
    "invalid_source_id", "that is no record's id; copy one from a search or a note"
)
_NOTE_CAPACITY: Final = Rejected(
    "note_capacity", f"there are at most {MAX_NOTES} notes; replace or delete one"
)

_is_key: Final = re.compile(r"[A-Za-z0-9_-]{1,40}").fullmatch


def enable(state: State, command: Enable) -> Decision[Event]:
    limits = command.limits or state.limits
    if command.unless_opted_out and state.consent == "opted_out":
        return Rejected("opted_out", "this task has opted out, which a default can't undo")
    if refusal := _limits_refusal(limits):
        return refusal
    return () if state.enabled and limits == state.limits else (Enabled(limits),)


def opt_out(state: State, command: OptOut) -> Decision[Event]:
    return () if state.consent == "opted_out" else (OptedOut(),)


def branch(state: State, command: Branch) -> Decision[Event]:
    if state.consent != "unasked":
        return Rejected("task_exists", "a branch must be a new task")
    for refusal in (_limits_refusal(command.limits), *map(_note_refusal, command.notes)):
        if refusal:
            return refusal
    notes = {note.key: evolve(note, inherited=True) for note in command.notes}
    kept = tuple(notes[key] for key in sorted(notes) if notes[key].content)
    if len(kept) > MAX_NOTES:
        return _NOTE_CAPACITY
    return (Branched(command.parent, command.limits, kept),)


def write_note(state: State, command: WriteNote) -> Decision[Event]:
    if not state.enabled:
        return DISABLED
    note = Note(command.key, command.content, tuple(dict.fromkeys(command.sources)))
    if refusal := _note_refusal(note):
        return refusal
    exists = any(each.key == note.key for each in state.notes)
    if not note.content:
        return (NoteDeleted(note.key),) if exists else ()
    if not exists and len(state.notes) >= MAX_NOTES:
        return _NOTE_CAPACITY
    for source in note.sources:
        if source not in command.live and (refusal := _unreadable(state, source, command.damaged)):
            return refusal
    return () if note in state.notes else (NoteWritten(note),)


def capture(state: State, command: Capture) -> Decision[Event]:
    if not state.enabled:
        return DISABLED
    archive, entries = state.archive, command.entries
    kept = [entry for entry in entries if is_kept(entry)]
    if not all(is_record_id(entry.id) for entry in kept):
        return INVALID_SOURCE_ID
    held, ids = set(archive.ids), [entry.id for entry in kept]
    if archive.evicted and (oldest := archive.batches[0].ids[0]) in ids:
        # These were evicted already. Storing them again would evict what is newer.
        held.update(ids[: ids.index(oldest)])
    fresh: dict[str, Entry] = {}
    dropped = 0
    for entry in entries:
        if not is_kept(entry):
            dropped += entry.kind != "malformed"
        elif entry.id in held:
            dropped = 0  # What comes before it was counted with it.
        else:
            fresh.setdefault(entry.id, entry)
    repeat = bool(kept) and not fresh
    events = list(_stored(state, list(fresh.values())))
    if dropped and not repeat:
        events.append(EntriesDropped(dropped))
    if any(entry.kind == "malformed" for entry in entries) and not (repeat and archive.gaps):
        events.append(GapLeft("malformed_history"))
    return events


def _stored(state: State, fresh: Sequence[Entry]) -> Iterator[Event]:
    batches, size = list(state.archive.batches), state.limits.batch_records
    for number, start in enumerate(range(0, len(fresh), size), state.archive.stored + 1):
        entries = fresh[start : start + size]
        ids, digests = tuple(each.id for each in entries), (each.digest for each in entries)
        batches.append(Batch(number, ids, digest(*digests)))
        yield BatchStored(batches[-1], sum(each.cut for each in entries))
    excess = sum([len(batch.ids) for batch in batches]) - state.limits.capacity
    oldest_first = iter(batches)
    while fresh and excess > 0:
        oldest = next(oldest_first)
        excess -= len(oldest.ids)
        yield BatchEvicted(oldest.number)


def fail_capture(state: State, command: FailCapture) -> Decision[Event]:
    if not state.enabled:
        return DISABLED
    return (GapLeft("capture_failed", cited(state.notes, command.ids)),)


def recall(state: State, command: Recall) -> Decision[Event]:
    if not state.enabled:
        return DISABLED
    keyword, dense = command.keyword, command.dense
    costs = {hit.id: hit.tokens for hit in (*keyword, *dense)}
    if not 1 <= command.tokens <= MAX_AMOUNT:
        return Rejected("invalid_tokens", f"a search's budget is 1 to {MAX_AMOUNT:,} tokens")
    if not all(map(is_record_id, costs)):
        return INVALID_SOURCE_ID
    for ranking in (keyword, dense):
        distinct = len({hit.id for hit in ranking}) == len(ranking) <= MAX_HITS
        if not distinct or not all(1 <= hit.tokens == costs[hit.id] for hit in ranking):
            cause = f"a ranking has up to {MAX_HITS} distinct records, each with one positive cost"
            return Rejected("invalid_ranking", cause)
    ids = tuple(hit.id for hit in pack(keyword, dense, command.tokens))
    tokens = sum([costs.pop(each) for each in ids])
    history = status(state.archive, command.damaged, live_is_whole=command.live_is_whole)
    return (Packed(ids, tuple(costs), tokens, history),)


def read(state: State, command: Read) -> Decision[Event]:
    if not state.enabled:
        return DISABLED
    if not is_record_id(command.id):
        return INVALID_SOURCE_ID
    if not command.live and (refusal := _unreadable(state, command.id, command.damaged)):
        return refusal
    return () if command.id in state.trail.delivered else (RecordRead(command.id),)


def new_question(state: State, command: NewQuestion) -> Decision[Event]:
    return () if state.trail == Trail() else (TrailCleared(),)


def _limits_refusal(limits: Limits) -> Rejected | None:
    if all(1 <= n <= most for n, most in zip(astuple(limits), astuple(MAX_LIMITS), strict=True)):
        return None
    cause = "an archive has 1 to {} batches of 1 to {} records of 1 to {:,} characters"
    return Rejected("invalid_limits", cause.format(*astuple(MAX_LIMITS)))


def _note_refusal(note: Note) -> Rejected | None:
    if not _is_key(note.key):
        return Rejected("invalid_note", "a key is 1 to 40 ASCII letters, digits, _ or -")
    if len(note.content) > MAX_NOTE_CHARS:
        cause = f"a note has up to {MAX_NOTE_CHARS} characters, and this has {len(note.content)}"
        return Rejected("invalid_note", cause)
    if len(note.sources) > MAX_SOURCES:
        return Rejected("invalid_note", f"a note cites up to {MAX_SOURCES} sources")
    return None if all(map(is_record_id, note.sources)) else INVALID_SOURCE_ID


def _unreadable(state: State, record: str, damaged: Sequence[int]) -> Rejected | None:
    batch = state.archive.batch_of(record)
    if batch and batch.number not in damaged:
        return None
    cause = "is damaged" if batch else "has expired, or was never in this task's history"
    return Rejected("source_unavailable", f"{record} {cause}")
