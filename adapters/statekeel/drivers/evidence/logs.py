"""dsh-auto-memory's evidence logs, read a line at a time."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Final, TextIO

import msgspec
from attrs import frozen

from statekeel.core.values import MAX_INT
from statekeel.evidence import Evidence
from statekeel.evidence.pieces import Kind
from statekeel.store.inputs import InputError
from statekeel.store.interface import MAX_NAME_BYTES

MAX_LINE_CHARACTERS: Final = 2**20

# Short enough for any store, even at four bytes a character.
_Id = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_BYTES // 4)]


class _Event(msgspec.Struct, gc=False):
    session: _Id = msgspec.field(name="sessionRef")
    at_ms: Annotated[int, msgspec.Meta(ge=0, le=MAX_INT)] = msgspec.field(name="ts")


class Line(msgspec.Struct, gc=False):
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

    def lines(self) -> Iterator[Line]:
        decode = msgspec.json.Decoder(Line).decode
        for path in self._paths:
            try:
                with _open(path) as file:
                    read = partial(file.readline, MAX_LINE_CHARACTERS)
                    for number, text in enumerate(iter(read, ""), 1):
                        if len(text) == MAX_LINE_CHARACTERS and text[-1] != "\n":
                            while (rest := read()) and rest[-1] != "\n":
                                pass
                            self._skip(path, number, "a line is limited to 2^20 characters")
                            continue
                        try:
                            line = decode(text)
                        except (ValueError, RecursionError) as error:
                            if text.strip():
                                self._skip(path, number, _cause(error))
                        else:
                            yield line
            except BrokenPipeError:  # From reporting a line, and no fault of the file's.
                raise
            except OSError as error:
                raise InputError(f"{path}: {error.strerror}") from error

    def _skip(self, path: str, number: int, cause: str) -> None:
        self.skipped += 1
        if self._on_skip:
            self._on_skip(Skipped(path, number, cause))


def _open(path: str) -> TextIO:
    # Bad bytes spoil only their own line.
    source = sys.stdin.fileno() if path == "-" else path
    return open(source, encoding="utf-8-sig", errors="surrogateescape", closefd=path != "-")


def _cause(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "not UTF-8 text; save it as UTF-8"
    if isinstance(error, RecursionError):
        return "nested too deeply"
    cause = str(error)  # The field comes last, after a value that may be long.
    return cause if len(cause) <= 160 else f"{cause[:100]}...{cause[-40:]}"
