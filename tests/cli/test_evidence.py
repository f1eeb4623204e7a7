import json
import time

import pytest

from statekeel.drivers.evidence import Logs, Memories
from statekeel.host import connect

A, B = "mem_" + "a" * 32, "mem_" + "b" * 32


def line(id_, kind="seen", memory=A, session="s1", ts=1_000, **more):
    event = {"sessionRef": session, "ts": ts, "eventSeq": 1}
    fields = {"evidenceId": id_, "kind": kind, "memoryId": memory, "workspaceRef": "w"}
    return json.dumps({**fields, "event": event, "note": "部署", **more}, ensure_ascii=False)


def counts(**some):
    return dict.fromkeys(("seen", "read", "cite", "reuse", "success", "correction"), 0) | some


LOG = [
    line("1"),
    line("2", "cite", session="s2"),
    line("3", "correction", session="s3"),
    line("4", "success", B),
    line("1", recordedAt=5),
]
RANKED = [
    {"memory_id": B, "counts": counts(success=1), "sessions": 1, "importance": 0.5875},
    {
        "memory_id": A,
        "counts": counts(seen=1, cite=1, correction=1),
        "sessions": 2,
        "importance": 0.35,
    },
]


def test_a_log_ranks_the_same_stored_or_not_in_any_order_and_imported_twice(project):
    project.write("a.jsonl", "\n".join(LOG))
    project.write("b.jsonl", "\ufeff" + "\r\n\r\n".join(reversed(LOG)))
    assert project.json("evidence", "rank", "b.jsonl") == RANKED
    assert not (project.folder / ".statekeel").exists()
    assert project("evidence", "import", "a.jsonl") == "imported: 4, repeated: 1, skipped: 0\n"
    assert project.json("evidence", "import", "b.jsonl", "-", stdin=LOG[0]) == [
        {"imported": 0, "repeated": 6, "skipped": 0}
    ]
    assert project.json("evidence", "rank") == RANKED
    assert project("evidence", "rank", "--top", "1").splitlines()[1].split() == (
        [B, "0.587500", *"1000010"]
    )


def test_unusable_lines_are_reported_by_number_and_the_rest_is_read(project):
    project.write("log.jsonl", f"{LOG[0][:30]}\n\n{LOG[3]}\n{line('5', 'liked')}\n")
    assert project("evidence", "import", "log.jsonl") == "imported: 1, repeated: 0, skipped: 2\n"
    assert "log.jsonl:1: skipped" in project.err
    assert "log.jsonl:4: skipped: Invalid enum value 'liked' - at `$.kind`" in project.err
    assert [row.get("line") for row in project.json("evidence", "import", "log.jsonl")] == [
        1,
        4,
        None,
    ]
    assert project.json("evidence", "rank", "log.jsonl") == RANKED[:1]
    assert project.err.endswith("skipped: 2\n")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (line("").encode(), "$.evidenceId"),
        (line("9", memory="m" * 257).encode(), "$.memoryId"),
        (line("9", ts="1").encode(), "$.event.ts"),
        (line("9", ts=-1).encode(), "$.event.ts"),
        (line("9", ts=2**53).encode(), "$.event.ts"),
        (line("9", "x" * 9_999).encode(), "$.kind"),
        (line("9").encode("gbk"), "not UTF-8"),
        (line("@").encode().replace(b"@", b"\\ud800"), "JSON"),
        (line("9", note="x" * 3 * 2**20).encode(), "limited to"),
        (b'{"a":' + b"[" * 200_000, "nested too deeply"),
        (b"[]", "Expected `object`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_spoils_only_itself(tmp_path, bad, cause):
    (tmp_path / "log").write_bytes(b"\n".join([LOG[0].encode(), bad, LOG[1].encode(), b"?"]))
    skips = []
    assert [piece.id for piece in Logs([tmp_path / "log"], skips.append)] == ["1", "2"]
    assert [skip.line for skip in skips] == [2, 4]
    assert cause in skips[0].cause
    assert len(skips[0].cause) <= 160


def test_bad_input_gets_one_line_and_makes_no_store(project):
    project.write("empty.jsonl", "\n")
    project.write("log.jsonl", LOG[0])
    for words, cause in {
        "import empty.jsonl": "empty.jsonl: no line is evidence",
        "rank empty.jsonl": "empty.jsonl: no line is evidence",
        "import log.jsonl absent": "absent: No such file",
        "import log.jsonl docs": "docs: Is a directory",
        "rank": "no store",
        "rank log.jsonl --store memory:": "not both",
        "explain m --store memory:": "no evidence about 'm'",
    }.items():
        assert cause in project.refuses("evidence", *words.split())


def test_explain_shows_the_terms_and_what_each_correction_was_attributed_to(project):
    project.write("log.jsonl", "\n".join(LOG))
    project("evidence", "import", "log.jsonl")
    with connect(f"sqlite:///{project.folder}/.statekeel/state.db") as db:
        chat = Memories(db).session("s1")
        (read,) = chat.record(turn="1", read=[A], at_ms=60_000).evidence
        (first,) = chat.observe("不对", turn="2", at_ms=300_000).evidence
        (second,) = chat.observe(f"{A} is wrong", turn="3", at_ms=900_000).evidence
    assert [" ".join(row.split()) for row in project("evidence", "explain", A).splitlines()] == [
        f"{A}: seen 1, read 1, cite 1, reuse 0, success 0, correction 3",
        "TERM VALUE FROM",
        "base +0.500000",
        "sessions +0.100000 0.15 * 2/3",
        "uses +0.000000 0.15 * 0/4",
        "corrections -0.300000 -0.5 * 3/5",
        "importance 0.300000",
        "",
        "CORRECTED ID SESSION ATTRIBUTED TO",
        "1970-01-01T00:00:01Z 3 s3 not recorded (imported)",
        f"1970-01-01T00:05:00Z {first.id} s1 a read 240 s before ({read.id})",
        f"1970-01-01T00:15:00Z {second.id} s1 its id in the message",
    ]
    (told,) = project.json("evidence", "explain", A)
    assert told["terms"] == {"base": 0.5, "sessions": 0.1, "uses": 0, "corrections": -0.3}
    assert told["corrections"][1]["cause"] == {
        "by": "read",
        "evidence_id": read.id,
        "at_ms": 60_000,
    }
    assert "problems: 0" in project("store", "verify", "--machine", "statekeel.evidence:TALLY")
    project("audit", "evidence")


def test_days_leave_out_older_evidence_and_ids_stay_text(project):
    today = line("9", "read", "\x1b[2J", ts=time.time_ns() // 10**6)
    project.write("log.jsonl", "\n".join([*LOG, today]))
    project("evidence", "import", "log.jsonl")
    table = project("evidence", "rank", "--days", "1")
    assert table == project("evidence", "rank", "log.jsonl", "--days", "1")
    assert [row.split()[0] for row in table.splitlines()] == ["MEMORY", "\\x1b[2J"]
    assert project.json("evidence", "explain", A, "--days", "1")[0]["importance"] == 0.5


def test_a_correction_is_retracted_by_the_id_that_explain_shows(project):
    project.write("log.jsonl", "\n".join(LOG))
    project("evidence", "import", "log.jsonl")
    assert project("evidence", "retract", A, "3") == f"{A}: retracted 3, importance: 0.600000\n"
    assert project.json("evidence", "retract", A, "3")[0]["retracted"] is False
    assert "no correction with the id '2'" in project.refuses("evidence", "retract", A, "2")
