"""What every driver needs of the process that it runs in."""

import os
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Final, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_QUICKLY_READ: Final = 1_000


def new_run_id() -> str:
    return os.urandom(8).hex()


def then(answer: object, read: Callable[[object], T]) -> T | Awaitable[T]:
    """Reads the answer of a function that may be async. A long text holds up no event loop."""

    async def later(pending: Awaitable[object]) -> T:
        given = await pending
        is_long = isinstance(given, str) and len(given) > _QUICKLY_READ
        return await on_a_thread(read)(given) if is_long else read(given)

    return later(answer) if isinstance(answer, Awaitable) else read(answer)


def on_a_thread(method: Callable[P, T]) -> Callable[P, Coroutine[object, object, T]]:
    """The async form of a call that only talks to the store. Cancelling doesn't stop it."""

    @wraps(method)
    async def call_async(*args: P.args, **keywords: P.kwargs) -> T:
        import asyncio  # It takes as long to import as the rest of a sync host.

        return await asyncio.to_thread(method, *args, **keywords)

    return call_async
