"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Turns a failed import into one line that says what to install."""
    try:
        yield
    except ImportError as error:
        raise ImportError(f"{feature} needs an extra: install statekeel[{extra}]") from error
