"""A program as a grader."""

import math
import os
import re
import selectors
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import dropwhile, islice, takewhile
from typing import Final

from attrs import frozen

from statekeel.drivers.grade.stages import GraderFailed, GraderUnavailable, Task
from statekeel.drivers.text import printable
from statekeel.host.redaction import storable
from statekeel.worker import RateLimited
from statekeel.worker.watchdog import supervised

RATE_LIMITED: Final = 75
_CANNOT_START: Final = (126, 127)  # What shells and `env` exit with, when they can't run a program.
_POLL_SECONDS: Final = 0.05
_GRACE_SECONDS: Final = 1.0
_STDERR_KEPT: Final = 4096

_PLACEHOLDER: Final = re.compile(r"\{(document|stage)\}")
_NAMES: Final = ("document", "references", "stage")
_PLAIN_ARGUMENT: Final = re.compile(r"(--?[\w-]+=?)?\{document\}")
_PYTHON_FOUND_NOTHING: Final = re.compile(
    r".*python[\d.]*: (No module named|can't open file|Error while finding module)"
)
_SCRIPT: Final = re.compile(r"[^-{][^{\s]*\.(py|sh|js|mjs|cjs|ts|rb|pl)")
_INTERPRETER: Final = re.compile(r"(ba|da|z|k|fi)?sh|python[\d.]*|node|perl|ruby")


def command_problem(command: Sequence[str]) -> str | None:
    """What is wrong with how a command is written."""
    for word in command:
        if "{references}" in word and word != "{references}":
            return "{references} must be an argument of its own"
        for name in re.findall(r"(?<!\$)\{(\w+)\}", word):
            # Other braces may be a script's or a prompt's own.
            meant = word == f"{{{name}}}" or get_close_matches(name.lower(), _NAMES, cutoff=0.8)
            if meant and name not in _NAMES:
                return f"{{{name}}} is not one of {{document}}, {{references}} and {{stage}}"
    for index, word in enumerate(_interpreted(command)):
        if "{document}" in word and (index == 0 or not _PLAIN_ARGUMENT.fullmatch(word)):
            return (
                "a file's name would be run as code; pass it as an argument, as in "
                """["sh", "-c", 'grader < "$1"', "sh", "{document}"]"""
            )
    return None


def _interpreted(command: Sequence[str]) -> Sequence[str]:
    """The words that an interpreter may read as code: from its first operand up to a script."""
    words = dropwhile(lambda word: not _INTERPRETER.fullmatch(os.path.basename(word)), command)
    operands = dropwhile(lambda word: re.fullmatch(r"-[\w-]*", word), islice(words, 1, None))
    return list(takewhile(lambda word: not _SCRIPT.fullmatch(word), operands))


@frozen
class CommandGrader:
    """Runs `command` in `folder`, without a shell, in a session of its own."""

    command: Sequence[str]
    folder: str
    path_of: Callable[[str], str]
    """A document's absolute path, which no program can take for an option."""
    max_output_bytes: int

    def problem(self) -> str | None:
        """Why the command plainly can't be started."""
        program, *arguments = self.command
        if not shutil.which(os.path.join(self.folder, program) if "/" in program else program):
            return f"the grader {program!r} is missing or not executable"
        # An interpreter would start, and then fail on every document in turn.
        operands = [word for word in arguments if not word.startswith("-")]
        interpreter = _INTERPRETER.fullmatch(os.path.basename(program))
        for script in filter(_SCRIPT.fullmatch, (operands if interpreter else arguments)[:1]):
            if not os.path.exists(os.path.join(self.folder, script)):
                return f"the grader's script {script!r} is missing"
        return None

    def __call__(self, task: Task) -> str:
        named = any("{document}" in word for word in self.command)
        try:
            with open(os.devnull if named else self.path_of(task.document), "rb") as stdin:
                process = subprocess.Popen(
                    self._arguments(task),
                    cwd=self.folder,
                    env={**os.environ, "STATEKEEL_REFUSAL": printable(task.refusal or "")},
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
        except (OSError, ValueError) as error:
            raise self._unavailable(task, getattr(error, "strerror", None) or error) from error
        with supervised(process):
            output, errors = self._collect(process, task.cancelled)
        code = process.returncode
        if code == 0:
            return output.decode(errors="replace")
        if len(errors) == _STDERR_KEPT:  # Its first word may be the end of a secret.
            errors = bytearray(re.sub(rb"^\S+", b"...", errors))
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        cause = f"exit {code}" if code > 0 else f"killed by signal {-code}"
        cause += f": {last_line}" if last_line else ""
        if code == RATE_LIMITED:
            raise RateLimited(cause)
        if code in _CANNOT_START or _PYTHON_FOUND_NOTHING.match(last_line):
            raise self._unavailable(task, cause)
        raise GraderFailed(cause)

    def _arguments(self, task: Task) -> list[str]:
        values = {"document": self.path_of(task.document), "stage": task.stage}
        arguments: list[str] = []
        for word in self.command:
            if word == "{references}":
                arguments += map(self.path_of, task.references)
            else:
                arguments.append(_PLACEHOLDER.sub(lambda match: values[match[1]], word))
        return arguments

    def _collect(
        self, process: subprocess.Popen[bytes], cancelled: threading.Event
    ) -> tuple[bytearray, bytearray]:
        """All of standard output and the end of standard error, until the grader itself exits."""
        output, errors, deadline = bytearray(), bytearray(), math.inf
        with selectors.DefaultSelector() as selector:
            for pipe, kept in ((process.stdout, output), (process.stderr, errors)):
                assert pipe is not None
                selector.register(pipe, selectors.EVENT_READ, kept)
            while selector.get_map() and not cancelled.is_set() and time.monotonic() < deadline:
                if process.poll() is not None:
                    # A child may hold the pipes open: let it flush, but don't wait for it to end.
                    deadline = min(deadline, time.monotonic() + _GRACE_SECONDS)
                for key, _ in selector.select(_POLL_SECONDS):
                    if piece := os.read(key.fd, 1 << 16):
                        key.data.extend(piece)
                    else:
                        selector.unregister(key.fileobj)
                del errors[:-_STDERR_KEPT]
                if len(output) > self.max_output_bytes:
                    raise GraderFailed(f"more than {self.max_output_bytes} bytes of output")
        while process.poll() is None and not cancelled.is_set():
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
        return output, errors

    def _unavailable(self, task: Task, cause: object) -> GraderUnavailable:
        said = storable(str(cause))
        return GraderUnavailable(f"stage {task.stage!r}: can't start {self.command[0]!r}: {said}")
