"""The file of a run that failed: the choices that make it again, and its story for readers."""

import os
import re
from typing import Annotated, Final, Literal

import msgspec

from statekeel.check.simulation.choices import Choice
from statekeel.check.simulation.story import Kind, StoryEntry
from statekeel.inputs import InputError, cause_of, name_of, read_text

FOLDER: Final = ".statekeel/simulations"
MAX_MIB: Final = 64


class StoryLine(msgspec.Struct, omit_defaults=True):
    """One thing that happened, as text, so that a reader needs none of the user's code."""

    elapsed_ms: int
    who: str
    kind: Kind
    text: str
    machine: str | None = None
    stream: str | None = None
    changes: list[str] = []

    @staticmethod
    def of(entry: StoryEntry) -> "StoryLine":
        machine, stream = entry.key or (None, None)
        text, changes = _encodable(entry.text), [*map(_encodable, entry.changes)]
        return StoryLine(entry.elapsed_ms, entry.who, entry.kind, text, machine, stream, changes)


class SavedRun(msgspec.Struct):
    simulation: Literal[1]
    scenario: str
    seed: Annotated[int, msgspec.Meta(ge=0)]
    broke: str
    statement: str
    choices: list[Choice]
    story: list[StoryLine]


def write(saved: SavedRun, path: str | None) -> str:
    if path is None:
        path = os.path.join(FOLDER, re.sub(r"[^\w.-]", "_", f"{saved.scenario}-{saved.broke}.json"))
    saved.statement = _encodable(saved.statement)
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "wb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(saved), indent=1) + b"\n")
    return path


def read(path: str) -> SavedRun:
    """Raises `InputError` if it isn't a saved simulation."""
    try:
        return msgspec.json.decode(read_text(path, MAX_MIB), type=SavedRun)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{name_of(path)}: not a saved simulation: {cause_of(error)}") from None


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
