"""The only code that sees a user's words. Nothing leaves it but a count and memory ids.

What a detector raises may quote the text, so none of that gets out: not its message, and not as
another exception's context.
"""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import SupportsInt, TypeAlias

from attrs import field, frozen

from statekeel.core.values import MAX_INT
from statekeel.evidence import named_in
from statekeel.evidence.subjects import could_be_about

Detector: TypeAlias = Callable[[str], SupportsInt | Awaitable[SupportsInt]]
"""Gives the number of phrases of correction in a message, or just whether it has any."""


@frozen
class Heard:
    phrases: int
    names: tuple[str, ...]
    about: Callable[[Mapping[str, str | None]], tuple[str, ...] | None] = field(repr=False)
    """Given some memories' texts, tells which of them the message could be about."""


def hear(text: str, detector: Detector) -> Heard | str | Awaitable[Heard | str]:
    """What `text` comes to, or else why that isn't known. An async detector's must be awaited."""
    if not isinstance(text, str):
        return f"a message is a str, not {type(text).__name__}"
    try:
        answer = detector(text)
        return _awaited(text, answer) if isinstance(answer, Awaitable) else _heard(text, answer)
    except BaseException as error:
        failure = _without_words(error)
    if isinstance(failure, str):
        return failure
    raise failure


async def _awaited(text: str, answer: Awaitable[SupportsInt]) -> Heard | str:
    import asyncio  # It takes as long to import as the rest of a sync host.

    try:
        return _heard(text, await answer)
    except BaseException as error:
        task = asyncio.current_task()
        failure = asyncio.CancelledError() if task and task.cancelling() else _without_words(error)
    if isinstance(failure, str):
        return failure
    raise failure


def _heard(text: str, phrases: object) -> Heard | str:
    # By value, since a classifier's answer is often numpy's, and no `int`.
    count = int(phrases) if isinstance(phrases, SupportsInt) else -1
    if 0 <= count <= MAX_INT and phrases == count:
        return Heard(count, named_in(text), partial(could_be_about, text))
    return f"the detector gave a {type(phrases).__name__} that is neither a bool nor a count"


def _without_words(error: BaseException) -> BaseException | str:
    """A new exception if the process has been asked to stop, and otherwise a problem to report."""
    if isinstance(error, KeyboardInterrupt):
        return KeyboardInterrupt()
    if isinstance(error, SystemExit):
        return SystemExit(error.code if isinstance(error.code, int | None) else 1)
    return f"the detector raised {type(error).__name__}"
