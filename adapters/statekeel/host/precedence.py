"""A turn for a batch that keeps losing to quicker ones in its own process.

A batch loses to any commit that lands on its streams while it runs. So one that takes 20 ms would
never beat a caller who commits every millisecond. Once it has lost a few times it asks for
precedence, and the others then treat its streams as a conflict, and try again later.

Precedence is only a courtesy, since the store still refuses a stale append. So it needs no lock,
and it lapses by itself, in case its holder is interrupted or is waiting for one of the others.
"""

import time
from collections.abc import Iterable
from typing import Final, NamedTuple

from statekeel.host.passes import Pass
from statekeel.store.errors import Conflict
from statekeel.store.records import Key

_PATIENCE: Final = 4
"""A turn lasts at most this many times as long as the pass is expected to take."""


class _Turn(NamedTuple):
    holder: Pass
    streams: frozenset[Key]
    deadline: float


class Precedence:
    """One pass has it at a time."""

    turn: _Turn | None = None

    def ask(self, current: Pass, streams: Iterable[Key], expected_seconds: float) -> None:
        turn, now = self.turn, time.monotonic()
        if turn is None or turn.deadline <= now:
            self.turn = _Turn(current, frozenset(streams), now + _PATIENCE * expected_seconds)

    def end(self, current: Pass) -> None:
        if (turn := self.turn) and turn.holder is current:
            self.turn = None

    def give_way(self, current: Pass) -> None:
        """Raises `Conflict` if the pass is about to write to a stream in another's turn."""
        turn = self.turn
        if turn and turn.holder is not current and time.monotonic() < turn.deadline:
            written = [key for key, draft in current.drafts.items() if draft.records]
            if contested := turn.streams.intersection(written):
                raise Conflict(contested)
