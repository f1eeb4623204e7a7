"""The same work on stores of many sizes. `trial.documents` is the size, and the work is fixed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from random import Random

from benchmarks.harness import Trial
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import Batch, Database, connect

_COMMANDS, _LOADS, _PAGES, _PAGE = 1_500, 3_000, 300, 100


def write_lines(db: Database, lines: Iterable[tuple[str, int]]) -> None:
    """A commit for each stream and line number, in batches."""

    def work(batch: Batch) -> None:
        for stream, line in chunk:
            batch.execute(NOTEBOOK, stream, Write(f"line {line}"), command_id=str(line))

    lines = iter(lines)
    while chunk := list(islice(lines, 1_000)):
        db.atomically(work)


def _name(number: int) -> str:
    return f"docs/{number:07}.md"


def _wide(size: int) -> Iterator[tuple[str, int]]:
    return ((_name(number), 0) for number in range(size))


def _deep(size: int) -> Iterator[tuple[str, int]]:
    return ((stream, line) for stream in ("read", "written") for line in range(size))


def widen(trial: Trial, store: str) -> None:
    with connect(trial.url(store)) as db:
        write_lines(db, _wide(trial.documents))


def deepen(trial: Trial, store: str) -> None:
    with connect(trial.url(store)) as db:
        write_lines(db, _deep(trial.documents))


@contextmanager
def _filled(trial: Trial, store: str, lines: Callable[[int], Iterable]) -> Iterator[Database]:
    """With no cache, which would hide the store's own growth."""
    with connect((trial.fixture or trial).url(store), cache_size=0) as db:
        if trial.fixture is None:
            write_lines(db, lines(trial.documents))
        yield db


def _time_commands(trial: Trial, db: Database, streams: Sequence[str]) -> None:
    """Through a host with a cache, which starts cold."""
    notebooks, stored = connect(db._store).repository(NOTEBOOK), db.repository(NOTEBOOK)
    before = {stream: stored.get(stream).lines for stream in streams}
    work = [(s, str(before[s] + n)) for n in range(_COMMANDS // len(streams)) for s in streams]
    with trial.timing(len(work) / trial.documents, "commands"):
        for stream, command_id in work:
            notebooks.execute(stream, Write(command_id), command_id=command_id)
    assert sum(stored.get(stream).lines - before[stream] for stream in streams) == len(work)


def wide(trial: Trial, store: str) -> None:
    """Odd streams are written and even ones read, so that a load replays as much in every round."""
    size, random = trial.documents, Random(0)
    with _filled(trial, store, _wide) as db:
        notebooks = db.repository(NOTEBOOK)
        _time_commands(trial, db, [_name(n) for n in random.sample(range(1, size, 2), 500)])
        names = [_name(random.randrange(0, size, 2)) for _ in range(_LOADS)]
        with trial.timing(_LOADS / size, "loads"):
            lines = sum(notebooks.get(name).lines for name in names)
        assert lines == _LOADS
        names = [_name(random.randrange(size - _PAGE)) for _ in range(_PAGES)]
        with trial.timing(_PAGES * _PAGE / size, "listed by phase"):
            listed = sum(len([*notebooks.streams("open", after=n, limit=_PAGE)]) for n in names)
        assert listed == _PAGES * _PAGE


def deep(trial: Trial, store: str) -> None:
    """One stream is written and another read, so that a load replays as much in every round."""
    size = trial.documents
    with _filled(trial, store, _deep) as db:
        notebooks = db.repository(NOTEBOOK)
        _time_commands(trial, db, ["written"])
        loads = _LOADS // 3
        with trial.timing(loads / size, "loads"):
            lines = sum(notebooks.get("read").lines for _ in range(loads))
        assert lines == loads * size
        with trial.timing(_PAGES * _PAGE / size, "latest commits listed"):
            listed = sum(
                len([*notebooks.history("read", after=size - _PAGE)]) for _ in range(_PAGES)
            )
        assert listed == _PAGES * _PAGE


def load_all(trial: Trial, store: str) -> None:
    """With the default cache, whose bound shows in the peak memory."""
    with connect(trial.fixture.url(store)) as db, trial.timing(1):
        notebooks = db.repository(NOTEBOOK)
        written = sum(notebooks.get(name).lines > 0 for name, _ in notebooks.streams())
    assert written == trial.documents


def opening(trial: Trial, store: str) -> None:
    with trial.timing(1):
        db = connect(trial.fixture.url(store))
        last = db.repository(NOTEBOOK).get(_name(trial.documents - 1))
    assert last.lines
