"""The evidence driver's front door."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from inspect import iscoroutinefunction
from itertools import chain, islice
from math import isnan
from typing import Final, TypeVar

from attrs import frozen

from statekeel import evidence
from statekeel.drivers.evidence.messages import Detector
from statekeel.drivers.evidence.session import Session, memory_ids
from statekeel.drivers.evidence.turns import EvidenceSetup, retract, tell_tally
from statekeel.drivers.runtime import on_a_thread
from statekeel.evidence import Evidence, Retract, Tally
from statekeel.evidence.attribution import WINDOW_MS
from statekeel.evidence.repeats import command_id, first_of_each
from statekeel.evidence.state import KEEP_MS
from statekeel.evidence.tally import ONE
from statekeel.host import Batch, Database
from statekeel.inputs import InputError

T = TypeVar("T")

# A commit costs more for each stream that it touches, so much is sorted by memory before any is
# written. The commits themselves stay short, since live turns wait for them.
_SORTED_AT_ONCE: Final = 250_000
_COMMITTED_AT_ONCE: Final = 4_000
_WORTH_A_SNAPSHOT: Final = 8


@frozen
class Added:
    """How many events of an import were new, and how many the store already had."""

    new: int
    repeated: int


class Memories:
    """The evidence about an agent's memories, kept in `db`. Threads and processes may share it.

    `detector` tells whether a message is a correction, and may be async. `known` says whether an
    id in a message is a memory's; by default, it is if it has evidence. `text_of` gives a memory's
    text, or None, so that a correction can go to the memory that it is about. No text is stored.
    Raises `InputError` for a bad option.
    """

    def __init__(
        self,
        db: Database,
        *,
        detector: Detector = evidence.count_phrases,
        known: Callable[[str], bool] | None = None,
        text_of: Callable[[str], str | None] | None = None,
        window_ms: int = WINDOW_MS,
    ) -> None:
        if not isinstance(db, Database):
            raise InputError("Memories takes the synchronous host: of an async one, db.blocking")
        if type(window_ms) is not int or not 0 <= window_ms <= KEEP_MS:
            raise InputError(f"window_ms is a whole number from 0 to {KEEP_MS:,}")
        if not callable(detector):
            raise InputError("detector is a function, which may be async")
        for hook in (known, text_of):
            if hook is not None and not callable(hook):
                raise InputError("known and text_of are functions: for a dict, pass its method get")
            if iscoroutinefunction(hook):
                raise InputError("known and text_of are plain functions, and can't be async")
        self._db, self._setup = db, EvidenceSetup(db, detector, known, text_of, window_ms)
        self._tallies = db.repository(evidence.TALLY)

    def session(self, session: str, *, workspace: str = "") -> Session:
        """A handle on one chat session, which costs nothing to make."""
        return Session(self._setup, session, workspace)

    def importance(self, memories: Iterable[str]) -> dict[str, float]:
        """From 0 to 0.8, and 0.5 for a memory with no evidence."""
        return {memory: each.importance / ONE for memory, each in self.tallies(memories).items()}

    def rerank(self, hits: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
        """Each memory and its reweighted similarity, best first. Equals keep their order.

        Raises `InputError` for a similarity that is NaN, which would upset the order of the rest.
        """
        hits = list(hits)
        if unordered := [memory for memory, score in hits if isnan(score)]:
            raise InputError(f"the similarity of {unordered[0]!r} is NaN")
        tallies = self.tallies([memory for memory, _ in hits])
        scored = [(m, evidence.reweight(score, tallies[m].importance)) for m, score in hits]
        return sorted(scored, key=lambda hit: hit[1], reverse=True)

    def tallies(
        self, memories: Iterable[str] | None = None, *, since_ms: int | None = None
    ) -> dict[str, Tally]:
        """The tallies of `memories`, or of all that have evidence.

        With `since_ms`, only evidence dated then or later counts, and the histories are read.
        """
        if memories is not None:
            return {memory: self._tally(memory, since_ms) for memory in memory_ids(memories)}
        if since_ms is None:
            return dict(self._tallies.states())
        found = ((memory, self._tally(memory, since_ms)) for memory, _ in self._tallies.streams())
        return {memory: tally for memory, tally in found if tally.total}

    def history(self, memory: str, *, since_ms: int | None = None) -> Iterator[Evidence]:
        """A memory's evidence, in the order that it was recorded, less what was retracted."""
        for commit in self._tallies.history(memory):
            if not isinstance(piece := commit.command, Evidence):
                continue
            if piece.at_ms >= (since_ms or 0) and not self._is_retracted(piece):
                yield piece

    def retract(self, memory: str, evidence_id: str) -> bool:
        """Take back a false correction, and tell whether it still counted until now.

        Raises `InputError` if the memory has no correction with that id.
        """
        return retract(self._db, memory, evidence_id) is not None

    def add(self, log: Iterable[Evidence]) -> Added:
        """Store ready-made evidence, in several commits. If it raises, it is safe to repeat."""
        ids = defaultdict[str, dict[str, None]](dict)  # The collector would go through sets.
        offered = new = 0
        for part in _chunks(log, _SORTED_AT_ONCE):
            offered += len(part)
            by_memory = defaultdict[str, list[Evidence]](list)
            for piece in part:
                by_memory[piece.memory].append(piece)
            new += self._store({m: first_of_each(each, ids[m]) for m, each in by_memory.items()})
        return Added(new, offered - new)

    importance_async = on_a_thread(importance)
    rerank_async = on_a_thread(rerank)
    tallies_async = on_a_thread(tallies)
    retract_async = on_a_thread(retract)
    add_async = on_a_thread(add)

    def _store(self, by_memory: dict[str, list[Evidence]]) -> int:
        spent = self._tallies.spent
        for memory, pieces in by_memory.items():
            # A commit catches repeats by itself, but slowly, and a log that has grown since it was
            # last imported begins with them.
            if pieces and spent(memory, command_id(pieces[0])):
                pieces[:] = [piece for piece in pieces if not spent(memory, command_id(piece))]
        chunks = _chunks(chain.from_iterable(by_memory.values()), _COMMITTED_AT_ONCE)
        new = sum(self._db.atomically(partial(_count_all, chunk)) for chunk in chunks)
        for memory, pieces in by_memory.items():
            if len(pieces) >= _WORTH_A_SNAPSHOT:
                self._tallies.save_snapshot(memory)
        return new

    def _is_retracted(self, piece: Evidence) -> bool:
        return piece.kind == "correction" and self._tallies.spent(
            piece.memory, command_id(Retract(piece.id))
        )

    def _tally(self, memory: str, since_ms: int | None) -> Tally:
        if since_ms is None:
            return self._tallies.get(memory)
        return evidence.aggregate(self.history(memory, since_ms=since_ms)).get(memory, Tally())


def _count_all(pieces: Sequence[Evidence], batch: Batch) -> int:
    return sum([tell_tally(batch, piece.memory, piece) for piece in pieces])


def _chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
