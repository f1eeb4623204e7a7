"""Making sure that a key which an index doesn't have was never there.

A flipped bit in an index hides a key with no error: a stream would seem new, or a spent id fresh.
But the altered entry stays where it was, so the search that misses ends right beside it. It is
enough to compare the entries on either side with their rows. That misses only a flip that turns a
key into NULL, about one in a hundred, since SQLite then passes over the entry.
"""

from collections.abc import Iterable
from typing import Final

import apsw


def _query(table: str, first: str, second: str) -> str:
    entries = f"SELECT rowid AS row, {first}, {second} FROM {table} WHERE {second} IS NOT NULL"
    return f"""
    SELECT 1 FROM (
        SELECT * FROM ({entries} AND ({first}, {second}) > (?1, ?2) ORDER BY 2, 3 LIMIT 1)
        UNION ALL
        SELECT * FROM ({entries} AND ({first}, {second}) < (?1, ?2) ORDER BY 2 DESC, 3 DESC LIMIT 1)
    ) entry WHERE NOT EXISTS (
        SELECT 1 FROM {table} t NOT INDEXED
        WHERE t.rowid = row AND (t.{first}, t.{second}) = (entry.{first}, entry.{second})
    )
    """


_QUERIES: Final = {
    "streams": _query("streams", "machine", "name"),
    "commits": _query("commits", "stream", "command_id"),
    "receipts": _query("receipts", "stream", "command_id"),
    "attachments": _query("attachments", "stream", "key"),
}


def confirm_absent(
    connection: apsw.Connection, table: str, keys: Iterable[tuple[int | str, str]]
) -> None:
    """Raises `apsw.CorruptError` if the table's index may be hiding one of these keys."""
    if connection.executemany(_QUERIES[table], keys).get:
        raise apsw.CorruptError(f"the index of {table} doesn't match their rows")
