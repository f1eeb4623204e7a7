"""A task's memory: its notes and its archive."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import iscoroutinefunction
from math import ceil
from typing import Final

import msgspec
from attrs import evolve

from statekeel import continuity, host
from statekeel.continuity import MACHINE, Command, Limits, Outcome, Packed, State
from statekeel.continuity.deciders.memory import DISABLED
from statekeel.continuity.identity import numbers_of
from statekeel.continuity.state import MAX_HITS, MAX_SOURCES, Status
from statekeel.core import Rejected
from statekeel.drivers.continuity import consent, records, tools
from statekeel.drivers.continuity.budget import Budget, state_after
from statekeel.drivers.continuity.capturing import Archived, Capturer
from statekeel.drivers.continuity.embedding import Embedder
from statekeel.drivers.continuity.messages.history import History
from statekeel.drivers.continuity.prompt import render_notes, render_search
from statekeel.drivers.continuity.search.cache import Indexes
from statekeel.drivers.continuity.search.excerpts import Excerpt, page
from statekeel.drivers.runtime import on_a_thread
from statekeel.inputs import InputError
from statekeel.store import Damaged
from statekeel.store.interface import check_name

_logger: Final = logging.getLogger("statekeel")


class Found(msgspec.Struct, frozen=True, omit_defaults=True):
    """Unless `status` is `available`, some history is lost, and a miss proves nothing."""

    status: Status
    hits: tuple[Excerpt, ...]
    tokens: int
    left_out: int
    """How many more were ranked, but didn't fit."""
    malformed: tuple[tuple[int, str], ...] = ()
    """The position of each live message that couldn't be read whole, and the cause."""


def estimate_tokens(text: str) -> int:
    """A third of the bytes: near enough for JSON, code and CJK, and too many for English."""
    return -(-len(text.encode()) // 3)


class Continuity:
    """The tasks in a database. Make one, and share it between threads.

    It keeps a search index in memory for each of the last `cache_size` tasks that were searched.
    `embedder` adds recall by meaning, and `count_tokens` gives the cost of a text. Raises
    `InputError` for a bad option.
    """

    def __init__(
        self,
        db: host.Database,
        *,
        embedder: Embedder | None = None,
        count_tokens: Callable[[str], float] = estimate_tokens,
        cache_size: int = 16,
    ) -> None:
        if not isinstance(db, host.Database):
            raise InputError("Continuity takes the synchronous host: of an async one, db.blocking")
        for hook in (count_tokens, embedder or bool):
            if not callable(hook) or iscoroutinefunction(hook):
                raise InputError("embedder and count_tokens are plain functions, and not async")
        self._db, self._tasks, self._count_tokens = db, db.repository(MACHINE), count_tokens
        self._indexes = Indexes(cache_size, embedder, self._tasks.get)
        self._capturer = Capturer(db, self._indexes.prune)

    def task(self, name: str) -> "Task":
        """A handle, which costs nothing to make."""
        check_name(name, "a task's name")
        return Task(self, name)


class Task:
    """Wherever it is taken, `live` is the messages that are still in the model's context."""

    def __init__(self, owner: Continuity, name: str) -> None:
        self.name, self.budget = name, Budget(owner._tasks, name)
        self._owner, self._db, self._tasks = owner, owner._db, owner._tasks
        self._indexes, self._capturer = owner._indexes, owner._capturer
        self._gaps = owner._capturer.gaps
        self._fetch = partial(self._tasks.attachment, name)

    def state(self) -> State:
        """The machine's state, which for a task that was never used is the initial one."""
        self._gaps.record(self.name)
        return consent.recalled(self._db, self.name, self._tasks.get(self.name))

    def enable(
        self, limits: Limits | None = None, *, unless_opted_out: bool = False
    ) -> State | Rejected:
        """Opt in, or change the limits. A host's own default passes `unless_opted_out`."""
        return consent.change(self._db, self.name, continuity.Enable(limits, unless_opted_out))

    def opt_out(self) -> State | Rejected:
        """Keep and recall nothing more. What is kept stays, until the task is erased."""
        self._gaps.record(self.name)
        state = consent.change(self._db, self.name, continuity.OptOut())
        Indexes.drop_everywhere(self.name)
        return state

    def erase(self) -> bool:
        """Delete the task for good, and tell whether it existed. Only an opt-out remains."""
        self._gaps.forget(self.name)
        try:
            with suppress(Damaged):  # A damaged task must still be erasable.
                consent.preserve(self._db, self.name)
            return self._tasks.erase(self.name)
        finally:
            Indexes.drop_everywhere(self.name)

    def branch(self, name: str) -> "Task | Rejected":
        """A new task with these notes, their citations unverified, and no archive or budget."""
        parent, child = self.state(), self._owner.task(name)
        if not parent.enabled:
            return DISABLED
        command = continuity.Branch(self.name, parent.limits, parent.notes)
        state = consent.change(self._db, name, command)
        return state if isinstance(state, Rejected) else child

    def archive(self, messages: Iterable[object]) -> Archived | Rejected:
        """Store the messages that a compaction removes. A failure isn't raised: it leaves a gap."""
        return self._capturer.capture(self.name, History(messages))

    def leave_gap(self) -> None:
        """Record that some history will never reach `archive`, so that searches say so."""
        self._gaps.leave(self.name, [])

    def ids(self, live: Iterable[object]) -> list[str]:
        """The ids of these messages' records, which they keep when they are archived."""
        return list(_live(live).records(self.state(), self._fetch))

    def note(
        self, key: str, content: str, sources: Iterable[str] = (), *, live: Iterable[object] = ()
    ) -> State | Rejected:
        """Write a note, replace it, or with empty content delete it."""
        history = _live(live)
        cited = tuple(dict.fromkeys([sources] if isinstance(sources, str) else sources))

        def write(batch: host.Batch) -> State | Rejected:
            state = batch.get(MACHINE, self.name)
            _, damaged = records.find(state, cited[:MAX_SOURCES], self._fetch)
            here = tuple(filter(history.records(state, self._fetch).__contains__, cited))
            command = continuity.WriteNote(key, content, cited, here, damaged)
            return state_after(batch.execute(MACHINE, self.name, command))

        return self._db.atomically(write)

    def render_notes(self) -> str:
        """The notes as data for a prompt. It is empty if there are none, or after an opt-out."""
        return render_notes(self.state())

    def search(
        self, query: str, *, tokens: int = 1024, live: Iterable[object] = ()
    ) -> Found | Rejected:
        """The best excerpts. As `dispatch` sends them to a model, they cost at most `tokens`."""
        outcome = self._search(query, tokens, live)
        return outcome if isinstance(outcome, Rejected) else outcome[0]

    def read(
        self, id: str, offset: int = 0, *, chars: int = 4000, live: Iterable[object] = ()
    ) -> Excerpt | Rejected:
        """One page of a record."""
        history = _live(live)

        def deliver(batch: host.Batch) -> Excerpt | Rejected:
            state = batch.get(MACHINE, self.name)
            archived, damaged = records.find(state, [id] if state.enabled else [], self._fetch)
            record = archived.get(id) or history.records(state, self._fetch).get(id)
            if record and not (0 <= offset < max(len(record.text), 1) and chars > 0):
                return Rejected("invalid_page", f"{id} has {len(record.text)} characters")
            is_live = record is not None and id not in archived
            outcome = batch.execute(MACHINE, self.name, continuity.Read(id, is_live, damaged))
            if isinstance(outcome, Rejected):
                return outcome
            assert record
            return page(record, offset, chars)

        return self._db.atomically(deliver)

    def dispatch(
        self, name: str, arguments: str | Mapping[str, object], *, live: Iterable[object] = ()
    ) -> str:
        """Run a model's call of one of the tools. The result is JSON, and so are its mistakes."""
        result: object
        match call := tools.parse(name, arguments):
            case tools.TaskNote():
                result = ids = self._ids_of(call.source_ids)
                if not isinstance(ids, Rejected):
                    result = self.note(call.key, call.content, ids, live=live)
                if isinstance(result, State):
                    result = {"ok": True, "keys": [note.key for note in result.notes]}
            case tools.HistorySearch():
                result = outcome = self._search(call.query, call.max_tokens, live)
                if not isinstance(outcome, Rejected):
                    return outcome[1]
            case tools.HistoryRead():
                result = ids = self._ids_of([call.id])
                if not isinstance(ids, Rejected):
                    result = self.read(ids[0], call.offset, live=live)
            case Rejected():
                result = call
        if isinstance(result, Rejected):
            result = {"error": result.code, "message": result.message}
        return msgspec.json.encode(result).decode()

    def score(
        self,
        name: str,
        *,
        passed: bool,
        score: int | None = None,
        evidence: Iterable[str] = (),
        operational: bool = False,
    ) -> Outcome | Rejected:
        """Judge the latest run, for good. `evidence` has the records that a right answer needed."""
        points = int(passed) if score is None else score
        state = self._do(continuity.Score(name, passed, points, tuple(evidence), operational))
        if isinstance(state, Rejected):
            return state
        outcome = state.outcome(name, len(state.runs))
        assert outcome
        return outcome

    def annotate(self, outcome: Outcome, text: str) -> State | Rejected:
        """Add a later finding to a score, which itself never changes."""
        return self._do(continuity.Annotate(outcome.name, outcome.run, text))

    def new_question(self) -> State | Rejected:
        """Leave what has been recalled so far out of the causes of later failures."""
        return self._do(continuity.NewQuestion())

    state_async = on_a_thread(state)
    enable_async = on_a_thread(enable)
    opt_out_async = on_a_thread(opt_out)
    erase_async = on_a_thread(erase)
    branch_async = on_a_thread(branch)
    archive_async = on_a_thread(archive)
    leave_gap_async = on_a_thread(leave_gap)
    ids_async = on_a_thread(ids)
    note_async = on_a_thread(note)
    render_notes_async = on_a_thread(render_notes)
    search_async = on_a_thread(search)
    read_async = on_a_thread(read)
    dispatch_async = on_a_thread(dispatch)
    score_async = on_a_thread(score)
    annotate_async = on_a_thread(annotate)
    new_question_async = on_a_thread(new_question)

    def _do(self, command: Command) -> State | Rejected:
        return state_after(self._tasks.execute(self.name, command))

    def _search(
        self, query: str, tokens: int, live: Iterable[object]
    ) -> tuple[Found, str] | Rejected:
        """What was found, and the same as JSON for a model."""
        if not query.strip() or len(query) > tools.MAX_QUERY_CHARS:
            return Rejected("invalid_query", f"a query is 1 to {tools.MAX_QUERY_CHARS} characters")
        history, text = _live(live), query.encode(errors="replace").decode()
        count = self._owner._count_tokens

        # In one batch, so that the answer is of the very archive that it is recorded against.
        def recall(batch: host.Batch) -> tuple[Found, str] | Rejected:
            state = batch.get(MACHINE, self.name)
            if not state.enabled:
                self._indexes.prune(self.name, state)
                return DISABLED
            here = history.records(state, self._fetch)
            is_whole = not history.malformed and not any(each.cut for each in here.values())
            with self._indexes.using(self.name) as index:
                damaged = index.update(state, here, self._fetch)
                status = continuity.status(state.archive, damaged, live_is_whole=is_whole)
                # What is around the hits has to be paid for too.
                room = max(
                    tokens - ceil(count(render_search(status, (), MAX_HITS))), min(tokens, 1)
                )
                command, shown = index.search(text, room, count, self._fetch)
                vectors = index.unsaved_vectors()
            command = evolve(command, damaged=damaged, live_is_whole=is_whole)
            outcome = batch.execute(MACHINE, self.name, command, attachments=vectors)
            if isinstance(outcome, Rejected):
                return outcome
            (pack,) = (event for event in outcome.events if isinstance(event, Packed))
            hits, left_out = tuple(shown[each].excerpt for each in pack.ids), len(pack.left_out)
            found = Found(pack.status, hits, pack.tokens, left_out, tuple(history.malformed))
            return found, render_search(pack.status, (shown[i].json for i in pack.ids), left_out)

        self._gaps.record(self.name)
        self._indexes.sweep(but=self.name)
        return self._db.atomically(recall)

    def _ids_of(self, names: Sequence[str]) -> list[str] | Rejected:
        """A model is shown an archived record's number, and may give that in place of its id."""
        state = self._tasks.get(self.name)
        ids = {str(number): id_ for id_, number in numbers_of(state.archive).items()}
        for name in names:
            if state.enabled and name.isdigit() and name not in ids:
                cause = "has expired, or was never in this task's history"
                return Rejected("source_unavailable", f"{name:.20} {cause}")
        return [ids.get(name, name) for name in names]


def _live(messages: Iterable[object]) -> History:
    history = History(messages)
    if history.malformed:
        _logger.warning("continuity: %d live messages can't be read whole", len(history.malformed))
    return history
