"""A task's memory: its notes and its archive."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import iscoroutinefunction

import msgspec
from attrs import evolve

from statekeel import continuity, host
from statekeel.continuity import MACHINE, Command, Limits, Outcome, Packed, State
from statekeel.continuity.deciders.memory import DISABLED
from statekeel.continuity.state import MAX_SOURCES, Status
from statekeel.core import Rejected
from statekeel.drivers.continuity import records, tools
from statekeel.drivers.continuity.budget import Budget, state_after
from statekeel.drivers.continuity.capturing import Archived, Capturer
from statekeel.drivers.continuity.embedding import Embedder
from statekeel.drivers.continuity.excerpts import Excerpt, page
from statekeel.drivers.continuity.index import Indexes
from statekeel.drivers.continuity.messages import History
from statekeel.drivers.continuity.prompt import render_notes
from statekeel.drivers.runtime import on_a_thread
from statekeel.store.inputs import InputError
from statekeel.store.interface import check_name


class Found(msgspec.Struct, frozen=True):
    """Unless `status` is `available`, some history is lost, and a miss proves nothing."""

    status: Status
    hits: tuple[Excerpt, ...]
    tokens: int
    left_out: int
    """How many more were ranked, but didn't fit."""


def estimate_tokens(text: str) -> int:
    """A third of the bytes: near enough for JSON, code and CJK, and too many for English."""
    return -(-len(text.encode()) // 3)


class Continuity:
    """The tasks in a database. Make one, and share it between threads.

    It keeps a search index in memory for each of the last `cache_size` tasks that were searched.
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
        self._fetch = partial(self._tasks.attachment, name)

    def state(self) -> State:
        self._capturer.record_gaps(self.name)
        return self._tasks.get(self.name)

    def enable(
        self, limits: Limits | None = None, *, unless_opted_out: bool = False
    ) -> State | Rejected:
        return self._do(continuity.Enable(limits, unless_opted_out))

    def opt_out(self) -> State | Rejected:
        self._capturer.record_gaps(self.name)
        state = self._do(continuity.OptOut())
        Indexes.drop_everywhere(self.name)
        return state

    def erase(self) -> bool:
        """Delete the task for good, an opt-out included, and tell whether it existed."""
        self._capturer.forget(self.name)
        try:
            return self._tasks.erase(self.name)
        finally:
            Indexes.drop_everywhere(self.name)

    def branch(self, name: str) -> "Task | Rejected":
        """A new task with these notes, their citations unverified, and no archive or budget."""
        parent, child = self.state(), self._owner.task(name)
        if not parent.enabled:
            return DISABLED
        state = child._do(continuity.Branch(self.name, parent.limits, parent.notes))
        return state if isinstance(state, Rejected) else child

    def archive(self, messages: Iterable[object]) -> Archived | Rejected:
        """Store the messages that a compaction removes. A failure isn't raised: it leaves a gap."""
        return self._capturer.capture(self.name, History(messages))

    def ids(self, live: Iterable[object]) -> list[str]:
        """The ids of these messages' records, which they keep when they are archived."""
        return list(History(live).records(self.state()))

    def note(
        self, key: str, content: str, sources: Iterable[str] = (), *, live: Iterable[object] = ()
    ) -> State | Rejected:
        """Write a note, replace it, or with empty content delete it."""
        history = History(live)
        cited = tuple(dict.fromkeys([sources] if isinstance(sources, str) else sources))

        def write(batch: host.Batch) -> State | Rejected:
            state = batch.get(MACHINE, self.name)
            _, damaged = records.find(state, cited[:MAX_SOURCES], self._fetch)
            here = tuple(filter(history.records(state).__contains__, cited))
            command = continuity.WriteNote(key, content, cited, here, damaged)
            return state_after(batch.execute(MACHINE, self.name, command))

        return self._db.atomically(write)

    def render_notes(self) -> str:
        """The notes as data for a prompt. It is empty if there are none, or after an opt-out."""
        return render_notes(self.state())

    def search(
        self, query: str, *, tokens: int = 1024, live: Iterable[object] = ()
    ) -> Found | Rejected:
        """Excerpts that cost at most `tokens` in all, best first."""
        if not query.strip() or len(query) > tools.MAX_QUERY_CHARS:
            return Rejected("invalid_query", f"a query is 1 to {tools.MAX_QUERY_CHARS} characters")
        history, text = History(live), query.encode(errors="replace").decode()

        # In one batch, so that the answer is of the very archive that it is recorded against.
        def recall(batch: host.Batch) -> Found | Rejected:
            state = batch.get(MACHINE, self.name)
            if not state.enabled:
                self._indexes.prune(self.name, state)
                return DISABLED
            with self._indexes.using(self.name) as index:
                damaged = index.update(state, history.records(state), self._fetch)
                command, excerpts = index.search(text, tokens, self._owner._count_tokens)
            outcome = batch.execute(MACHINE, self.name, evolve(command, damaged=damaged))
            if isinstance(outcome, Rejected):
                return outcome
            (pack,) = (event for event in outcome.events if isinstance(event, Packed))
            hits = tuple(excerpts[each] for each in pack.ids)
            return Found(pack.status, hits, pack.tokens, len(pack.left_out))

        self._capturer.record_gaps(self.name)
        self._indexes.sweep(but=self.name)
        return self._db.atomically(recall)

    def read(
        self, id: str, offset: int = 0, *, chars: int = 4000, live: Iterable[object] = ()
    ) -> Excerpt | Rejected:
        """One page of a record."""
        history = History(live)

        def deliver(batch: host.Batch) -> Excerpt | Rejected:
            state = batch.get(MACHINE, self.name)
            archived, damaged = records.find(state, [id] if state.enabled else [], self._fetch)
            record = archived.get(id) or history.records(state).get(id)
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
                result = self.note(call.key, call.content, call.source_ids, live=live)
                if isinstance(result, State):
                    result = {"ok": True, "keys": [note.key for note in result.notes]}
            case tools.HistorySearch():
                result = self.search(call.query, tokens=call.max_tokens, live=live)
            case tools.HistoryRead():
                result = self.read(call.id, call.offset, live=live)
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
