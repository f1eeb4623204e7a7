"""`python -m benchmarks.evidence [EVENTS...]`: evidence logs, side by side with `json.loads`."""

import gc
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from itertools import accumulate, count
from pathlib import Path
from statistics import median

from statekeel import evidence
from statekeel.drivers.evidence import Logs, Memories
from statekeel.host import connect

ROUNDS = 3
MEMORIES = 1_000
SCRATCH = Path("build")  # Not the temporary folder, which may be in memory and never sync.
SHARES = {"seen": 930, "read": 25, "cite": 25, "reuse": 5, "success": 10, "correction": 5}

Contenders = Mapping[str, Callable[[], object]]


def write_log(path: Path, events: int) -> None:
    """Lines of dsh-auto-memory's shape and size. Memories are popular by Zipf's law."""
    draw = random.Random(events)

    def hex_(digits: int) -> str:
        return f"{draw.getrandbits(4 * digits):0{digits}x}"

    memories = [f"mem_{hex_(32)}" for _ in range(MEMORIES)]
    popularity = list(accumulate(1 / rank for rank in range(1, MEMORIES + 1)))
    kinds = draw.choices(list(SHARES), list(SHARES.values()), k=events)
    chosen = draw.choices(memories, cum_weights=popularity, k=events)
    workspace, session = f"wsr_{hex_(32)}", ""
    with path.open("w") as file:
        for number, (kind, memory) in enumerate(zip(kinds, chosen, strict=True)):
            session = session if number % 200 else f"sesr_{hex_(32)}"
            at_ms = 1_790_000_000_000 + 1_000 * number
            line = {
                "schemaVersion": 1,
                "namespace": "dsh-auto-memory-pre",
                "storePolicyVersion": "evidence_store_pre_v1",
                "evidenceId": f"ev_pre_{hex_(32)}",
                "kind": kind,
                "memoryId": memory,
                "anchorId": f"memory:{memory}",
                "scope": "Workspace",
                "workspaceRef": workspace,
                "event": {"sessionRef": session, "eventSeq": 1, "contextVersion": 1, "ts": at_ms},
                "source": {
                    "sourceRef": "workspace:MEMORY.md",
                    "sourceEpoch": hex_(36),
                    "sourceVersion": 1,
                    "fileDigest": hex_(64),
                    "recordDigest": hex_(64),
                },
                "policyVersion": "evidence_pre_v1",
                "recordedAt": at_ms,
            }
            file.write(json.dumps(line, separators=(",", ":")) + "\n")


def compare(title: str, contenders: Contenders, rounds: int = ROUNDS) -> None:
    """Each one's median time, and its speed as a multiple of the first's in the same round."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            gc.collect()
            began = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - began)
    first, *_ = times.values()
    print(f"\n{title:<44}{'seconds':>9}   times as fast as the first (range)")
    for name, own in times.items():
        ratios = [theirs / ours for theirs, ours in zip(first, own, strict=True)]
        ratio = f"{median(ratios):8.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"  {name:<42}{median(own):>9.3f}{'' if own is first else ratio}", flush=True)


def statekeel(*words: object) -> int:
    """Run the command line, and give its peak memory in MB."""
    command = [sys.executable, "-m", "statekeel.cli", "evidence", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_maxrss // (10**6 if sys.platform == "darwin" else 10**3)


def logs(folder: Path, events: int) -> None:
    log, url, results = folder / "log.jsonl", f"sqlite:///{folder}/state.db", {}
    write_log(log, events)
    # First, because a child's peak starts from its parent's.
    print(
        f"\nPeak memory of `evidence rank FILE` on {events:,} events: {statekeel('rank', log)} MB"
    )

    def parse() -> None:
        with log.open() as file:
            for line in file:
                json.loads(line)

    def parse_and_count() -> None:
        ids, counts, sessions = set(), defaultdict(Counter), defaultdict(set)
        with log.open() as file:
            for line in map(json.loads, file):
                if line["evidenceId"] not in ids:
                    ids.add(line["evidenceId"])
                    counts[line["memoryId"]][line["kind"]] += 1
                    if line["kind"] != "correction" and len(sessions[line["memoryId"]]) < 3:
                        sessions[line["memoryId"]].add(line["event"]["sessionRef"])
        results["peer"] = {memory: (counts[memory], len(sessions[memory])) for memory in counts}

    def rank_log() -> None:
        results["log"] = evidence.ranked(evidence.aggregate(Logs([log]).lines()))

    def store(*, afresh: bool) -> None:
        for path in folder.glob("state.db*") if afresh else ():
            path.unlink()
        with connect(url) as db:
            assert Memories(db).add(Logs([log])).new == (events if afresh else 0)

    def rank_store() -> None:
        with connect(url) as db:
            assert evidence.ranked(Memories(db).tallies()) == results["log"]

    compare(
        f"{events:,} events",
        {
            "json.loads, and counting": parse_and_count,
            "json.loads alone": parse,
            "rank the log": rank_log,
            "rank the log, command line": partial(statekeel, "rank", log),
            "import": partial(store, afresh=True),
            "rank the store, newly opened": rank_store,
            "rank the store, command line": partial(statekeel, "rank", "--store", url),
            "import again": partial(store, afresh=False),
        },
    )
    ours = {memory: (Counter(t.counts), len(t.sessions)) for memory, t in results["log"]}
    assert ours == results["peer"]


def growth(folder: Path) -> None:
    url, ids = f"sqlite:///{folder}/growth.db", map(str, count())
    with connect(url) as db:
        past = (evidence.Evidence(next(ids), "seen", "old", "s", "", 0) for _ in range(100_000))
        Memories(db).add(past)

        def record(memory: str | None) -> None:
            session = Memories(db).session(next(ids))
            for _ in range(1_000):
                assert session.record(turn=next(ids), seen=[memory or next(ids)]).evidence

        compare(
            "Recording 1,000 turns",
            {
                "each for a new memory": partial(record, None),
                "for a memory with 100,000 events": partial(record, "old"),
            },
            rounds=7,
        )


def turns(folder: Path) -> None:
    import asyncio

    ids, memories = map(str, count()), [f"mem_{n:032x}" for n in range(10)]
    with connect(f"sqlite:///{folder}/turns.db") as db:
        driver = Memories(db)
        message = "That's not right, we moved the staging cluster last month."
        hits = [(memory, 0.5) for memory in memories]

        def blocking() -> None:
            for _ in range(30):
                session = driver.session(next(ids))
                for _ in range(10):
                    driver.rerank(hits)
                    receipt = session.observe(
                        message, turn=next(ids), seen=memories, cited=memories[:1]
                    )
                    assert receipt.corrected

        async def awaited() -> None:
            for _ in range(30):
                session = driver.session(next(ids))
                for _ in range(10):
                    await driver.rerank_async(hits)
                    receipt = await session.observe_async(
                        message, turn=next(ids), seen=memories, cited=memories[:1]
                    )
                    assert receipt.corrected

        compare(
            "300 turns, each over 10 memories",
            {"library": blocking, "library, async": lambda: asyncio.run(awaited())},
        )


def detection() -> None:
    prose = "We moved the cluster, and nothing is wrong. 这个配置对不对? 昨日は雨でした。"
    for title, unit in {"prose": prose, "open quotes": "“'a", "marks": "\u0301\u0316"}.items():
        text = unit * (10**6 // len(unit.encode()))
        compare(
            f"Detection, on {title}",
            {
                "100 kB, ten times": lambda t=text: [
                    evidence.count_phrases(t[: len(t) // 10]) for _ in range(10)
                ],
                "1 MB": partial(evidence.count_phrases, text),
            },
        )


if __name__ == "__main__":
    SCRATCH.mkdir(exist_ok=True)
    sizes = [int(word) for word in sys.argv[1:]] or [100_000, 1_000_000]
    for case in (*(partial(logs, events=size) for size in sizes), growth, turns):
        with tempfile.TemporaryDirectory(dir=SCRATCH.resolve()) as scratch:
            case(Path(scratch))
    detection()
