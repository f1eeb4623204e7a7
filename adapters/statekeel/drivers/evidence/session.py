"""What a host calls for one chat session."""

import logging
from collections.abc import Awaitable, Iterable
from typing import Final, Literal, TypeAlias

from attrs import frozen

from statekeel.drivers.evidence.messages import Heard, hear
from statekeel.drivers.evidence.turns import EvidenceSetup, TurnBatch, retract
from statekeel.drivers.runtime import on_a_thread
from statekeel.drivers.text import printable
from statekeel.evidence import MACHINE, Evidence, Noted, Record, Succeed, Turn
from statekeel.evidence.commands import TurnCommand
from statekeel.host import Batch
from statekeel.inputs import InputError
from statekeel.store import UnknownOutcome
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
    retracted: Evidence | None = None
    """The correction that this call took back."""

    @property
    def corrected(self) -> str | None:
        """The memory that was blamed."""
        return next((each.memory for each in self.evidence if each.kind == "correction"), None)


@frozen
class _Draft:
    """A turn whose arguments have been checked, with the commands that come before its message."""

    turn: Turn
    now_ms: int
    dated_ms: int | None
    commands: list[TurnCommand]


class Session:
    """Get one from `Memories.session`. It holds no state, and none of its calls raises.

    `turn` is the host's id for the turn, and is what makes a call safe to repeat. `at_ms` is when
    the turn happened, if not now.
    """

    def __init__(self, setup: EvidenceSetup, session: str, workspace: str) -> None:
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
        return self._commit(self._draft(turn, at_ms, _uses(seen, read, cited, reused)))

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
        """Take in a user's message, after recording whatever led up to it. `text` isn't kept.

        An async detector is run on an event loop of its own. On a loop, use `observe_async`.
        """
        draft = self._draft(turn, at_ms, _uses(seen, read, cited, reused))
        if isinstance(draft, Receipt):
            return draft
        message = hear(text, self._setup.detector)
        return self._commit(
            draft, _wait_for(message) if isinstance(message, Awaitable) else message
        )

    async def observe_async(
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
        """As `observe`. An async detector is awaited on the caller's loop, and holds no thread."""
        draft = await on_a_thread(self._draft)(turn, at_ms, _uses(seen, read, cited, reused))
        if isinstance(draft, Receipt):
            return draft
        message = await on_a_thread(hear)(text, self._setup.detector)
        heard = await message if isinstance(message, Awaitable) else message
        return await on_a_thread(self._commit)(draft, heard)

    def succeed(self, *, turn: str, at_ms: int | None = None) -> Receipt:
        """Credit each memory that was read or cited in the window, and not corrected since."""
        return self._commit(self._draft(turn, at_ms, {}, success=True))

    def retract(self, *, turn: str) -> Receipt:
        """Take back the correction that the turn gave. It becomes the receipt's `retracted`."""
        draft, db = self._draft(turn, None, {}), self._setup.db
        if isinstance(draft, Receipt):
            return draft
        try:
            history = db.repository(MACHINE).history(self._session)
            given = (e.evidence for each in history for e in each.events if isinstance(e, Noted))
            for piece in given:
                if piece.id == draft.turn.evidence_id("correction", piece.memory):
                    return Receipt(True, retracted=retract(db, piece.memory, piece.id))
        except Exception as error:
            return _unrecorded(error)
        return Receipt(True, problem="that turn gave no correction")

    record_async = on_a_thread(record)
    succeed_async = on_a_thread(succeed)
    retract_async = on_a_thread(retract)

    def _draft(
        self, turn_id: str, dated_ms: int | None, uses: _Uses, *, success: bool = False
    ) -> _Draft | Receipt:
        """The clock is read now, as the agent may use other memories while a detector thinks."""
        try:
            turn, now_ms = Turn(self._session, self._workspace, turn_id), self._setup.db.now_ms()
            check_name(turn.session, "a session's id")
            check_name(turn.id, "a turn's id")
            if turn.workspace != "":
                check_name(turn.workspace, "a workspace's id")
            if dated_ms is not None and type(dated_ms) is not int:
                raise InputError(f"at_ms is whole milliseconds, not a {type(dated_ms).__name__}")
            commands: list[TurnCommand] = [
                Record(turn, kind, memory, now_ms, dated_ms)
                for kind, memories in uses.items()
                for memory in memory_ids(memories)
            ]
        except Exception as error:
            return _unrecorded(error)
        if success:
            commands.append(Succeed(turn, now_ms, dated_ms, self._setup.window_ms))
        return _Draft(turn, now_ms, dated_ms, commands)

    def _commit(self, draft: _Draft | Receipt, message: Heard | str | None = None) -> Receipt:
        """`message` is what was heard, or the problem that kept it from being heard."""
        if isinstance(draft, Receipt):
            return draft

        def work(batch: Batch) -> Receipt:
            turn = TurnBatch(batch, self._setup)
            for command in draft.commands:
                turn.count(turn.decide(command))
            if isinstance(message, Heard):
                problem = turn.observe(draft.turn, message, draft.now_ms, draft.dated_ms)
            else:
                problem = message
            return Receipt(True, tuple(turn.added), problem)

        try:
            receipt = self._setup.db.atomically(work)
        except Exception as error:
            return _unrecorded(error)
        if receipt.problem:
            _logger.warning("evidence: a message was left out of its turn: %s", receipt.problem)
        elif isinstance(message, Heard) and message.phrases:
            blamed = printable((receipt.corrected or "nothing")[:12])
            _logger.info("evidence: %d phrases of correction blamed %s", message.phrases, blamed)
        return receipt


def _uses(*memories: Iterable[str]) -> _Uses:
    seen, read, cited, reused = memories
    return {"seen": seen, "read": read, "cite": cited, "reuse": reused}


def _wait_for(message: Awaitable[Heard | str]) -> Heard | str:
    """On another thread, since this one may be running an event loop already."""
    import asyncio  # It takes as long to import as the rest of a sync host.
    from concurrent.futures import ThreadPoolExecutor

    async def heard() -> Heard | str:
        return await message

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, heard()).result()


def _unrecorded(error: Exception) -> Receipt:
    """Only `hear` sees a user's words, so whatever goes wrong elsewhere is safe to tell."""
    outcome = "may not have been" if isinstance(error, UnknownOutcome) else "wasn't"
    # A store's message can have a stream's name in it, which is not for logs.
    _logger.warning("evidence: a turn %s recorded: %s", outcome, type(error).__name__)
    return Receipt(False, problem=f"{type(error).__name__}: {error}")


def memory_ids(memories: Iterable[str]) -> list[str]:
    if isinstance(memories, str):
        raise InputError("give memories' ids in a list, and not as one str")
    ids = list(memories)
    for memory in ids:
        check_name(memory, "a memory's id")
    return ids
