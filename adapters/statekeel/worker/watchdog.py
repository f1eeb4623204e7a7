"""Ends the programs that we start, and all that they started, even if we get SIGKILL.

A killed process can't clean up, so this file also runs as a small process of its own: the
watchdog. It is told of each program down a pipe. That pipe closes however its writer ends, and the
watchdog then ends the programs that are left. It imports only the standard library, to start fast.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from subprocess import Popen
from typing import Final

_GRACE_SECONDS: Final = 1.0
_lock: Final = threading.Lock()
_pipes: Final[dict[int, int]] = {}
"""The pipe to each process's watchdog, by process id, since a forked child needs its own."""


@contextmanager
def supervised(process: Popen[bytes]) -> Iterator[None]:
    """On leaving, ends every process of a program that was started with `start_new_session`."""
    with process:
        try:
            _tell(b"+%d\n" % process.pid)
            yield
        finally:
            _end({process.pid}, process.poll)
            _tell(b"-%d\n" % process.pid)


def _tell(line: bytes) -> None:
    # The program can do its work without a watchdog, so failing to reach one isn't an error.
    with _lock, suppress(OSError):
        if os.getpid() not in _pipes:
            _pipes[os.getpid()] = _start_watchdog()
        os.write(_pipes[os.getpid()], line)


def _start_watchdog() -> int:
    """It has a process group of its own, so that a signal to our whole group doesn't end it too.

    A session would do as well, but some builds of Python, such as conda's, can't spawn into one.
    """
    theirs, ours = os.pipe()
    command = [sys.executable, "-IS", __file__]
    # Whoever reads our output waits until every process has closed it.
    silence = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_WRONLY, 0) for number in (1, 2)]
    try:
        actions = [(os.POSIX_SPAWN_DUP2, theirs, 0), *silence]
        os.posix_spawn(sys.executable, command, os.environ, file_actions=actions, setpgroup=0)
    except OSError:
        os.close(ours)
        raise
    finally:
        os.close(theirs)
    return ours


def _end(sessions: Collection[int], reap: Callable[[], object] = lambda: None) -> None:
    """SIGTERM comes first, so that a wrapper such as `docker run` can pass it on."""
    deadline, is_left = time.monotonic() + _GRACE_SECONDS, _signal(sessions, signal.SIGTERM)
    while is_left and time.monotonic() < deadline:
        time.sleep(0.005)
        reap()  # A child that has exited can still be signalled until its parent has asked how.
        is_left = _signal(sessions, 0)
    if is_left:
        _signal(sessions, signal.SIGKILL)


def _signal(sessions: Collection[int], number: int) -> bool:
    """Whether anything was left to signal."""
    # A wrapper such as `timeout` moves to a process group of its own, which only /proc tells of.
    groups, reached = {*sessions}, False
    for name in os.listdir("/proc") if os.path.isdir("/proc") else ():
        with suppress(OSError):
            if name.isdecimal() and os.getsid(int(name)) in sessions:
                groups.add(os.getpgid(int(name)))
    for group in groups:
        with suppress(OSError):
            os.killpg(group, number)
            reached = True
    return reached


def _watch() -> None:
    sessions = set[int]()
    for line in sys.stdin:
        (sessions.add if line[0] == "+" else sessions.discard)(int(line[1:]))
    _end(sessions)


if __name__ == "__main__":
    _watch()
