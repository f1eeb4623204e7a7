"""dsh-auto-memory's evidence logs, read a line at a time."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Final, TextIO

import msgspec
from attrs import frozen

from statekeel.core.values import MAX_INT
from statekeel.evidence import Evidence
from statekeel.evidence.pieces import Kind
from statekeel.inputs import MAX_DEPTH, InputError, cause_of, check_shape, opened
from statekeel.store.interface import MAX_NAME_BYTES

MAX_LINE_CHARACTERS: Final = 2**20
_SHORT: Final = 2 * MAX_DEPTH  # No shorter line of JSON can be past either limit.

# Short enough for any store, even at four bytes a character.
_Id = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_BYTES // 4)]


class _Event(msgspec.Struct, gc=False):
    session: _Id = msgspec.field(name="sessionRef")
    at_ms: Annotated[int, msgspec.Meta(ge=0, le=MAX_INT)] = msgspec.field(name="ts")


class EvidenceLine(msgspec.Struct, gc=False):
    """`evidence.aggregate` takes these as they are, which spares building an `Evidence`."""

    id: _Id = msgspec.field(name="evidenceId")
    kind: Kind = msgspec.field()
    memory: _Id = msgspec.field(name="memoryId")
    workspace: Annotated[str, msgspec.Meta(max_length=256)] = msgspec.field(name="workspaceRef")
    event: _Event = msgspec.field()

    @property
    def session(self) -> str:
        return self.event.session


@frozen
class Skipped:
    """A line of a log that couldn't be read, and why."""

    file: str
    line: int
    cause: str


class Logs:
    """Files of JSON Lines, where `-` is standard input. `on_skip` is told of each unusable line."""

    def __init__(
        self,
        paths: Sequence[str | os.PathLike[str]],
        on_skip: Callable[[Skipped], object] | None = None,
    ) -> None:
        if isinstance(paths, str):
            raise InputError("give the logs' paths in a list, and not as one str")
        self._paths, self._on_skip = [os.fspath(path) for path in paths], on_skip
        self.skipped = 0
        for path in self._paths:  # Now, so that a misspelt last name doesn't end an import halfway.
            if path != "-" and not os.path.exists(path):
                raise InputError(f"{path}: No such file or directory")
            if path != "-" and os.path.isdir(path):
                raise InputError(f"{path}: Is a directory; name the logs in it")

    def __iter__(self) -> Iterator[Evidence]:
        for line in self.lines():
            event = line.event
            yield Evidence(
                line.id, line.kind, line.memory, event.session, line.workspace, event.at_ms
            )

    def lines(self) -> Iterator[EvidenceLine]:
        """Each line that could be read, in the order of the files."""
        decode = msgspec.json.Decoder(EvidenceLine).decode
        for path in self._paths:
            with _text(path) as file:
                read = partial(file.readline, MAX_LINE_CHARACTERS + 1)
                for number, text in enumerate(iter(read, ""), 1):
                    try:
                        if len(text) > _SHORT:
                            _check_long(text, read)
                        # `cat` of two logs leaves a byte-order mark in the middle.
                        line = decode(text.removeprefix("\ufeff"))
                    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
                        if text.removeprefix("\ufeff").strip():
                            self._skip(path, number, cause_of(error, 160))
                    else:
                        yield line

    def _skip(self, path: str, number: int, cause: str) -> None:
        self.skipped += 1
        if self._on_skip:
            self._on_skip(Skipped(path, number, cause))


@contextmanager
def _text(path: str) -> Iterator[TextIO]:
    with opened(path) as file:
        # Bad bytes spoil only their own line.
        text = io.TextIOWrapper(file, encoding="utf-8", errors="surrogateescape")
        try:
            yield text
        finally:
            text.detach()  # Or it would close standard input.


def _check_long(text: str, read: Callable[[], str]) -> None:
    if len(text) > MAX_LINE_CHARACTERS and text[-1] != "\n":
        while (rest := read()) and rest[-1] != "\n":
            pass
        raise InputError("a line is limited to 2^20 characters")
    if text.count("[") + text.count("{") > MAX_DEPTH:
        check_shape(text)
