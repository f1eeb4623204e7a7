"""What must be true after any faults. It reads the stored formats itself, without statekeel."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from statekeel.host.urls import local_path
from tests.postgres import sql
from tests.soak.client import CAP, moves_of


def stored(url):
    """Each commit's command id, amount and stated balance before, by stream and version."""
    if url.startswith("file:"):
        text = Path(local_path(url), "log.jsonl").read_text()
        lines = [json.loads(line) for line in text.splitlines(keepends=True) if line[-1] == "\n"]
        while lines[-1].get("position", 0) < lines[-1].get("batch", [0, 0])[1]:
            lines.pop()  # Its batch is being written, or was torn by a kill.
        rows = [(n["stream"], n["version"], n["id"], n["events"]) for n in lines if "events" in n]
    elif url.startswith("sqlite:"):
        query = (
            "SELECT name, c.version, command_id, events FROM commits c JOIN streams ON id = stream"
        )
        with closing(sqlite3.connect(local_path(url), timeout=60)) as connection:
            rows = [(*row[:3], json.loads(row[3])) for row in connection.execute(query)]
    else:
        found = sql(url, "SELECT name, version, command_id, events FROM statekeel.commits")
        rows = [
            (name.decode(), v, id_.decode(), json.loads(events)) for name, v, id_, events in found
        ]
    return {(s, v): (id_, event["amount"], int(event["note"])) for s, v, id_, (event,) in rows}


def check_history(commits):
    """Returns each stream's balances by version."""
    balances, by_id = defaultdict(lambda: [0]), defaultdict(list)
    for (stream, version), (command_id, amount, before) in sorted(commits.items()):
        assert version == len(balances[stream]), "a commit is missing"
        assert before == balances[stream][-1], "a command was decided on a wrong state"
        assert before + amount >= 0, "an account was overdrawn"
        balances[stream].append(before + amount)
        by_id[command_id].append((stream, amount))
    for command_id, moves in by_id.items():
        assert moves == sorted(moves_of(command_id)), "a command landed twice, or in part"
    assert sum(each[-1] for each in balances.values()) <= CAP, "the joint limit was broken"
    return balances


def check_notes(notes, commits, undone, outages):
    """`undone` has the spans from each backup's start to its restore's end."""

    def overlaps(note, spans):
        return any(note["began"] <= end and start <= note["ended"] for start, end in spans)

    balances, landed = check_history(commits), {command_id for command_id, _, _ in commits.values()}
    for note in notes:
        assert not note["swallowed"], f"an interrupt was swallowed: {note}"
        assert note.get("total", 0) <= CAP, f"a batch read a total that never was: {note}"
        if "error" in note:
            assert note["error"] != "Damaged", note
            assert overlaps(note, outages), f"an error with no cause: {note}"
        elif overlaps(note, undone):
            continue
        elif note.get("versions"):
            for (stream, _), version in zip(moves_of(note["id"]), note["versions"], strict=True):
                found = commits.get((stream, version), [None])[0]
                assert found == note["id"], f"an acknowledged command was lost or moved: {note}"
        elif "versions" in note:
            assert note["id"] not in landed, f"a refused command landed after all: {note}"
        elif "read" in note:
            stream, version, balance = note["read"]
            assert balances[stream][version] == balance, f"a read gave a wrong state: {note}"
