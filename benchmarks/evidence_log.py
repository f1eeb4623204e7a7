"""A generated evidence log, and the plain way of reading it. This imports nothing of statekeel."""

import json
import random
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import Place, Trial

MEMORIES = 1_000
SHARES = {"seen": 930, "read": 25, "cite": 25, "reuse": 5, "success": 10, "correction": 5}


def log_in(place: Place) -> Path:
    return Path(place.folder, "log.jsonl")


def write_log(trial: Trial) -> None:
    """Lines of dsh-auto-memory's shape and size. Memories are popular by Zipf's law."""
    path, events = log_in(trial), trial.documents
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


def parse(trial: Trial) -> None:
    lines = 0
    with trial.timing(1), log_in(trial.fixture).open() as file:
        for line in file:
            json.loads(line)
            lines += 1
    assert lines == trial.documents


def parse_and_count(trial: Trial) -> None:
    ids, counts, sessions = set(), defaultdict(Counter), defaultdict(set)
    with trial.timing(1), log_in(trial.fixture).open() as file:
        for line in map(json.loads, file):
            if line["evidenceId"] not in ids:
                ids.add(line["evidenceId"])
                counts[line["memoryId"]][line["kind"]] += 1
                if line["kind"] != "correction" and len(sessions[line["memoryId"]]) < 3:
                    sessions[line["memoryId"]].add(line["event"]["sessionRef"])
    assert sum(each.total() for each in counts.values()) == trial.documents
