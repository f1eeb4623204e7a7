"""A port's process: talking to it without ever blocking, and leaving nothing of it behind."""

import os
import selectors
import subprocess
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Final, Literal

from attrs import define

from statekeel.check.porting.protocol import MAX_LINE_BYTES
from statekeel.inputs import InputError
from statekeel.worker.watchdog import supervised

_POLL_SECONDS: Final = 0.05
_STDERR_KEPT: Final = 4096


@define
class PortFailure(Exception):
    """The port didn't keep to the protocol."""

    kind: Literal["crash", "hang", "rubbish"]
    cause: str


class Port:
    """A running port, which must be closed."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._timeout, self._lines = timeout, deque[bytes]()
        self._unsent, self._unread, self._errors = bytearray(), bytearray(), bytearray()
        pipe = subprocess.PIPE
        with ExitStack() as stack:
            try:
                process = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
                )
            except OSError as error:
                raise InputError(f"can't start {command[0]!r}: {error.strerror}") from None
            stack.enter_context(supervised(process))
            self._process = process
            assert process.stdin
            stack.callback(process.stdin.close)
            assert process.stdout
            assert process.stderr
            self._input, self._output = process.stdin, process.stdout
            os.set_blocking(self._input.fileno(), False)
            self._selector = stack.enter_context(selectors.DefaultSelector())
            self._selector.register(process.stdout, selectors.EVENT_READ, self._unread)
            self._selector.register(process.stderr, selectors.EVENT_READ, self._errors)
            self.close = stack.pop_all().close

    @property
    def stderr(self) -> str:
        """The end of what the port has written there."""
        self._exchange(0)
        return self._errors.decode(errors="replace")

    def send(self, requests: bytes) -> None:
        if not self._unsent:
            self._selector.register(self._input, selectors.EVENT_WRITE)
        self._unsent += requests
        self._write()

    def receive(self) -> bytes:
        """The next line that isn't blank."""
        if line := self._next_line():
            return line
        raise PortFailure("crash", f"the port {self._ending()} without replying")

    def finish(self) -> None:
        """End the port's input, at which it must exit with nothing more to say."""
        if self._unsent:
            raise PortFailure("rubbish", "the port replied to requests that it hadn't read")
        self._input.close()
        if line := self._next_line():
            raise PortFailure(
                "rubbish", f"the port printed more lines than replies: {excerpt(line)}"
            )
        if self._process.returncode:
            raise PortFailure("crash", f"the port {self._ending()} at the end of its input")

    def _next_line(self) -> bytes | None:
        """None if the port has exited."""
        deadline = time.monotonic() + self._timeout
        while not self._lines:
            # Its children may hold the pipes open, so the end of the output would be no guide.
            has_exited = self._process.poll() is not None
            is_open = self._output in self._selector.get_map()
            self._exchange(0 if has_exited else _POLL_SECONDS if is_open else 0.002)
            if self._lines:
                break
            if len(self._unread) > MAX_LINE_BYTES:
                raise PortFailure(
                    "rubbish", f"the port printed a line of over {MAX_LINE_BYTES >> 20} MiB"
                )
            if has_exited and self._is_quiet():
                rest = bytes(self._unread).strip()
                self._unread.clear()
                return rest or None
            if time.monotonic() > deadline:
                raise PortFailure("hang", self._silence())
        return self._lines.popleft()

    def _exchange(self, wait_seconds: float) -> None:
        for key, _ in self._selector.select(wait_seconds):
            if key.data is None:
                self._write()
            elif piece := os.read(key.fd, 1 << 16):
                key.data.extend(piece)
                if key.data is self._unread and b"\n" in piece:
                    *lines, self._unread[:] = bytes(self._unread).split(b"\n")
                    self._lines.extend(filter(bytes.strip, lines))
            else:
                self._selector.unregister(key.fileobj)
        del self._errors[:-_STDERR_KEPT]

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._input.fileno(), self._unsent)]
        except BlockingIOError:
            return
        except BrokenPipeError:  # Its exit, or its silence, will tell more.
            self._unsent.clear()
        if not self._unsent:
            self._selector.unregister(self._input)

    def _is_quiet(self) -> bool:
        return all(key.data is None for key, _ in self._selector.select(0))

    def _silence(self) -> str:
        if self._input.closed:
            return f"the port was still running {self._timeout:g} s after its input ended"
        hint = "does it end each reply with a newline, and flush it?"
        return f"the port gave no reply in {self._timeout:g} s; {hint}"

    def _ending(self) -> str:
        code = self._process.returncode
        return f"was killed by signal {-code}" if code < 0 else f"exited with {code}"


def excerpt(line: bytes) -> str:
    return line[:200].decode(errors="replace").strip() + "..." * (len(line) > 200)
