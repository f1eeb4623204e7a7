"""A follower's position: the store's identity and some numbers, with colons between them.

The numbers are a commit's place in the store and its stamp, which shows that the commit in that
place is still the one that the follower saw. A position from format 1 has only the place.
"""

import re
from typing import Final

from statekeel.store.errors import HistoryChanged, InvalidValue

_POSITION: Final = re.compile(r"[0-9a-f]{16}(:[0-9]{1,38}){1,4}")
_ADVICE: Final = 'discard what was derived from it, and follow again from the start, with after=""'


def numbers_of(position: str) -> list[int]:
    """The numbers of a position, or `[0]` for "". Raises `InvalidValue` for anything else."""
    if position and not (isinstance(position, str) and _POSITION.fullmatch(position)):
        raise InvalidValue("that is not a position in this store")
    return [*map(int, position.split(":")[1:])] or [0]


def check_owner(position: str, identity: str) -> None:
    """Raises `HistoryChanged` if `position` is another store's."""
    if position and not position.startswith(f"{identity}:"):
        cause = "that is not a position in this store, which may have been restored from a copy"
        raise HistoryChanged(f"{cause}; {_ADVICE}")


def history_changed() -> HistoryChanged:
    cause = "the store has lost commits that came up to this position, as in a restore or failover"
    return HistoryChanged(f"{cause}; {_ADVICE}")
