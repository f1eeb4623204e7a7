"""The entry point, and the one place where errors become a line and an exit code.

Commands import what they need when they run, so that `--help` loads nothing but click.
"""

import io
import os
import signal
import sys
from typing import NoReturn

import click

from statekeel.cli.checks import audit, diagram, explore, fuzz, replay
from statekeel.cli.evidence import evidence
from statekeel.cli.grade import grade
from statekeel.cli.options import BAD_INPUT, FAILED, INTERRUPTED, TRY_LATER
from statekeel.cli.ports import conform, serve, spec
from statekeel.cli.rectify import rectify
from statekeel.cli.store import store_group
from statekeel.cli.streams import apply, history, list_streams, show
from statekeel.cli.task import task


@click.group(
    commands=[
        grade,
        rectify,
        evidence,
        task,
        apply,
        show,
        history,
        list_streams,
        store_group,
        fuzz,
        explore,
        replay,
        audit,
        diagram,
        spec,
        serve,
        conform,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="statekeel")
def statekeel() -> None:
    """Explicit, checked state machines for services built around language models.

    Exit codes: 0 fine, 1 the work failed, 2 bad input, 75 try again later, 130 interrupted.
    """


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A scheduler's stop must give up claims and end graders, just as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        code = _invoke()
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 128 + signal.SIGPIPE
    sys.exit(code)


def _invoke() -> int:
    try:
        with statekeel.make_context("statekeel", sys.argv[1:]) as context:
            return int(statekeel.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as bare:
        bare.show()
        return BAD_INPUT
    except BrokenPipeError:
        raise
    except Exception as error:
        from statekeel.cli.output import warn

        if (code := _exit_code(error)) is None:
            raise
        cause = error.format_message() if isinstance(error, click.ClickException) else str(error)
        warn(" ".join([cause, *getattr(error, "__notes__", ())]))
        return code


def _exit_code(error: Exception) -> int | None:
    """None for a bug, which deserves its traceback."""
    from statekeel import core, drivers, store

    for kinds, code in (
        ((click.ClickException, drivers.InputError, core.DefinitionError), BAD_INPUT),
        ((store.InvalidValue, store.WrongStore), BAD_INPUT),
        ((store.Busy, store.UnknownOutcome), TRY_LATER),
        ((store.StoreError, core.Violation, OSError), FAILED),
    ):
        if isinstance(error, kinds):
            return code
    return None
