"""One pipeline's share of a store, by the names of its documents."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, Final

from statekeel import grade
from statekeel.core import Rejected
from statekeel.host import Committed, Database
from statekeel.host.loader import View, load_many
from statekeel.inputs import InputError
from statekeel.store.interface import check_name

# No normalized path has "//" in it, and a URL has a colon before it.
_NAME: Final = r"[^/:]+"
_QUALIFIED: Final = re.compile(rf"({_NAME})//(.*)", re.DOTALL)
_AT_ONCE: Final = 256
_WORTH_SNAPSHOTS: Final = 500
"""With fewer documents, snapshots save too little time to be worth their space."""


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
        self.db, self._name = db, name

    def get(self, document: str) -> grade.State:
        return self._repository.get(self.stream(document))

    def states(
        self, documents: Collection[str], *, save: bool = False
    ) -> Iterator[tuple[str, grade.State]]:
        """Each document with its state, in the same order. It is quicker than `get` for each.

        Most of a large project stays complete from one run to the next. With `save`, each such
        document that had to be replayed gets a snapshot, which is much quicker to read.
        """
        loader, rest = self.db._executor.loader(grade.MACHINE), iter(documents)
        is_large = len(documents) >= _WORTH_SNAPSHOTS
        while some := {self.stream(name): name for name in islice(rest, _AT_ONCE)}:
            for stream in some:
                check_name(stream, "a stream's name")
            heads = loader.store.heads_of(grade.MACHINE.name, list(some))
            complete = [s for s, head in heads.items() if is_large and head.phase == "complete"]
            saved = loader.snapshots(complete) if complete else {}
            views = {stream: view for stream, view in saved.items() if view.is_at(heads[stream])}
            if unread := [(loader, stream) for stream in heads if stream not in views]:
                loaded: list[View[Any]] = load_many(loader.store, unread)[0]
                for (_, stream), view in zip(unread, loaded, strict=True):
                    views[stream] = view
                    if save and is_large and view.state.final:
                        loader.remember(stream, view, snapshot=True)
            for stream, name in some.items():
                yield name, views.get(stream, loader.blank).state

    def execute(
        self, document: str, command: grade.Command
    ) -> Committed[grade.State, grade.Event] | Rejected:
        return self._repository.execute(self.stream(document), command)

    def erase(self, document: str) -> bool:
        return self._repository.erase(self.stream(document))

    def documents(self, phase: str | None = None) -> Iterator[str]:
        owners = (split_stream(stream) for stream, _ in self._repository.streams(phase))
        return (document for name, document in owners if name == self._name)

    def stream(self, document: str) -> str:
        if self._name is not None:
            return f"{self._name}//{document}"
        if "//" in document and _QUALIFIED.fullmatch(document):
            raise InputError(f"{document!r} reads as another pipeline's document; name this one")
        return document
