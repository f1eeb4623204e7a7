"""One pipeline's share of a store, by the names of its documents."""

import re
from collections.abc import Iterator
from typing import Final

from statekeel import grade
from statekeel.core import Rejected
from statekeel.grade.queries import is_same_attempt
from statekeel.host import Batch, Committed, Database
from statekeel.store.inputs import InputError

# No normalized path has "//" in it, and a URL has a colon before it.
_NAME: Final = r"[^/:]+"
_QUALIFIED: Final = re.compile(rf"({_NAME})//(.*)", re.DOTALL)
_MOVED_ON: Final = Rejected("stale_token", "the document has gone on to another attempt")


def split_stream(stream: str) -> tuple[str | None, str]:
    """The pipeline and the document that a stream belongs to."""
    match = _QUALIFIED.fullmatch(stream)
    return (match[1], match[2]) if match else (None, stream)


def name_problem(name: str | None) -> str | None:
    if name is None or re.fullmatch(_NAME, name):
        return None
    return "a pipeline's name can't be empty, or have a slash or a colon"


class Ledger:
    """The stream is `name//document`, or in a pipeline with no name, just `document`."""

    def __init__(self, db: Database, name: str | None) -> None:
        if problem := name_problem(name):
            raise InputError(problem)
        self._repository = db.repository(grade.MACHINE)
        self._db, self._name = db, name

    def get(self, document: str) -> grade.State:
        return self._repository.get(self._stream(document))

    def execute(
        self, document: str, command: grade.Command
    ) -> Committed[grade.State, grade.Event] | Rejected:
        return self._repository.execute(self._stream(document), command)

    def execute_fenced(
        self, document: str, command: grade.Command, seen: grade.State
    ) -> Committed[grade.State, grade.Event] | Rejected:
        """As `execute`, but only if the document is still at the attempt that `seen` shows."""
        stream = self._stream(document)

        def work(batch: Batch) -> Committed[grade.State, grade.Event] | Rejected:
            if not is_same_attempt(seen, batch.get(grade.MACHINE, stream)):
                return _MOVED_ON
            return batch.execute(grade.MACHINE, stream, command)

        return self._db.atomically(work)

    def erase(self, document: str) -> bool:
        return self._repository.erase(self._stream(document))

    def documents(self, phase: str | None = None) -> Iterator[str]:
        owners = (split_stream(stream) for stream, _ in self._repository.streams(phase))
        return (document for name, document in owners if name == self._name)

    def _stream(self, document: str) -> str:
        if self._name is not None:
            return f"{self._name}//{document}"
        if "//" in document and _QUALIFIED.fullmatch(document):
            raise InputError(f"{document!r} reads as another pipeline's document; name this one")
        return document
