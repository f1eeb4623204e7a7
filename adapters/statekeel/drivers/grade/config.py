"""A pipeline's TOML file."""

import os
import re
import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from typing import Annotated, Final

import msgspec
from msgspec import Meta

from statekeel import grade
from statekeel.drivers.grade.command import CommandGrader, command_problem
from statekeel.drivers.grade.files import DocumentFolder, Files
from statekeel.drivers.grade.grading import Grading
from statekeel.drivers.grade.ledger import name_problem
from statekeel.drivers.grade.model import ModelGrader
from statekeel.drivers.grade.stages import LEASE_MS, TIMEOUT_MS, Stage, pipeline_of
from statekeel.grade.scoring import Verdict
from statekeel.grade.state import MAX_FAILURES
from statekeel.host import Database
from statekeel.inputs import TOO_DEEP, InputError, read_text

_MAX_CONFIG_MIB: Final = 1
_MAX_KEY_PARTS: Final = 16
# tomllib takes time and memory by the square of a dotted key's length.
_LONG_KEY: Final = re.compile(
    r"""(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.)"""
    f"{{{_MAX_KEY_PARTS}}}",
    re.MULTILINE,
)

_Seconds = Annotated[float, Meta(ge=0.001, le=366 * 86_400)]
_Score = Annotated[int, Meta(ge=0, le=100)]
_Count = Annotated[int, Meta(ge=1, le=10**9)]
_Text = Annotated[str, Meta(min_length=1, pattern=r"\A[^\x00]*\Z")]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class _Gate(_Table, frozen=True):
    verdict: Verdict | None = None
    min_score: _Score = 0
    max_findings: Annotated[int, Meta(ge=0, le=10**9)] | None = None


class _Stage(_Table, frozen=True):
    name: _Text
    command: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    model: _Text | None = None
    instructions: str | None = None
    base_url: _Text | None = None
    api_key_env: _Text | None = None
    options: dict[str, object] | None = None
    when: _Gate | None = None
    references: tuple[_Text, ...] = ()
    timeout_seconds: _Seconds = TIMEOUT_MS / 1000
    max_output_bytes: Annotated[int, Meta(ge=1, le=16 * 2**20)] = 4 * 2**20


class _Category(_Table, frozen=True):
    name: _Text
    viewpoints: Annotated[tuple[_Text, ...], Meta(min_length=1)]
    weight: _Count = 1


class _Rubric(_Table, frozen=True):
    category: tuple[_Category, ...] = ()
    pass_score: _Score = grade.Rubric().pass_score


class _File(_Table, frozen=True):
    stage: tuple[_Stage, ...]
    name: str | None = None
    store: _Text | None = None
    max_failures: _Count = MAX_FAILURES
    lease_seconds: _Seconds = LEASE_MS / 1000
    include: Annotated[tuple[_Text, ...], Meta(min_length=1)] = ("*.md",)
    ignore_front_matter: tuple[_Text, ...] = ()
    rubric: _Rubric = _Rubric()


_OF_A_MODEL: Final = ("model", "instructions", "base_url", "api_key_env", "options")
_KEYS: Final = [k for t in (_File, _Stage, _Gate, _Rubric, _Category) for k in t.__struct_fields__]


class Config:
    """Paths in the file, and the names of documents, are relative to the folder that holds it."""

    def __init__(self, path: str) -> None:
        self._path, self._text = path, read_text(path, _MAX_CONFIG_MIB)
        file = self._parse()
        try:
            self.folder = DocumentFolder(os.path.dirname(path) or ".", file.include)
        except ValueError as error:
            raise self._error("include", str(error)) from None
        self.name, self.store, self.max_failures = file.name, file.store, file.max_failures
        self.lease_ms = round(file.lease_seconds * 1000)
        self.stages = [self._stage(index, stage) for index, stage in enumerate(file.stage)]
        categories = (grade.Category(c.name, c.weight, c.viewpoints) for c in file.rubric.category)
        self.rubric = grade.Rubric(tuple(categories), file.rubric.pass_score)
        self.pipeline = pipeline_of(self.stages, self.rubric)
        self.content_hash: Callable[[str], str] = grade.content_hash
        if file.ignore_front_matter:
            from statekeel.drivers.grade.front_matter import hash_ignoring  # YAML is slow to load.

            self.content_hash = partial(hash_ignoring, file.ignore_front_matter)
        for key, problem in (
            ("name", name_problem(file.name)),
            ("rubric", self.rubric.problem()),
            ("stage", self.pipeline.problem()),
        ):
            if problem:
                raise self._error(key, problem)

    def grading(self, db: Database, max_failures: int | None = None) -> Grading:
        return Grading(
            db,
            self.stages,
            rubric=self.rubric,
            name=self.name,
            max_failures=max_failures or self.max_failures,
            lease_ms=self.lease_ms,
            content_hash=self.content_hash,
        )

    def check_graders(self) -> None:
        for index, stage in enumerate(self.stages):
            if isinstance(stage.grader, CommandGrader) and (problem := stage.grader.problem()):
                raise self._error(f"stage[{index}].command", problem)
            if isinstance(stage.grader, ModelGrader) and (problem := stage.grader.problem()):
                raise self._error(f"stage[{index}].model", problem)

    def check_references(self) -> None:
        for index, stage in enumerate(self.stages):
            for name in stage.references:
                if not os.path.isfile(self.folder.path_of(name)):
                    raise self._error(f"stage[{index}].references", f"no such file: {name}")

    def _parse(self) -> _File:
        if _LONG_KEY.search(self._text):
            raise InputError(f"{self._path}: {TOO_DEEP}; a key has at most {_MAX_KEY_PARTS} parts")
        try:
            return msgspec.convert(tomllib.loads(self._text), _File)
        except RecursionError:
            raise InputError(f"{self._path}: {TOO_DEEP}") from None
        except msgspec.ValidationError as error:
            cause, _, place = str(error).partition(" - at `$.")
            place = place.removesuffix("`")
            if unknown := re.search(r"unknown field `(.*)`", cause, re.DOTALL):
                place = f"{place}.{unknown[1]}".removeprefix(".")
                close = get_close_matches(unknown[1].lower(), set(_KEYS) - {unknown[1]}, n=1)
                cause = "unknown key" + "".join(f"; did you mean {key}?" for key in close)
            cause = cause.replace("Object missing required field", "missing the key")
            cause = cause.replace(" | null`", "`")  # TOML has no null.
            raise self._error(place, cause) from None
        except ValueError as error:
            raise InputError(f"{self._path}: not valid TOML: {error}") from None

    def _stage(self, index: int, stage: _Stage) -> Stage:
        folder = self.folder
        references = [folder.name_of(os.path.join(folder.root, path)) for path in stage.references]
        return Stage(
            stage.name,
            self._grader(f"stage[{index}]", stage),
            when=grade.Gate(**msgspec.structs.asdict(stage.when)) if stage.when else None,
            references=Files(folder, references, required=True),
            timeout_ms=round(stage.timeout_seconds * 1000),
        )

    def _grader(self, place: str, stage: _Stage) -> CommandGrader | ModelGrader:
        if stage.command is not None:
            for key in _OF_A_MODEL:
                if getattr(stage, key) is not None:
                    raise self._error(f"{place}.{key}", "a stage with a `command` can't have this")
            if problem := command_problem(stage.command):
                raise self._error(f"{place}.command", problem)
            folder = self.folder
            return CommandGrader(stage.command, folder.root, folder.path_of, stage.max_output_bytes)
        if stage.model is None:
            raise self._error(place, "missing the key `command` or `model`")
        return ModelGrader(
            stage.model,
            stage.instructions or "",
            base_url=stage.base_url,
            api_key_env=stage.api_key_env,
            options=msgspec.to_builtins(stage.options or {}),
        )

    def _error(self, place: str, cause: str) -> InputError:
        """`place` is a path such as `stage[1].when`. tomllib keeps no positions, so search."""
        text, at = re.sub(r"(?m)^[ \t]*#.*", "", self._text), -1
        for key, index in re.findall(r"([^.\[\]]+)(?:\[(\d{1,9})\])?", place)[:_MAX_KEY_PARTS]:
            pattern = re.compile(rf"""(?<![\w-]){re.escape(key)}["']?[ \t]*[=.\]]""")
            starts = [match.start() for match in pattern.finditer(text, at + 1)]
            headers = [start for start in starts if text.startswith("]]", start + len(key))]
            candidates = headers[int(index) :] if index and headers else starts
            at = candidates[0] if candidates else at
        line = f":{text.count(chr(10), 0, at) + 1}" if at >= 0 else ""
        numbered = re.sub(r"\[(\d{1,9})\]", lambda match: f" {int(match[1]) + 1}", place)
        return InputError(": ".join(filter(None, [self._path + line, *numbered.split("."), cause])))
