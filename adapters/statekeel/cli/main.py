"""The entry point: the process, and the one place where errors become a line and an exit code.

Even click is imported late, so that a Ctrl-C while it loads is as quiet as any other.
"""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from statekeel.cli.exits import BAD_INPUT, FAILED, INTERRUPTED, PIPE_CLOSED, TRY_LATER


def main() -> NoReturn:
    gc.set_threshold(50_000)  # Starting up makes many objects, and next to no garbage.
    _set_up_text()
    stops = [
        number
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        if signal.getsignal(number) != signal.SIG_IGN
    ]
    for number in stops:  # A scheduler's stop must give up claims and end graders, as Ctrl-C does.
        signal.signal(number, signal.default_int_handler)
    code = run(sys.argv[1:])
    for number in stops:
        signal.signal(number, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)


def run(words: Sequence[str]) -> int:
    try:
        try:
            code = _invoke(words)
            sys.stdout.flush()
        except BrokenPipeError:
            raise
        except Exception as error:
            code = _explain(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    return code


def _set_up_text() -> None:
    # In the C locale, a name with an accent would otherwise be another name, or no name at all.
    # Python can change how it reads arguments and paths only as it starts.
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def _invoke(words: Sequence[str]) -> int:
    import click

    from statekeel.cli.commands import statekeel

    try:
        with statekeel.make_context("statekeel", list(words)) as context:
            return int(statekeel.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as bare:
        bare.show()
        return BAD_INPUT


def _explain(error: Exception) -> int:
    """Raises a bug again, since that deserves its traceback."""
    import click

    from statekeel import core, drivers, store
    from statekeel.cli.output import warn

    cause = error.format_message() if isinstance(error, click.ClickException) else str(error)
    if isinstance(error, MemoryError):
        cause = "out of memory"
    for kinds, code in (
        ((click.ClickException, drivers.InputError, core.DefinitionError), BAD_INPUT),
        ((store.InvalidValue, store.WrongStore, ImportError), BAD_INPUT),  # The last: no extra.
        ((store.Busy, store.UnknownOutcome), TRY_LATER),
        ((store.StoreError, core.Violation, OSError, MemoryError), FAILED),
    ):
        if isinstance(error, kinds):
            warn(" ".join([cause, *getattr(error, "__notes__", ())]))
            return code
    raise error
