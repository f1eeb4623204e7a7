"""The only code that sees a user's words. Nothing leaves it but a count and memory ids."""

from collections.abc import Callable
from typing import SupportsInt, TypeAlias

from attrs import frozen

from statekeel.core.values import MAX_INT
from statekeel.evidence import named_in

Detector: TypeAlias = Callable[[str], SupportsInt]
"""Gives the number of phrases of correction in a message, or just whether it has any."""


@frozen
class Heard:
    phrases: int
    names: tuple[str, ...]


def hear(text: str, detector: Detector) -> Heard | str:
    """What `text` comes to, or else why that isn't known.

    What a detector raises may quote the text, so none of it gets out: not its message, and not as
    another exception's context.
    """
    if not isinstance(text, str):
        return f"a message is a str, not {type(text).__name__}"
    stop: BaseException
    try:
        phrases = detector(text)
        # By value, since a classifier's answer is often numpy's, and no `int`.
        count = int(phrases) if isinstance(phrases, SupportsInt) else -1
        if 0 <= count <= MAX_INT and phrases == count:
            return Heard(count, named_in(text))
        return f"the detector gave a {type(phrases).__name__} that is neither a bool nor a count"
    except KeyboardInterrupt:
        stop = KeyboardInterrupt()
    except SystemExit as error:
        stop = SystemExit(error.code if isinstance(error.code, int | None) else 1)
    except BaseException as error:
        return f"the detector raised {type(error).__name__}"
    raise stop
