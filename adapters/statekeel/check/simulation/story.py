"""What happened in a run, and how a failure tells it."""

import os
import shlex
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from statekeel.check.failures import Failure, brief, diagnose
from statekeel.core import Violation
from statekeel.core.values import differences
from statekeel.store.records import Key

Kind: TypeAlias = Literal[
    "commit", "refusal", "attempt", "call", "return", "error", "fault", "process", "note"
]

_FIRST_LINES, _LAST_LINES = 30, 50
_MOST_CHANGES: Final = 6
_NOT_THE_USERS: Final = (
    __file__.rpartition(f"check{os.sep}simulation")[0],
    *map(sysconfig.get_path, ("stdlib", "purelib")),
)


class StoryEntry(NamedTuple):
    """One thing that happened. Most are never read, so the text is put together on demand."""

    elapsed_ms: int
    who: str
    kind: Kind
    key: Key | None
    """The stream that it concerns."""
    words: str
    """With `{}` for each of `values`."""
    values: tuple[object, ...] = ()
    states: tuple[object, object] | None = None
    """For a command, the stream's state before and after."""

    @property
    def text(self) -> str:
        shown = (each if type(each) is str else brief(each) for each in self.values)
        return self.words.format(*shown)

    @property
    def changes(self) -> list[str]:
        found = differences(*self.states) if self.states else ()
        return [f"{at}: {brief(was)} -> {brief(now)}" for at, was, now in found]


class RuleBroken(Exception):
    """A rule that a run broke. `keys` are the streams that it concerns, if those are known."""

    def __init__(self, name: str, statement: str, *keys: Key, origin: str = "") -> None:
        super().__init__(name, statement)
        self.name, self.statement, self.keys = name, statement, keys
        self.origin = origin
        """The line that raised it, which tells one of a scenario's assertions from another."""

    @staticmethod
    def of(error: BaseException, *keys: Key) -> "RuleBroken":
        """The rule that an error shows to be broken."""
        if isinstance(error, RuleBroken):
            return error
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if not each.filename.startswith(_NOT_THE_USERS)]
        last = next(reversed(own or frames), None)
        origin = f"{os.path.basename(last.filename)}:{last.lineno}" if last else ""
        if isinstance(error, Violation):
            return RuleBroken(error.name, error.statement, *keys)
        if isinstance(error, Exception) and not isinstance(error, AssertionError):
            broken = RuleBroken(*diagnose(error), *keys, origin=origin)
            broken.__cause__ = error
            return broken
        statement = f"{origin}: {last.line if last else ''}" + (f"\n{error}" if str(error) else "")
        return RuleBroken("assertion", statement, *keys, origin=origin)


class SimulationFailure(Failure):
    """A run broke the rule called `name`. It prints as a story, and is saved at `path`."""

    path: str | None = None

    def __init__(self, broken: RuleBroken, entries: Sequence[StoryEntry], seed: int) -> None:
        keys = (None, *broken.keys)
        told = [each for each in entries if not broken.keys or each.key in keys]
        super().__init__(self, broken.name, broken.statement, told)
        self.seed = seed

    def __str__(self) -> str:
        see = f"see: statekeel inspect --trace {shlex.quote(self.path or '')}"
        return super().__str__() + (f"\nsaved: {self.path}\n{see}" if self.path else "")

    def story(self, commands: Sequence[StoryEntry]) -> Iterator[str]:
        left_out = len(commands) - _FIRST_LINES - _LAST_LINES
        width = max((len(each.who) for each in commands), default=0)
        for number, entry in enumerate(commands):
            if left_out > 0 and number == _FIRST_LINES:
                yield f"{'':>12}  ... {left_out:,} more, which the saved file has ..."
            if left_out <= 0 or not _FIRST_LINES <= number < _FIRST_LINES + left_out:
                yield from _lines(entry, width)


def _lines(entry: StoryEntry, width: int) -> Iterator[str]:
    stream = f"{name_of(entry.key)}: " if entry.key else ""
    yield f"{clock_text(entry.elapsed_ms):>12}  {entry.who:<{width}}  {stream}{entry.text}"
    changes = entry.changes
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES - 1 :] = [f"and {len(changes) - _MOST_CHANGES + 1} more changes"]
    yield from (f"{'':>12}  {'':<{width}}    {change}" for change in changes)


def name_of(key: Key) -> str:
    return f"{key[0]}/{key[1]}"


def clock_text(ms: int) -> str:
    """Such as `0:01.500` or `24:00:00.000`."""
    minutes, ms = divmod(ms, 60_000)
    start = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{start}:{ms // 1000:02}.{ms % 1000:03}"


def span_text(ms: int) -> str:
    return f"{ms} ms" if ms < 1000 else f"{ms / 1000:,g} s"
