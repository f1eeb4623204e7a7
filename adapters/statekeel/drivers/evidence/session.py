"""One chat session's turns, each committed to the session and to its memories' tallies at once."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import Final, Literal

from attrs import Factory, define, frozen

from statekeel import evidence
from statekeel.core import Rejected
from statekeel.drivers.evidence.messages import Detector, Heard, hear
from statekeel.drivers.evidence.threads import on_a_thread
from statekeel.drivers.text import printable
from statekeel.evidence import Command, Evidence, Noted, Observe, Record, Succeed, Turn
from statekeel.host import Batch, Database
from statekeel.store import StoreError, UnknownOutcome
from statekeel.store.inputs import InputError
from statekeel.store.interface import check_name

MAX_NAMES: Final = 1_000
"""How many of a message's ids are looked up. The rest pass for unknown."""

_REPEATS: Final = ("command_id_reused", "already_corrected")
_logger: Final = logging.getLogger("statekeel")


@frozen
class Receipt:
    """What came of a turn. Unless it was `recorded`, make the same call again."""

    recorded: bool
    evidence: tuple[Evidence, ...] = ()
    """What this call added, which for a repeat is nothing."""
    problem: str | None = None
    """Why nothing was recorded, or why the message was left out."""

    @property
    def corrected(self) -> str | None:
        """The memory that was blamed."""
        return next((each.memory for each in self.evidence if each.kind == "correction"), None)


@frozen
class Setup:
    db: Database
    detector: Detector
    known: Callable[[str], bool] | None
    window_ms: int


class Session:
    """Get one from `Memories.session`. It holds no state, and none of its calls raises.

    `turn` is the host's id for the turn, and is what makes a call safe to repeat. `at_ms` is when
    the turn happened, if not now.
    """

    def __init__(self, setup: Setup, session: str, workspace: str) -> None:
        self._setup, self._session, self._workspace = setup, session, workspace

    def record(
        self,
        *,
        turn: str,
        seen: Iterable[str] = (),
        read: Iterable[str] = (),
        cited: Iterable[str] = (),
        reused: Iterable[str] = (),
        at_ms: int | None = None,
    ) -> Receipt:
        """Note what the agent did with memories, in the order of the arguments."""
        return self._land(turn, at_ms, {"seen": seen, "read": read, "cite": cited, "reuse": reused})

    def observe(
        self,
        text: str,
        *,
        turn: str,
        seen: Iterable[str] = (),
        read: Iterable[str] = (),
        cited: Iterable[str] = (),
        reused: Iterable[str] = (),
        at_ms: int | None = None,
    ) -> Receipt:
        """Take in a user's message, after recording whatever led up to it. `text` isn't kept."""
        uses: _Uses = {"seen": seen, "read": read, "cite": cited, "reuse": reused}
        return self._land(turn, at_ms, uses, message=hear(text, self._setup.detector))

    def succeed(self, *, turn: str, at_ms: int | None = None) -> Receipt:
        """Credit each memory that was read or cited in the window, and not corrected since."""
        return self._land(turn, at_ms, {}, success=True)

    record_async = on_a_thread(record)
    observe_async = on_a_thread(observe)
    succeed_async = on_a_thread(succeed)

    def _land(
        self,
        turn_id: str,
        dated_ms: int | None,
        uses: "_Uses",
        *,
        message: Heard | str | None = None,
        success: bool = False,
    ) -> Receipt:
        setup = self._setup
        try:
            turn, now_ms = Turn(self._session, self._workspace, turn_id), setup.db.now_ms()
            check_name(turn.session, "a session's id")
            check_name(turn.id, "a turn's id")
            commands: list[Command] = [
                Record(turn, kind, memory, now_ms, dated_ms)
                for kind, memories in uses.items()
                for memory in memory_ids(memories)
            ]
            if success:
                commands.append(Succeed(turn, now_ms, dated_ms, setup.window_ms))

            def work(batch: Batch) -> Receipt:
                landing = _Landing(batch, setup)
                for command in commands:
                    landing.count(landing.decide(command))
                if isinstance(message, Heard):
                    problem = landing.observe(turn, message, now_ms, dated_ms)
                else:
                    problem = message
                return Receipt(True, tuple(landing.added), problem)

            receipt = setup.db.atomically(work)
        except Exception as error:
            outcome = "may not have been" if isinstance(error, UnknownOutcome) else "wasn't"
            # A store's message can have a stream's name in it, which is not for logs.
            _logger.warning("evidence: a turn %s recorded: %s", outcome, type(error).__name__)
            ours = isinstance(error, StoreError | InputError)
            return Receipt(False, problem=str(error) if ours else type(error).__name__)
        if receipt.problem:
            _logger.warning("evidence: a message was left out of its turn: %s", receipt.problem)
        elif isinstance(message, Heard) and message.phrases:
            blamed = printable((receipt.corrected or "nothing")[:12])
            _logger.info("evidence: %d phrases of correction blamed %s", message.phrases, blamed)
        return receipt


_Uses = dict[Literal["seen", "read", "cite", "reuse"], Iterable[str]]


def memory_ids(memories: Iterable[str]) -> list[str]:
    if isinstance(memories, str):
        raise InputError("give memories' ids in a list, and not as one str")
    ids = list(memories)
    for memory in ids:
        check_name(memory, "a memory's id")
    return ids


@define
class _Landing:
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
            evidence.MACHINE, command.turn.session, command, command_id=evidence.command_id(command)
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
