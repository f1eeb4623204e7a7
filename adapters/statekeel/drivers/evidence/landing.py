"""A turn's commands, decided by its session and counted by its memories' tallies in one batch."""

from collections.abc import Callable, Sequence
from typing import Final

from attrs import Factory, define, frozen

from statekeel import evidence
from statekeel.core import Rejected
from statekeel.drivers.evidence.messages import Detector, Heard
from statekeel.evidence import Command, Evidence, Noted, Observe, Record, Turn
from statekeel.evidence.commands import command_id
from statekeel.host import Batch, Database
from statekeel.store import StoreError
from statekeel.store.inputs import InputError

MAX_NAMES: Final = 1_000
"""How many of a message's ids are looked up. The rest pass for unknown."""

_REPEATS: Final = ("command_id_reused", "already_corrected")


@frozen
class Setup:
    db: Database
    detector: Detector
    known: Callable[[str], bool] | None
    window_ms: int


@define
class Landing:
    """One try at committing a turn."""

    batch: Batch
    setup: Setup
    added: list[Evidence] = Factory(list)

    def observe(self, turn: Turn, heard: Heard, now_ms: int, dated_ms: int | None) -> str | None:
        """A problem here spends no id, so the same turn can be observed again later."""
        try:
            named = tuple(filter(self.setup.known or self._has_evidence, heard.names[:MAX_NAMES]))
            unknown, window_ms = len(heard.names) - len(named), self.setup.window_ms
            given = self.decide(
                Observe(turn, heard.phrases, now_ms, named, unknown, dated_ms, window_ms)
            )
        except (StoreError, InputError):
            raise
        except Exception as error:
            return f"attribution raised {type(error).__name__}"
        self.count(given)
        return None

    def decide(self, command: Command) -> list[Evidence]:
        outcome = self.batch.execute(
            evidence.MACHINE, command.turn.session, command, command_id=command_id(command)
        )
        if isinstance(outcome, Rejected):
            if outcome.code in _REPEATS:
                return []
            raise InputError(outcome.message)
        if outcome.repeated:
            return []
        given = [event.evidence for event in outcome.events if isinstance(event, Noted)]
        if isinstance(command, Record) or (isinstance(command, Observe) and command.named):
            return given
        # The window may remember a memory that has since been erased, and mustn't bring it back.
        return [each for each in given if self._has_evidence(each.memory)]

    def count(self, given: Sequence[Evidence]) -> None:
        self.added += [each for each in given if count(self.batch, each)]

    def _has_evidence(self, memory: str) -> bool:
        return self.batch.get(evidence.TALLY, memory).total > 0


def count(batch: Batch, piece: Evidence) -> bool:
    """Add `piece` to its memory's tally, and tell whether its id was new there."""
    outcome = batch.execute(evidence.TALLY, piece.memory, piece, command_id=piece.id)
    if not isinstance(outcome, Rejected):
        return not outcome.repeated
    if outcome.code in _REPEATS:
        return False
    raise InputError(outcome.message)
