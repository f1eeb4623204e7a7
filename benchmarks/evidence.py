"""Evidence: logs, turns and detection."""

import asyncio
from collections.abc import Sequence
from itertools import count

from benchmarks.evidence_log import log_in, write_log
from benchmarks.harness import Trial
from statekeel import evidence
from statekeel.drivers.evidence import Logs, Memories
from statekeel.host import connect

_PAST = 100_000


def _check(trial: Trial, ranking: Sequence[tuple[str, evidence.Tally]]) -> None:
    assert sum(sum(tally.counts.values()) for _, tally in ranking) == trial.documents


def imported(trial: Trial) -> None:
    write_log(trial)
    with connect(trial.url("sqlite")) as db:
        Memories(db).add(Logs([log_in(trial)]))


def rank_log(trial: Trial) -> None:
    with trial.timing(1):
        ranking = evidence.ranked(evidence.aggregate(Logs([log_in(trial.fixture)]).lines()))
    _check(trial, ranking)


def import_log(trial: Trial) -> None:
    with connect(trial.url("sqlite")) as db:
        with trial.timing(1):
            Memories(db).add(Logs([log_in(trial.fixture)]))
        _check(trial, evidence.ranked(Memories(db).tallies()))


def rank_store(trial: Trial) -> None:
    with connect(trial.fixture.url("sqlite")) as db, trial.timing(1):
        ranking = evidence.ranked(Memories(db).tallies())
    _check(trial, ranking)


def long_past(trial: Trial) -> None:
    with connect(trial.url("sqlite")) as db:
        past = (evidence.Evidence(str(n), "seen", "old", "s", "", 0) for n in range(_PAST))
        Memories(db).add(past)


def record(trial: Trial, *, old: bool) -> None:
    ids = (f"{trial.folder} {n}" for n in count())
    with connect(trial.fixture.url("sqlite")) as db:
        session = Memories(db).session(next(ids))
        with trial.timing(1):
            for _ in range(trial.documents):
                assert session.record(turn=next(ids), seen=["old" if old else next(ids)]).evidence


def turns(trial: Trial, store: str, *, use_async: bool = False) -> None:
    """Each reranks ten memories, sees them all, cites one, and is a correction."""
    memories = [f"mem_{n:032x}" for n in range(10)]
    hits = [(memory, 0.5) for memory in memories]
    message = "That's not right, we moved the staging cluster last month."

    async def play(driver: Memories) -> None:
        for turn in range(trial.documents):
            session = driver.session(str(turn // 10))
            told = {"turn": str(turn), "seen": memories, "cited": memories[:1]}
            if use_async:
                await driver.rerank_async(hits)
                assert (await session.observe_async(message, **told)).corrected
            else:
                driver.rerank(hits)
                assert session.observe(message, **told).corrected

    with connect(trial.url(store)) as db, trial.timing(1):
        asyncio.run(play(Memories(db)))


def detect(trial: Trial, store: str) -> None:
    prose = "We moved the cluster, and nothing is wrong. 这个配置对不对? 昨日は雨でした。"
    evidence.is_correction(prose)
    for part, unit in {"prose": prose, "open quotes": "“'a", "marks": "\u0301\u0316"}.items():
        text = unit * (trial.documents // len(unit.encode()))
        with trial.timing(1, part):
            assert not evidence.is_correction(text)
