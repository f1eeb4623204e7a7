"""Small scenarios, which other processes import too."""

import asyncio
import random
import time
import uuid

from tests.work.machines import ORDER, STOCK, Ask, Go, Note, Place, Quote

DAY_MS = 86_400_000


def shop(world):
    """Sync and async handlers, timers, sends and racing clients. Returns the calls."""
    calls = []

    def answer(attempt):
        calls.append((attempt.key, time.time(), uuid.uuid4(), random.random()))
        return Quote(5, world.now_ms() + DAY_MS)

    async def awaiting(request, attempt):
        await asyncio.sleep(1)
        return answer(attempt)

    def blocking(request, attempt):
        time.sleep(0.5)
        return answer(attempt)

    def client(name):
        world.execute(ORDER, name, Place("tea"))
        world.sleep_up_to(hours=2)
        world.execute(ORDER, name, world.choose([Go("reserving"), Place("rice"), Note("hurry")]))

    world.start_workers([ORDER, STOCK], {Ask: world.choose([awaiting, blocking])})
    for name in "ab":
        world.start_client(client, name)
    world.settle()
    return calls


def one_quote(world, handler=lambda request, attempt: Quote(5), **options):
    world.start_workers([ORDER], {Ask: handler}, **options)
    world.execute(ORDER, "a", Place("tea"), command_id="place")
    world.settle()
    return world.db.repository(ORDER).get("a")


def asks_only_once(world):
    calls = []
    one_quote(world, lambda request, attempt: calls.append(attempt) or Quote(5))
    assert len(calls) <= 1
