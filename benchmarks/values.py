"""Commands with rich values, and batches that read more streams than they write."""

import asyncio
import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from uuid import UUID

from benchmarks.commands import statekeel
from benchmarks.harness import Trial
from benchmarks.payments import MACHINE, Pay
from statekeel.core import freeze
from statekeel.host import Batch, aio, connect
from statekeel.store import to_json

_AMOUNT = Decimal("19.99")


def _pay(items: int) -> Pay:
    lines = [{"sku": f"item {number}", "price": number / 8} for number in range(items)]
    return Pay(UUID(int=7), _AMOUNT, datetime(2030, 1, 1, tzinfo=UTC), freeze({"lines": lines}))


def pay(trial: Trial, items: int, interface: str) -> None:
    """Each command's JSON has that many objects."""
    command, url = _pay(items), trial.url("sqlite")

    async def play() -> None:
        async with aio.connect(url) as db:
            accounts = db.repository(MACHINE)
            with trial.timing(1):
                for _ in range(trial.documents):
                    if interface == "asyncio":
                        await accounts.execute("a", command)
                    else:
                        db.blocking.repository(MACHINE).execute("a", command)

    if interface == "command line":
        line = json.dumps({"stream": "a", "command": {"type": "Pay", **to_json(command)}})
        Path(trial.folder, "benchmarks").symlink_to(Path(__file__).parent)
        given = f"{line}\n" * trial.documents
        statekeel(trial, 1, "sqlite", "apply", "benchmarks.payments:MACHINE", "-", given=given)
    else:
        asyncio.run(play())
    with connect(url) as db:
        assert db.repository(MACHINE).get("a").total == _AMOUNT * trial.documents


def read_and_write(trial: Trial, store: str, reads: int, *, use_async: bool = False) -> None:
    """Each batch pays into one account if the total of `reads` accounts allows it."""
    names, command = [str(number) for number in range(reads)], _pay(0)

    def work(batch: Batch) -> None:
        batch.prefetch(MACHINE, names)
        if sum(batch.get(MACHINE, name).total for name in names) < 10**9:
            batch.execute(MACHINE, "0", command)

    async def play() -> None:
        async with aio.connect(trial.url(store)) as db:
            await db.atomically(lambda batch: [batch.execute(MACHINE, n, command) for n in names])
            with trial.timing(1):
                for _ in range(trial.documents):
                    await db.atomically(work) if use_async else db.blocking.atomically(work)
            assert (await db.repository(MACHINE).load("0"))[1] == 1 + trial.documents

    asyncio.run(play())
