"""A task's calls, over a full archive of generated text."""

import asyncio
from itertools import accumulate
from random import Random

from benchmarks.harness import Trial
from statekeel.continuity import Limits
from statekeel.drivers.continuity import Continuity
from statekeel.drivers.continuity.search.terms import STOP_WORDS
from statekeel.host import connect

_LIMITS = Limits()


class Writer:
    """Its words follow Zipf's law, so queries meet rare words and common ones."""

    def __init__(self) -> None:
        self.random = random = Random(0)
        made = (
            "".join(random.choices("abcdefghijklmnop", k=random.randint(4, 9)))
            for _ in range(30_000)
        )
        self.words = [*sorted(STOP_WORDS), *made]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, words: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=words))

    def messages(self, count: int, words: int) -> list[dict[str, str]]:
        lengths = (self.random.randint(words // 4, words * 7 // 4) for _ in range(count))
        return [{"role": "user", "content": self.text(length)} for length in lengths]


def full_archive(trial: Trial, words: int) -> None:
    writer = Writer()
    with connect(trial.url("sqlite")) as db:
        (task := Continuity(db).task("task")).enable()
        for _ in range(_LIMITS.batches):
            task.archive(writer.messages(_LIMITS.batch_records, words))
        # Long messages are split, so whole calls may not fill the archive to its last record.
        assert len(task.state().archive.ids) > (_LIMITS.batches - 1) * _LIMITS.batch_records


def search(trial: Trial, *, warm: bool = True, use_async: bool = False) -> None:
    writer = Writer()
    queries = [writer.text(10) for _ in range(trial.documents)]

    async def play() -> None:
        found = 0
        with trial.timing(1):
            for query in queries:
                found += len(
                    (await task.search_async(query) if use_async else task.search(query)).hits
                )
        assert found >= len(queries)

    with connect(trial.fixture.url("sqlite")) as db:
        task = Continuity(db).task("task")
        if warm:
            task.search("warm")
        asyncio.run(play())


def archive(trial: Trial, store: str) -> None:
    writer, size = Writer(), _LIMITS.batch_records
    batches = [writer.messages(size, 80) for _ in range(trial.documents // size)]
    with connect(trial.url(store)) as db:
        (task := Continuity(db).task("task")).enable()
        with trial.timing(1):
            assert sum(task.archive(batch).stored for batch in batches) == trial.documents
