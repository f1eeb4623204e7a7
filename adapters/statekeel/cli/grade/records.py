"""`grade status`, `grade reset`, `grade prune` and `grade import`."""

from collections.abc import Iterator, Sequence

from statekeel import grade
from statekeel.cli.grade.store import open_for
from statekeel.cli.lookup import open_database
from statekeel.cli.output import say_json, say_table, tell, warn
from statekeel.drivers import InputError
from statekeel.drivers.grade.config import Config
from statekeel.drivers.grade.files import Files
from statekeel.drivers.grade.ledger import split_stream
from statekeel.drivers.grade.specdojo import import_state, read_state_files
from statekeel.grade.standing import staleness

_Row = tuple[str | None, str, grade.State, str | None]
"""A pipeline, a document, its state, and why that is out of date."""

_OUTCOMES = {
    "reset": "reset",
    "imported": "imported",
    "restarted": "progress dropped (it needs --unchanged, and the same number of stages)",
    "kept": "not imported, since it has progress here already",
    "missing": "not imported, since the file is missing",
}


def status(config_path: str | None, store: str | None, exhausted: bool, as_json: bool) -> None:
    phase = "exhausted" if exhausted else None
    rows = _of_store(store, phase) if config_path is None else _of_config(config_path, store, phase)
    if as_json:
        for row in rows:
            say_json(_fields(*row))
    else:
        say_table(
            ("document", "phase", "stages", "failures", "grade", "note"),
            (_cells(None if config_path else row[0], *row[1:]) for row in rows),
            if_empty="no document is exhausted" if exhausted else "no document has been graded",
        )


def reset(paths: Sequence[str], config_path: str, store: str | None, as_json: bool) -> None:
    config = Config(config_path)
    with open_for(config, store, absent="error") as db:
        grading = config.grading(db)
        names = [
            name for name in config.folder.below(paths, grading.documents()) if grading.reset(name)
        ]
        for name in names:
            _tell_outcome(config, name, grading.state(name), "reset", as_json)
    if not names:
        warn("no document there has a failure to reset")


def prune(
    paths: Sequence[str], config_path: str, store: str | None, dry_run: bool, as_json: bool
) -> None:
    config = Config(config_path)
    with open_for(config, store, absent="empty" if store is None else "error") as db:
        grading = config.grading(db)
        deleted = config.folder.deleted(paths, list(grading.documents()), may_be_all=dry_run)
        outcome = "would be forgotten" if dry_run else "forgotten"
        for name in deleted:
            if dry_run or grading.forget(name):
                fields = {"document": name, "pipeline": config.name, "forgotten": not dry_run}
                tell(as_json, fields, f"{name}: {outcome}")
    if not deleted:
        warn("no graded document has been deleted")


def import_states(
    paths: Sequence[str], config_path: str, store: str | None, unchanged: bool, as_json: bool
) -> None:
    config = Config(config_path)
    config.check_references()
    files = read_state_files(paths, config)
    documents = Files(config.folder, list(files))
    if not [name for name in files if name in documents]:
        raise InputError(f"no document is found under {config.folder.root}, such as {min(files)}")
    with open_for(config, store, absent="create") as db:
        grading = config.grading(db)
        for name, file in files.items():
            outcome = import_state(grading, config, name, documents.get(name), file, unchanged)
            _tell_outcome(config, name, grading.state(name), outcome, as_json)


def _of_store(store: str | None, phase: str | None) -> Iterator[_Row]:
    with open_database(store) as db:
        repository = db.repository(grade.MACHINE)
        for stream, _ in repository.streams(phase):
            yield (*split_stream(stream), repository.get(stream), None)


def _of_config(config_path: str, store: str | None, phase: str | None) -> Iterator[_Row]:
    config = Config(config_path)
    config.check_references()
    with open_for(config, store, absent="empty" if store is None else "error") as db:
        grading = config.grading(db)
        files = Files(config.folder, ())
        names = set(grading.documents(phase))
        if phase is None:
            names.update(config.folder.find([config.folder.root], ()))
        for name in sorted(names):
            state = grading.state(name)
            if state.round is None and not config.folder.is_deleted(name):
                yield config.name, name, state, None
            elif (content := files.get(name)) is None:
                yield config.name, name, state, "missing"
            else:
                source = grading.source(content)
                yield config.name, name, state, staleness(state, source, config.pipeline)


def _fields(
    pipeline: str | None, document: str, state: grade.State, stale: str | None = None
) -> dict[str, object]:
    return {
        "document": document,
        "pipeline": pipeline,
        "phase": state.phase,
        "stage_completed": state.stage_completed,
        "stage_failed": state.stage_failed,
        "stage_total": state.stage_total,
        "consecutive_failures": state.consecutive_failures,
        "max_failures": state.max_failures,
        "verdict": state.grade and state.grade.verdict,
        "score": state.grade and state.grade.score,
        "final": state.final,
        "reason": state.failure and state.failure.reason,
        "stale": stale,
    }


def _cells(pipeline: str | None, document: str, state: grade.State, stale: str | None) -> list[str]:
    standing = "final" if state.final else "provisional"
    notes = [stale] if stale else [] if state.round else ["never graded"]
    if state.failure:
        notes.append(f"stage {state.stage_failed}: {state.failure.reason}")
    return [
        f"{pipeline}//{document}" if pipeline else document,
        state.phase,
        f"{state.stage_completed}/{state.stage_total}" if state.round else "-",
        f"{state.consecutive_failures}/{state.max_failures}" if state.round else "-",
        f"{state.grade.verdict} {state.grade.score} ({standing})" if state.grade else "-",
        "; ".join(notes),
    ]


def _tell_outcome(
    config: Config, document: str, state: grade.State, outcome: str, as_json: bool
) -> None:
    is_due = state.phase in ("ready", "failed")
    standing = f"next is stage {state.stage_completed + 1}" if is_due else state.phase
    fields = {**_fields(config.name, document, state), "outcome": outcome}
    tell(as_json, fields, f"{document}: {_OUTCOMES[outcome]}; {standing}")
