"""What can be read off a task's state."""

from collections.abc import Iterable, Sequence
from typing import Literal

from statekeel.continuity.commands import Entry, Score
from statekeel.continuity.identity import digest
from statekeel.continuity.state import Archive, Cause, Cost, Note, Purpose, Run, State, Status

Citation = Literal["archived", "live", "expired", "unverified"]


def is_kept(entry: Entry) -> bool:
    """Hidden messages are the host's own, except that a clarification is the user's word."""
    said = entry.kind in ("user", "assistant", "tool") and not entry.hidden
    return said or entry.kind == "clarification"


def status(archive: Archive, damaged: Sequence[int] = (), *, live_is_whole: bool = True) -> Status:
    """Only if this is `available` does finding nothing mean that nothing was said."""
    readable = [batch for batch in archive.batches if batch.number not in damaged]
    is_lost = archive.gaps or archive.evicted or archive.cut or not live_is_whole
    if not is_lost and len(readable) == len(archive.batches):
        return "available"
    return "partially_expired" if readable else "unavailable"


def citation(state: State, note: Note, source: str) -> Citation:
    """What has become of a source since the note was written."""
    if note.inherited:
        return "unverified"
    if state.archive.batch_of(source):
        return "archived"
    return "expired" if source in state.archive.expired else "live"


def cited(notes: Iterable[Note], ids: Iterable[str]) -> tuple[str, ...]:
    """Those of `ids` that the task's own notes cite, sorted."""
    sources = {source for note in notes if not note.inherited for source in note.sources}
    return tuple(sorted(sources.intersection(ids)))


def remaining(run: Run, purpose: Purpose) -> Cost:
    """What steps of this purpose may still spend."""
    grant, spent = run.grant, run.spent
    steps, tokens = grant.steps - spent.steps, grant.tokens - spent.tokens
    if purpose == "exploring":
        steps, tokens = steps - grant.reserve_steps, tokens - grant.reserve_tokens
    return Cost(max(steps, 0), max(tokens, 0))


def trace_of(steps: Iterable[tuple[str, str]], trace: str = "") -> str:
    """`trace`, extended by each step's action and result."""
    for action, result in steps:
        trace = digest(trace, action, result)
    return trace


def attribute(state: State, failure: Score) -> Cause:
    """The earliest place at which things went wrong, judged record by record."""
    ended = state.runs[-1].ended if state.runs else None
    if failure.operational or ended == "operational":
        return "operational"
    if ended == "budget":
        return "budget"
    if not failure.evidence:
        return "unknown"
    undelivered = set(failure.evidence).difference(state.trail.delivered)
    unretrieved = undelivered.difference(state.trail.retrieved)
    if unretrieved.difference(state.archive.ids):
        return "not_archived"
    if unretrieved:
        return "not_retrieved"
    return "packed_out" if undelivered else "misread"
