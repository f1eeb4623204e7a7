"""What the pages on the encoding and on storage say is so, for a reader who has only them."""

import json
import re
import shutil
import sys
from contextlib import closing
from hashlib import sha256
from zlib import crc32

import apsw

from statekeel import grade
from tests.docs.specs import FOLDER

KEPT = FOLDER.parents[1] / "tests/formats/1"
ENCODING = (FOLDER / "encoding.md").read_text()


def test_the_blank_characters_are_those_that_the_kernel_strips():
    listed = re.search(r"(?s)\*\*blank\*\*(.*?)Empty text", ENCODING)[1]
    ranges = re.findall(r"U\+(\w{4})(?:\N{EN DASH}(\w{4}))?", listed)
    blank = {n for low, high in ranges for n in range(int(low, 16), int(high or low, 16) + 1)}
    assert blank == {n for n in range(sys.maxunicode + 1) if not chr(n).strip()}


def test_the_examples_of_digests_are_right():
    assert grade.content_hash("\ufeffabc") == sha256(b"abc").hexdigest()
    assert f"`{grade.content_hash('abc')}`" in ENCODING
    assert f"`{crc32(b'abc'):08x}`" in ENCODING


def test_a_file_store_s_checksums_are_as_described():
    checksum, blobs = 0, []
    for line in (KEPT / "file/log.jsonl").read_bytes().splitlines():
        checksum = crc32(line[:-18], checksum)
        assert line[-18:] == b',"crc":"%08x"}' % checksum
        blobs += json.loads(line).get("attachments", {}).values()
    ((position, number, expected),) = blobs
    assert crc32((KEPT / f"file/attachments/{position}-{number}").read_bytes()) == expected


def test_a_sqlite_store_s_checksums_are_as_described(tmp_path):
    def crc(*parts):
        checksum = 0
        for part in parts:
            checksum = crc32(part if isinstance(part, bytes) else part.encode(), checksum)
        return checksum

    commit = "c.version || ' ' || at_ms || ' ' || revision || ' ' || c.phase || ' '"
    with closing(apsw.Connection(shutil.copy(KEPT / "sqlite.db", str(tmp_path)))) as db:
        assert (db.pragma("application_id"), db.pragma("user_version")) == (0x6B65656C, 1)
        for table, parts in {
            "commits": f"{commit}, coalesce(command_id, ''), command, events",
            "attachments": "key, content",
            "snapshots": "life || ' ' || c.version || ' ' || fingerprint, state",
        }.items():
            query = f"SELECT checksum, machine, ' ', name, {parts} FROM {table} c"
            rows = db.execute(f"{query} JOIN streams USING (life)").fetchall()
            assert [crc(*row[1:]) for row in rows] == [row[0] for row in rows] != []
