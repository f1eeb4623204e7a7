"""Reading a SQLite file through a temporary copy, where reading it in place would alter it."""

import os
from contextlib import closing
from urllib.parse import quote

import apsw

from statekeel.sql.sqlite_schema import APPLICATION_ID
from statekeel.store.waiting import Locked


def copy_if_needed(path: str) -> apsw.Connection | None:
    """A nameless copy of a store that has format 1, or that lies where SQLite can't make its log.

    It is None for any other file. Raises `Locked` if a writer may have torn the copy.
    """
    before = _activity(path)
    has_no_log = not (before[0] or os.access(os.path.dirname(path), os.W_OK))
    uri = f"file://{quote(os.fsencode(path))}?immutable={has_no_log:d}"
    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI
    with closing(apsw.Connection(uri, flags=flags)) as source:
        application, version = source.pragma("application_id"), source.pragma("user_version")
        if application != APPLICATION_ID or not (has_no_log or version == 1):
            return None
        copy = apsw.Connection("")
        with copy.backup("main", source, "main") as backup:
            backup.step()
    # An immutable file is read without locks, and another user may be allowed to write to it.
    if has_no_log and _activity(path) != before:
        copy.close()
        raise Locked
    return copy


def _activity(path: str) -> tuple[bool, int]:
    """Whether the file has a log, and when it last changed."""
    return os.access(f"{path}-wal", os.F_OK), os.stat(path).st_mtime_ns
