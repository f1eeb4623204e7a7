"""A process for each mutant, since one may loop for ever, fill the memory or spoil a cache."""

import gc
import multiprocessing
import resource
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Final, TypeVar

A = TypeVar("A")
T = TypeVar("T")

_STALL_SECONDS: Final = 5.0
_SPARE_BYTES: Final = 2 << 30


def keep_alive() -> None:
    """A child must call this often. One that uses some seconds of CPU without it is killed."""
    signal.setitimer(signal.ITIMER_PROF, _STALL_SECONDS)


def each_apart(
    work: Callable[[A], T], items: Sequence[A], jobs: int
) -> Iterator[tuple[A, T | None]]:
    """Each item with its result, as they come; None if the process was killed.

    The processes are forked, because a machine is full of functions that can't be pickled.
    """
    context, waiting = multiprocessing.get_context("fork"), list(reversed(items))
    running: dict[object, tuple[Connection, BaseProcess, A]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                (reader, writer), item = context.Pipe(duplex=False), waiting.pop()
                child = context.Process(target=_serve, args=(work, item, writer), daemon=True)
                child.start()
                writer.close()
                running[reader] = (reader, child, item)
            for ready in wait([reader for reader, _, _ in running.values()]):
                reader, process, item = running.pop(ready)
                result = None
                with reader, suppress(EOFError):
                    result = reader.recv()
                process.join()
                if process.exitcode == 1:  # Python has printed the error, which is our own.
                    raise ChildProcessError("a mutant's process failed")
                yield item, result
    finally:
        for reader, process, _ in running.values():
            process.kill()
            process.join()
            reader.close()


def _serve(work: Callable[[A], T], item: A, results: Connection) -> None:
    gc.freeze()  # Or else it would copy every page of its parent, just to look for garbage.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGPROF, signal.SIGTERM, signal.SIGHUP):  # Not the parent's handlers.
        signal.signal(number, signal.SIG_DFL)
    with suppress(OSError, ValueError), open("/proc/self/statm") as sizes:
        limit = int(sizes.read().split()[0]) * resource.getpagesize() + _SPARE_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    keep_alive()
    results.send(work(item))
