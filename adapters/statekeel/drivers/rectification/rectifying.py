"""The rectification driver's front door."""

from collections.abc import Iterable, Iterator
from typing import Final

from statekeel import rectification as r
from statekeel.core import Rejected
from statekeel.drivers import runtime
from statekeel.drivers.rectification.handlers import Engine, engine_handlers
from statekeel.drivers.rectification.work import CaseDriver
from statekeel.host import Database
from statekeel.inputs import InputError

TIMEOUT_MS: Final = 60_000


class Rectifying:
    """Cases that are kept in `db`, and scored by `engine`. Threads may share it."""

    def __init__(self, db: Database, engine: Engine, *, timeout_ms: int = TIMEOUT_MS) -> None:
        if type(timeout_ms) is not int or timeout_ms < 1:
            raise InputError("timeout_ms is a whole number, from 1")
        self._db, self._handlers, self._timeout_ms = db, engine_handlers(engine), timeout_ms
        self._repository = db.repository(r.MACHINE)

    def state(self, case: str) -> r.State:
        """The case's stored state. One that was never opened has the initial state."""
        return self._repository.get(case)

    def view(self, case: str) -> r.View:
        """What to show. It never calls the engine, and never writes."""
        return r.view(self.state(case))

    def send(
        self, case: str, command: r.Command, *, command_id: str | None = None, wait: bool = True
    ) -> r.View | Rejected:
        """Commit `command` and, if `wait`, do the engine work that it makes due.

        Without `wait`, a worker or a later `advance` does that work.
        """
        outcome = self._repository.execute(case, command, command_id=command_id)
        if isinstance(outcome, Rejected):
            return outcome
        shown = r.view(outcome.state)
        return self.advance(case) if wait and isinstance(shown, r.Waiting) else shown

    def advance(self, case: str) -> r.View:
        """Do the case's engine work, waiting between attempts if it fails.

        The view is `Waiting` only if another worker has the work.
        """
        self._work([case]).run()
        return self.view(case)

    def sweep(self, *, jobs: int = 1) -> list[str]:
        """Advance every case whose work is due or has expired, and return their names."""
        (work := self._work(self._waiting(), jobs)).run()
        return list(work.advanced)

    async def send_async(
        self, case: str, command: r.Command, *, command_id: str | None = None, wait: bool = True
    ) -> r.View | Rejected:
        """`send`, with an async engine on the caller's loop. Cancelling it gives up the claim."""
        shown = await runtime.on_a_thread(self.send)(
            case, command, command_id=command_id, wait=False
        )
        return await self.advance_async(case) if wait and isinstance(shown, r.Waiting) else shown

    state_async = runtime.on_a_thread(state)
    view_async = runtime.on_a_thread(view)

    async def advance_async(self, case: str) -> r.View:
        """As `advance`, with an async engine on the caller's event loop."""
        await self._work([case]).run_async()
        return await self.view_async(case)

    async def sweep_async(self, *, jobs: int = 1) -> list[str]:
        """As `sweep`, with an async engine on the caller's event loop."""
        await (work := self._work(self._waiting(), jobs)).run_async()
        return list(work.advanced)

    def _waiting(self) -> Iterator[str]:
        listings = (self._repository.streams(phase) for phase in ("scoring", "refreshing"))
        return (case for listing in listings for case, _ in listing)

    def _work(self, cases: Iterable[str], jobs: int = 1) -> CaseDriver:
        if jobs < 1:
            raise InputError("jobs must be at least 1")
        return CaseDriver(self._db, self._handlers, self._timeout_ms, cases, jobs)
