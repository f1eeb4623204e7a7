"""How a spec is written out, and how a port's result looks."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

import msgspec
from attrs import asdict

from statekeel.check.porting.compatibility import Incompatibility
from statekeel.check.porting.conforming import Conformance, Mismatch
from statekeel.check.porting.exporting import FILES, Spec
from statekeel.check.porting.logs import LogConformance
from statekeel.cli.checks.view import failure_fields
from statekeel.cli.output import say, say_json, say_lines, warn
from statekeel.inputs import InputError, read_text

_REQUEST_SHOWN: Final = 2_000
_MAX_DEFINITION_MIB: Final = 16


class _Definition(msgspec.Struct):
    spec: int
    machine: str


def check_folder(folder: str, machine: str) -> None:
    """Only an earlier spec of the same machine may be replaced."""
    if not folder or Path(folder).is_file():
        raise InputError(f"--out needs a folder, which {folder!r} is not")
    with suppress(InputError, msgspec.MsgspecError, RecursionError):
        earlier = read_text(str(Path(folder, "machine.json")), _MAX_DEFINITION_MIB)
        if msgspec.json.decode(earlier, type=_Definition).machine == machine:
            return
    for path in (Path(folder, name) for name in FILES):
        if path.exists():
            raise InputError(f"{path}: not replaced, since it isn't part of a spec of {machine}")


def write_spec(spec: Spec, folder: str, as_json: bool) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in spec.files.items():
        Path(folder, name).write_bytes(content)
    if as_json:
        counts = {"vectors": spec.vectors, "steps": spec.steps}
        say_json({"ok": not spec.missed, "files": [*spec.files], **counts, "missed": spec.missed})
    else:
        _warn_of(spec.missed)
        say(f"{folder}: {spec.steps:,} steps in {spec.vectors} vectors")


def tell_incompatibilities(found: Sequence[Incompatibility], machine: str, as_json: bool) -> None:
    if as_json:
        return say_json({"ok": not found, "incompatibilities": [*map(asdict, found)]})
    for each in found:
        say(f"{each.subject}: {each.problem}")
        say(f"  {each.fix}")
    reads = "all that the saved spec's machine wrote"
    return say(
        f"FAILED: {machine} doesn't read {reads}" if found else f"ok: {machine} reads {reads}"
    )


def tell_log(result: LogConformance, as_json: bool) -> None:
    if as_json:
        counts = {"steps": result.steps, "wrong": result.wrong}
        mismatches = [{"line": line, **_fields(each)} for line, each in result.mismatches.items()]
        return say_json({"ok": result.ok, **counts, "mismatches": mismatches})
    for mismatch in result.mismatches.values():
        say_lines(str(mismatch))
    if result.ok:
        return say(f"ok: {result.steps:,} steps")
    return say(f"FAILED: {result.wrong:,} of {result.steps:,} steps differ")


def tell_conformance(
    result: Conformance,
    machine: str,
    command: Sequence[str],
    seed: int,
    trace: str | None,
    as_json: bool,
) -> None:
    mismatch = result.mismatch
    if as_json:
        fields = asdict(result, recurse=False)
        fields["machine_fault"] = failure_fields(result.machine_fault)
        fields["mismatch"] = mismatch and _fields(mismatch)
        return say_json({"ok": result.ok, "seed": seed, **fields, "trace": trace})
    _warn_of(result.missed)
    if fault := result.machine_fault:
        cause = f"{machine} itself fails on them; the first broke {fault.name} (see --json)"
        warn(f"{result.skipped:,} commands weren't sent, since {cause}")
    if mismatch:
        say_lines(str(mismatch))
    if mismatch and mismatch.request and len(mismatch.request) <= _REQUEST_SHOWN:
        say(f"request: {mismatch.request}")
    if trace:
        words = ["statekeel", "conform", machine, "--vector", trace, "--", *command]
        say(f"again: {shlex.join(words)}")
    steps = f"{result.vector_steps:,} steps of vectors and {result.fuzzed_steps:,} fuzzed"
    return say(f"ok: {steps}, seed {seed}" if result.ok else f"FAILED after {steps}, seed {seed}")


def _fields(mismatch: Mismatch) -> dict[str, object]:
    def raw(json: str | None) -> msgspec.Raw | None:
        return None if json is None else msgspec.Raw(json)

    return {
        "kind": mismatch.kind,
        "cause": mismatch.cause,
        "length": len(mismatch.commands),
        "request": raw(mismatch.request),
        "differences": [
            {"field": each.field}
            | {
                side: raw(json)
                for side, json in (("kernel", each.kernel), ("port", each.port))
                if json
            }
            for each in mismatch.differences
        ],
        "stderr": mismatch.stderr,
        "story": str(mismatch),
    }


def _warn_of(missed: Sequence[str]) -> None:
    if missed:
        warn(f"no vector reaches these, so add to the model: {', '.join(missed)}")
