"""SpecDojo's state files: one JSON object for each document with an unfinished round."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Final, Literal

import msgspec

from statekeel import grade
from statekeel.core import Rejected, step
from statekeel.drivers.grade.config import Config
from statekeel.drivers.grade.grading import Grading
from statekeel.inputs import (
    InputError,
    cause_of,
    check_shape,
    read_text,
    refuse_repeated_keys,
)
from statekeel.store.waiting import now_ms

_MAX_STATE_MIB: Final = 1
_STATE_FILE: Final = re.compile(r"(?!\._).*\.json", re.I | re.S)  # macOS leaves "._" files beside.
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**6)]


class StateFile(msgspec.Struct, frozen=True):
    """Its content hash is left out: the rule for it has changed, so it proves nothing."""

    version: Literal[1]
    document: Annotated[str, msgspec.Meta(min_length=1, pattern=r"\A[^\x00]*\Z")]
    stage_completed: _Count
    stage_failed: _Count | None
    stage_total: _Count
    consecutive_failures: _Count
    updated_at: Annotated[datetime, msgspec.Meta(tz=True)]

    def command(
        self, source: grade.Source, pipeline: grade.Pipeline, unchanged: bool
    ) -> grade.Import:
        return grade.Import(
            source,
            pipeline,
            unchanged,
            self.stage_completed,
            self.stage_failed,
            self.stage_total,
            self.consecutive_failures,
            # A time in the future would hold back every run that began before it.
            min(round(self.updated_at.timestamp() * 1000), now_ms()),
        )


def read_state_files(paths: Sequence[str], config: Config) -> dict[str, StateFile]:
    """The newest state of each document, from files and folders of them. All are checked."""
    files = []
    for path in paths:
        found = [path]
        if os.path.isdir(path):
            names = sorted(filter(_STATE_FILE.fullmatch, os.listdir(path)))
            found = [os.path.join(path, name) for name in names]
        if not found:
            raise InputError(f"{path}: no state file (*.json) in this folder")
        files += [_read(each, config.pipeline) for each in found]
    newest = {
        config.folder.name_of(os.path.join(config.folder.root, file.document)): file
        for file in sorted(files, key=lambda file: file.updated_at)
    }
    return dict(sorted(newest.items()))


def import_state(
    grading: Grading,
    config: Config,
    document: str,
    content: str | None,
    file: StateFile,
    unchanged: bool,
) -> Literal["imported", "restarted", "kept", "missing"]:
    if content is None:
        return "missing"
    command = file.command(grading.source(content), config.pipeline, unchanged)
    outcome = grading.execute(document, command)
    if isinstance(outcome, Rejected):
        return "kept"
    grading.execute(document, grade.SetCap(config.max_failures))
    had = (file.stage_completed, file.consecutive_failures)
    has = (outcome.state.stage_completed, outcome.state.consecutive_failures)
    return "imported" if has == had else "restarted"


def _read(path: str, pipeline: grade.Pipeline) -> StateFile:
    text = read_text(path, _MAX_STATE_MIB)
    try:
        check_shape(text)
        file = msgspec.json.decode(text, type=StateFile)
        refuse_repeated_keys(text)
    except (msgspec.MsgspecError, ValueError) as error:
        raise InputError(f"{path}: not a SpecDojo state file: {cause_of(error)}") from None
    trial = step(grade.MACHINE, grade.State(), file.command(grade.Source(""), pipeline, True))
    if isinstance(trial, Rejected):
        raise InputError(f"{path}: {trial.message}")
    return file
