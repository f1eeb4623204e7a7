"""A run's results, in SpecDojo's 13 tab-separated columns."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Final, TextIO
from unicodedata import normalize

from statekeel.drivers.grade.notices import Notice
from statekeel.drivers.grade.stages import Stage
from statekeel.drivers.text import printable, timestamp
from statekeel.inputs import InputError

COLUMNS: Final = (
    "recorded_at",
    "document",
    "stage",
    "status",
    "duration_seconds",
    "verdict",
    "score",
    "findings",
    "executor",
    "reporter",
    "reference",
    "consecutive_failures",
    "max_failures",
)
_WITH_COUNTS: Final = ("failed", "rate_limited", "retry_exhausted")
_STATUSES: Final = ("passed", "skipped_condition", "resumed_completed", *_WITH_COUNTS)


class Results:
    """The file is replaced only once the run is under way, and each row is flushed."""

    def __init__(self, path: str, stages: Sequence[Stage]) -> None:
        self._path, self._stages = path, stages
        self._file: TextIO | None = None
        folder = os.path.dirname(path) or "."
        if not path or os.path.isdir(path) or not os.path.isdir(folder):
            raise InputError(f"{path}: results need a file's name, in a folder that exists")
        if not os.access(path if os.path.exists(path) else folder, os.W_OK):
            raise InputError(f"{path}: no permission to write")
        if os.path.isfile(path):
            with open(path, "rb") as file:
                start = file.read(32).decode("utf-8-sig", "replace")
            if start and not start.startswith(COLUMNS[0]):
                raise InputError(f"{path}: not replaced, since it isn't a results file")

    def __enter__(self) -> Callable[[Notice], None]:
        return self._add

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._file or error is None:
            self._open().close()

    def _open(self) -> TextIO:
        if self._file is None:
            self._file = open(self._path, "w", encoding="utf-8", newline="")  # noqa: SIM115
            self._write(COLUMNS)
        return self._file

    def _add(self, notice: Notice) -> None:
        self._open()
        if notice.status not in _STATUSES:
            return
        grade, state = notice.grade, notice.state
        # An exhausted round may be of an earlier, longer pipeline.
        stage = self._stages[notice.stage - 1] if notice.stage <= len(self._stages) else None
        counted = notice.status in _WITH_COUNTS
        self._write(
            (
                timestamp(notice.at_ms),
                notice.document,
                notice.stage,
                notice.status,
                notice.duration_ms // 1000,
                *((grade.verdict, grade.score, len(grade.findings)) if grade else ("", "", "")),
                stage.name if stage else "none",
                "none",
                ",".join(stage.references if stage else ()) or "none",
                *((state.consecutive_failures, state.max_failures) if counted else ("", "")),
            )
        )

    def _write(self, cells: Sequence[object]) -> None:
        print(*(_cell(str(cell)) for cell in cells), sep="\t", file=self._open(), flush=True)


def _cell(text: str) -> str:
    """Text that can't break its row, or be taken by a spreadsheet for a formula or a quotation."""
    text = printable(text)
    # In East Asian locales, the full-width signs start a formula too.
    return f"'{text}" if re.match(r'\s*[-+=@"]', normalize("NFKC", text)) else text
