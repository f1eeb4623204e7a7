"""A program that ends every process of a port, once its own input closes.

Its input is the id of the port's session. The pipe closes however its parent ends, even by SIGKILL.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from typing import Final

_GRACE_SECONDS: Final = 0.5


def _signal(session: int, number: int) -> bool:
    """Whether anything was left to signal."""
    # A wrapper such as `timeout` moves to a process group of its own, which only /proc tells of.
    groups, reached = {session}, False
    for name in os.listdir("/proc") if os.path.isdir("/proc") else ():
        with suppress(OSError):
            if name.isdecimal() and os.getsid(int(name)) == session:
                groups.add(os.getpgid(int(name)))
    for group in groups:
        with suppress(OSError):
            os.killpg(group, number)
            reached = True
    return reached


if __name__ == "__main__" and (given := sys.stdin.read()):
    # First gently, so that a wrapper such as `docker run` can pass it on.
    deadline, is_left = time.monotonic() + _GRACE_SECONDS, _signal(int(given), signal.SIGTERM)
    while is_left and time.monotonic() < deadline:
        time.sleep(0.005)
        is_left = _signal(int(given), 0)
    if is_left:
        _signal(int(given), signal.SIGKILL)
