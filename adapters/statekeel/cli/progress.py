"""The progress bar."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from rich.progress import Progress

_BAR_AFTER_SECONDS: Final = 1.0
_LINE_EVERY_SECONDS: Final = 10.0


def is_watched(as_json: bool) -> bool:
    return sys.stderr.isatty() and not as_json


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True, highlight=False, markup=False, emoji=False),
        transient=True,
        # Lines go above the bar only if they were bound for the terminal anyway.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        yield bar


@contextmanager
def counting(what: str, as_json: bool) -> Iterator[Callable[[int, int], None]]:
    """A function to call with how many of `what` are done, and out of how many.

    Quick work shows nothing. Long work shows a bar on a terminal, and elsewhere an occasional line.
    """
    watched, bar = is_watched(as_json), None
    due = time.monotonic() + (_BAR_AFTER_SECONDS if watched else _LINE_EVERY_SECONDS)

    def show(done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if not watched:
            print(f"statekeel: {done:,} of {total:,} {what}", file=sys.stderr, flush=True)
            due = time.monotonic() + _LINE_EVERY_SECONDS
            return
        if bar is None:
            bar = stack.enter_context(progress_bar())
            bar.add_task(what)
        bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as stack:
        yield show
