"""The async twin of a method."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def on_a_thread(method: Callable[P, T]) -> Callable[P, Coroutine[object, object, T]]:
    """Cancelling the caller doesn't stop the call, which is safe to repeat."""

    @wraps(method)
    async def twin(*args: P.args, **keywords: P.kwargs) -> T:
        import asyncio  # It takes as long to import as the rest of a sync host.

        return await asyncio.to_thread(method, *args, **keywords)

    return twin
