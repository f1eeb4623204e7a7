"""A turn's commands, decided by its session and counted by its memories' tallies in one batch."""

from collections.abc import Callable, Sequence
from typing import Final

from attrs import Factory, define, frozen

from statekeel import evidence
from statekeel.core import Rejected
from statekeel.drivers.evidence.messages import Detector, Heard
from statekeel.evidence import Evidence, Observe, Retract, Turn
from statekeel.evidence.attribution import uses
from statekeel.evidence.commands import TurnCommand
from statekeel.evidence.repeats import command_id, is_repeat, to_count
from statekeel.host import Batch, Database
from statekeel.inputs import InputError
from statekeel.store import StoreError

MAX_NAMES: Final = 1_000
"""How many of a message's ids are looked up. The rest pass for unknown."""


@frozen
class EvidenceSetup:
    db: Database
    detector: Detector
    known: Callable[[str], bool] | None
    text_of: Callable[[str], str | None] | None
    window_ms: int


@define
class TurnBatch:
    """One try at committing a turn.

    A refusal is raised, which abandons the batch. So a caller's mistake spends no command id, and
    the turn can be sent again once it is mended.
    """

    batch: Batch
    setup: EvidenceSetup
    added: list[Evidence] = Factory(list)

    def observe(self, turn: Turn, heard: Heard, now_ms: int, dated_ms: int | None) -> str | None:
        """Returns any problem. One spends no id, so the same turn can be observed again later."""
        try:
            named = tuple(filter(self.setup.known or self._has_evidence, heard.names[:MAX_NAMES]))
            unknown, window_ms = len(heard.names) - len(named), self.setup.window_ms
            about = self._about(turn, heard, now_ms if dated_ms is None else dated_ms)
            given = self.decide(
                Observe(turn, heard.phrases, now_ms, named, unknown, dated_ms, window_ms, about)
            )
        except (StoreError, InputError):
            raise
        except Exception as error:
            return f"attribution raised {type(error).__name__}"
        self.count(given)
        return None

    def decide(self, command: TurnCommand) -> list[Evidence]:
        outcome = self.batch.execute(
            evidence.MACHINE,
            command.turn.session,
            command,
            command_id=command_id(command),
            retryable=True,
        )
        if isinstance(outcome, Rejected):
            if is_repeat(outcome):
                return []
            raise InputError(outcome.message)
        return [] if outcome.repeated else to_count(command, outcome.events, self._has_evidence)

    def count(self, given: Sequence[Evidence]) -> None:
        self.added += [each for each in given if tell_tally(self.batch, each.memory, each)]

    def _about(self, turn: Turn, heard: Heard, at_ms: int) -> tuple[str, ...] | None:
        if not (self.setup.text_of and heard.phrases) or heard.names:
            return None
        recent = self.batch.get(evidence.MACHINE, turn.session).recent_in(turn.workspace)
        used = dict.fromkeys(each.memory for each in uses(recent, at_ms, self.setup.window_ms))
        return heard.about({memory: self.setup.text_of(memory) for memory in used})

    def _has_evidence(self, memory: str) -> bool:
        return self.batch.get(evidence.TALLY, memory).total > 0


def tell_tally(batch: Batch, memory: str, command: Evidence | Retract) -> bool:
    """Execute `command` on the memory's tally, and tell whether it was new there."""
    outcome = batch.execute(
        evidence.TALLY, memory, command, command_id=command_id(command), retryable=True
    )
    if not isinstance(outcome, Rejected):
        return not outcome.repeated
    if is_repeat(outcome):
        return False
    raise InputError(outcome.message)


def retract(db: Database, memory: str, evidence_id: str) -> Evidence | None:
    """Take a correction out of its tally and its session. Returns it, unless that is a repeat.

    Raises `InputError` if the memory has no such correction.
    """
    command, tallies = Retract(evidence_id), db.repository(evidence.TALLY)

    def work(batch: Batch) -> Evidence | None:
        batch.get(evidence.TALLY, memory)  # Read first, so that an erasure meanwhile conflicts.
        pieces = (c.command for c in tallies.history(memory) if c.command_id == evidence_id)
        piece = next(pieces, None)
        if not (isinstance(piece, Evidence) and piece.kind == "correction"):
            raise InputError(f"{memory!r} has no correction with the id {evidence_id!r}")
        # An imported correction has no session here, and then this is refused, harmlessly.
        batch.execute(evidence.MACHINE, piece.session, command)
        return piece if tell_tally(batch, memory, command) else None

    return db.atomically(work)
