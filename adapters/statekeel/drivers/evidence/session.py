"""What a host calls for one chat session."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import Final, Literal, TypeAlias

from attrs import frozen

from statekeel.drivers.evidence.landing import Landing, Setup
from statekeel.drivers.evidence.messages import Heard, hear
from statekeel.drivers.runtime import on_a_thread
from statekeel.drivers.text import printable
from statekeel.evidence import Command, Evidence, Record, Succeed, Turn
from statekeel.host import Batch
from statekeel.store import UnknownOutcome
from statekeel.store.inputs import InputError
from statekeel.store.interface import check_name

_Uses: TypeAlias = dict[Literal["seen", "read", "cite", "reuse"], Iterable[str]]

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
        return self._land(turn, at_ms, uses, listen=partial(hear, text, self._setup.detector))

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
        uses: _Uses,
        *,
        listen: Callable[[], Heard | str] | None = None,
        success: bool = False,
    ) -> Receipt:
        """Only `listen` sees the text, so whatever goes wrong here is safe to tell."""
        setup = self._setup
        try:
            turn, now_ms = Turn(self._session, self._workspace, turn_id), setup.db.now_ms()
            check_name(turn.session, "a session's id")
            check_name(turn.id, "a turn's id")
            if turn.workspace != "":
                check_name(turn.workspace, "a workspace's id")
            if dated_ms is not None and type(dated_ms) is not int:
                raise InputError(f"at_ms is whole milliseconds, not a {type(dated_ms).__name__}")
            commands: list[Command] = [
                Record(turn, kind, memory, now_ms, dated_ms)
                for kind, memories in uses.items()
                for memory in memory_ids(memories)
            ]
            if success:
                commands.append(Succeed(turn, now_ms, dated_ms, setup.window_ms))
            # After the clock is read: the agent may use other memories while a detector thinks.
            message = listen() if listen else None

            def work(batch: Batch) -> Receipt:
                landing = Landing(batch, setup)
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
            return Receipt(False, problem=f"{type(error).__name__}: {error}")
        if receipt.problem:
            _logger.warning("evidence: a message was left out of its turn: %s", receipt.problem)
        elif isinstance(message, Heard) and message.phrases:
            blamed = printable((receipt.corrected or "nothing")[:12])
            _logger.info("evidence: %d phrases of correction blamed %s", message.phrases, blamed)
        return receipt


def memory_ids(memories: Iterable[str]) -> list[str]:
    if isinstance(memories, str):
        raise InputError("give memories' ids in a list, and not as one str")
    ids = list(memories)
    for memory in ids:
        check_name(memory, "a memory's id")
    return ids
