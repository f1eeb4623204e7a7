"""What the `task` commands do."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from attrs import evolve

from statekeel.cli.exits import BAD_INPUT, FAILED
from statekeel.cli.lookup import open_database
from statekeel.cli.output import say_json, warn
from statekeel.cli.task import view
from statekeel.cli.task.transcript import read_transcript
from statekeel.continuity import State
from statekeel.core import Rejected
from statekeel.drivers import InputError
from statekeel.drivers.continuity import Continuity, Embedder, OnnxEmbedder, Task


def enable(name: str, store: str | None, as_json: bool, given: Mapping[str, int | None]) -> int:
    with _task(name, store, create=True) as task:
        limits = evolve(task.state().limits, **{k: v for k, v in given.items() if v is not None})
        return _changed(name, task.enable(limits), "enabled", as_json)


def opt_out(name: str, store: str | None, as_json: bool) -> int:
    with _task(name, store, create=True) as task:
        return _changed(name, task.opt_out(), "opted out", as_json)


def archive(name: str, path: str, store: str | None, as_json: bool) -> int:
    messages = read_transcript(path)
    with _task(name, store) as task:
        result = task.archive(message for _, message in messages)
    if isinstance(result, Rejected):
        return _refused(name, result, as_json)
    if result.error:
        raise result.error
    for position, cause in result.malformed:
        warn(f"{messages[position][0]}: left a gap: {cause}")
    view.archived(name, result, as_json)
    return FAILED if result.malformed else 0


def note(
    name: str, key: str, content: str, sources: tuple[str, ...], store: str | None, as_json: bool
) -> int:
    with _task(name, store) as task:
        done = f"noted {key}" if content else f"deleted {key}"
        return _changed(name, task.note(key, content, sources), done, as_json)


def search(
    name: str,
    query: str,
    tokens: int,
    dense: bool,
    model: str | None,
    store: str | None,
    as_json: bool,
) -> int:
    embedder = OnnxEmbedder(model) if model else OnnxEmbedder() if dense else None
    with _task(name, store, embedder=embedder) as task:
        found = task.search(query, tokens=tokens)
    if isinstance(found, Rejected):
        return _refused(name, found, as_json)
    view.found(found, as_json)
    return 0


def read(name: str, record: str, offset: int, chars: int, store: str | None, as_json: bool) -> int:
    with _task(name, store) as task:
        page = task.read(record, offset, chars=chars)
    if isinstance(page, Rejected):
        return _refused(name, page, as_json)
    view.page(page, as_json)
    return 0


def branch(name: str, child: str, store: str | None, as_json: bool) -> int:
    with _task(name, store) as task:
        made = task.branch(child)
        if isinstance(made, Rejected):
            return _refused(name if made.code == "disabled" else child, made, as_json)
        return _changed(child, made.state(), f"branched from {name}", as_json)


def status(name: str, store: str | None, as_json: bool) -> int:
    with _task(name, store) as task:
        state = task.state()
    if state == State():
        raise InputError(f"there is no task {name!r}")
    view.status(name, state, as_json)
    return 0


@contextmanager
def _task(
    name: str, store: str | None, *, create: bool = False, embedder: Embedder | None = None
) -> Iterator[Task]:
    with open_database(store, create=create) as db:
        yield Continuity(db, embedder=embedder).task(name)


def _changed(name: str, state: State | Rejected, done: str, as_json: bool) -> int:
    if isinstance(state, Rejected):
        return _refused(name, state, as_json)
    view.changed(name, state, done, as_json)
    return 0


def _refused(name: str, refusal: Rejected, as_json: bool) -> int:
    if as_json:
        say_json({"task": name, "code": refusal.code, "message": refusal.message})
    warn(f"{name}: {refusal.code}: {refusal.message}")
    return BAD_INPUT if refusal.code.startswith("invalid_") else FAILED
