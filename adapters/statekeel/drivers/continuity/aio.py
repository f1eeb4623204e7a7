"""The driver for asyncio. Each call runs its synchronous twin on a thread, and has no logic here.

Cancelling a caller doesn't stop its call.
"""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Concatenate, Generic, ParamSpec, TypeVar

from statekeel.core import Rejected
from statekeel.drivers.continuity import budget, task
from statekeel.drivers.continuity.embedding import Embedder
from statekeel.host import aio

__all__ = ["Budget", "Continuity", "Task"]

B = TypeVar("B")
P = ParamSpec("P")
T = TypeVar("T")


class _Twin(Generic[B]):
    def __init__(self, blocking: B) -> None:
        self.blocking = blocking


def _awaited(
    method: Callable[Concatenate[B, P], T],
) -> Callable[Concatenate[_Twin[B], P], Coroutine[object, object, T]]:
    async def call(self: _Twin[B], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(method, self.blocking, *args, **kwargs)

    wraps(method)(call)
    return call


class Budget(_Twin[budget.Budget]):
    start = _awaited(budget.Budget.start)
    remaining = _awaited(budget.Budget.remaining)
    authorize = _awaited(budget.Budget.authorize)
    settle = _awaited(budget.Budget.settle)
    record_artifact = _awaited(budget.Budget.record_artifact)
    record_validation = _awaited(budget.Budget.record_validation)
    complete = _awaited(budget.Budget.complete)
    interrupt = _awaited(budget.Budget.interrupt)
    resume = _awaited(budget.Budget.resume)


class Task(_Twin[task.Task]):
    def __init__(self, blocking: task.Task) -> None:
        super().__init__(blocking)
        self.name, self.budget = blocking.name, Budget(blocking.budget)

    state = _awaited(task.Task.state)
    enable = _awaited(task.Task.enable)
    opt_out = _awaited(task.Task.opt_out)
    erase = _awaited(task.Task.erase)
    archive = _awaited(task.Task.archive)
    ids = _awaited(task.Task.ids)
    note = _awaited(task.Task.note)
    render_notes = _awaited(task.Task.render_notes)
    search = _awaited(task.Task.search)
    read = _awaited(task.Task.read)
    dispatch = _awaited(task.Task.dispatch)
    score = _awaited(task.Task.score)
    annotate = _awaited(task.Task.annotate)
    new_question = _awaited(task.Task.new_question)

    async def branch(self, name: str) -> "Task | Rejected":
        child = await asyncio.to_thread(self.blocking.branch, name)
        return child if isinstance(child, Rejected) else Task(child)


class Continuity:
    def __init__(
        self,
        db: aio.Database,
        *,
        embedder: Embedder | None = None,
        count_tokens: Callable[[str], int] = task.estimate_tokens,
        cache_size: int = task.CACHE_SIZE,
    ) -> None:
        self.blocking = task.Continuity(
            db.blocking, embedder=embedder, count_tokens=count_tokens, cache_size=cache_size
        )

    def task(self, name: str) -> Task:
        return Task(self.blocking.task(name))
