"""The log file: reading whole batches, and appending so that a failure leaves no doubt on disk.

The caller holds the folder's lock for everything here but `is_current`.
"""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, Final

from statekeel.file.lines import (
    FORMAT,
    HEADER,
    Header,
    LogLine,
    claimed_size,
    measure,
    parse,
    parse_line,
    seal,
    unseal,
)
from statekeel.store.disk import open_private, sync, sync_folder
from statekeel.store.errors import Damaged, InvalidValue, UnknownOutcome, WrongStore
from statekeel.store.interrupts import Ignoring, is_interrupt

_logger: Final = logging.getLogger("statekeel")
_BOM: Final = b"\xef\xbb\xbf"
_TAIL_BYTES: Final = 64


def write_log(path: str, header: Header, lines: Iterable[LogLine] = ()) -> None:
    """Put a whole new log in place, atomically."""
    with open(f"{path}.new", "wb", opener=open_private) as file:
        text, checksum = seal(header, 0)
        file.write(text)
        for line in lines:
            measure([line])
            text, checksum = seal(line, checksum)
            file.write(text)
        file.flush()
        sync(file.fileno())
    os.rename(f"{path}.new", path)
    sync_folder(os.path.dirname(path))


class Log:
    """An open log, and how far it has been read. After any error it must be closed."""

    def __init__(self, path: str) -> None:
        self._path = path
        # A backup on read-only storage must still open.
        self._file = open(path, "r+b" if os.access(path, os.W_OK) else "rb", 0)  # noqa: SIM115
        # While it is open, no other file can take its inode.
        self._inode = os.fstat(self._file.fileno()).st_ino
        self._end = self._checksum = self._number = 0
        self._size = -1
        # The last bytes that were read. They hold a checksum of all before them, so they tell if
        # a backup has been written over the file, even if it has since grown to the same length.
        self._tail = b""
        try:
            self.header = self._read_header()
        except BaseException:
            self.close()
            raise
        self.next_position = self.header.next_position

    @property
    def is_writable(self) -> bool:
        return self._file.writable()

    def close(self) -> None:
        self._file.close()

    def is_current(self) -> bool:
        """Whether all has been read. A torn tail never is: a writer may have replaced it."""
        return os.stat(self._path).st_ino == self._inode and self._reread_tail(1) == self._tail

    def is_replaced(self) -> bool:
        """Whether what has been read is no longer the start of the log."""
        return os.stat(self._path).st_ino != self._inode or self._reread_tail(0) != self._tail

    def read(self) -> Iterator[list[LogLine]]:
        """The batches that have been added since the last call."""
        size = os.fstat(self._file.fileno()).st_size
        if self.is_writable:
            # Their writer may have died before its own sync, and we are about to vouch for them.
            sync(self._file.fileno())
        with open(self._path, "rb") as file:
            file.seek(self._end)
            batch: list[LogLine] = []
            end, checksum, number = self._end, self._checksum, self._number
            for text in file:
                end, number = end + len(text), number + 1
                if stripped := text.strip(b" \t\r\n"):
                    intact = unseal(stripped, checksum)
                    line = None if intact is None else parse_line(stripped)
                    if intact is None or line is None:
                        bound = batch[0].batch[2] if batch else claimed_size(text)
                        fits = bound is None or size - self._end <= bound
                        self._forgive(text, file, checksum, number, fits=fits)
                        break
                    checksum = intact
                    batch.append(line)
                    if line.position < line.batch[1]:
                        continue
                    self.next_position = max(self.next_position, line.position + 1)
                    yield batch
                    batch = []
                if not batch:
                    self._end, self._checksum, self._number = end, checksum, number
        self._keep_tail()
        if self._end < size != self._size:
            _logger.warning(
                "%s: ignoring an unfinished write after line %d", self._path, self._number
            )
        self._size = size

    def append(self, batch: Sequence[LogLine]) -> None:
        measure(batch)
        texts, checksum = [b"" if self._tail.endswith(b"\n") else b"\n"], self._checksum
        for line in batch:
            text, checksum = seal(line, checksum)
            if text.count(b"\n") > 1 or parse_line(text) != line:
                raise InvalidValue("each part of a commit must be one line of JSON")
            texts.append(text)
        data, handle = memoryview(b"".join(texts)), self._file.fileno()
        if self._size > self._end:
            os.ftruncate(handle, self._end)
            sync(handle)
        try:
            written = 0
            while written < len(data):
                written += os.pwrite(handle, data[written:], self._end + written)
            sync(handle)
        except OSError as error:
            # What was written may be in memory and never reach the disk, even if a later sync
            # reports success. So it is taken back, and a retry writes it again.
            with Ignoring(OSError):
                os.ftruncate(handle, self._end)
            if written >= len(data) - 1 and not is_interrupt(error):
                raise UnknownOutcome(f"{self._path}: the commit is in doubt: {error}") from error
            raise
        self._end = self._size = self._end + len(data)
        self.next_position += len(batch)
        self._checksum, self._number = checksum, self._number + len(batch)
        self._tail = texts[-1][-_TAIL_BYTES:]

    def _read_header(self) -> Header:
        start = os.pread(self._file.fileno(), 4096, 0)
        text = start[: start.find(b"\n") + 1 or None]
        stripped = text.removeprefix(_BOM).strip()
        header, checksum = parse(stripped, HEADER), unseal(stripped, 0)
        if header is None:
            raise WrongStore(f"{self._path}:1: not a statekeel store, or its first line is damaged")
        if not 1 <= header.statekeel <= FORMAT:
            found = header.statekeel
            raise WrongStore(
                f"{self._path}:1: it has format {found}; this statekeel reads {FORMAT}"
            )
        if checksum is None:
            raise Damaged(f"{self._path}:1: the line fails its checksum")
        self._end, self._checksum, self._number = len(text), checksum, 1
        return header

    def _keep_tail(self) -> None:
        size = min(self._end, _TAIL_BYTES)
        self._tail = os.pread(self._file.fileno(), size, self._end - size)

    def _reread_tail(self, more: int) -> bytes:
        size = len(self._tail)
        return os.pread(self._file.fileno(), size + more, self._end - size)

    def _forgive(
        self, text: bytes, rest: BinaryIO, checksum: int, number: int, *, fits: bool
    ) -> None:
        """Pass over a bad line only if it is part of a last write that never finished.

        Such a write is cut short, or has sectors of zeros where the disk hadn't got to it.
        """
        if b"\0\0" in text:
            later = (parse_line(each) for each in rest)
            if fits and all(line is None or line.batch[0] == self.next_position for line in later):
                return
        elif not text.endswith(b"\n") and (text[-1] == 0 or unseal(text[:-1], checksum) is None):
            return
        raise Damaged(
            f"{self._path}:{number}: the line fails its checksum, or the one above is lost"
        )
