"""Stemmed BM25, by an FTS5 index in memory. It is the same index whichever store has the text."""

from collections.abc import Sequence
from typing import Final

import apsw

from statekeel.drivers.continuity.search.scripts import indexable
from statekeel.drivers.continuity.search.terms import Query, parse

_WORDS: Final = ["remove_diacritics", "2", "categories", "L* N* M* Co"]
_SCHEMA: Final = """
PRAGMA secure_delete = ON;
CREATE VIRTUAL TABLE records USING fts5(
    text, content = '', tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
"""
_INSERT: Final = "INSERT INTO records(rowid, text) VALUES (?, ?)"
_DELETE: Final = "INSERT INTO records(records, rowid, text) VALUES ('delete', ?, ?)"


class Keywords:
    """Texts, each known by its position. Only one thread may use it at a time."""

    def __init__(self) -> None:
        self._connection = apsw.Connection(":memory:")
        self._connection.execute(_SCHEMA).fetchall()
        self._words = self._connection.fts5_tokenizer("unicode61", _WORDS)
        self._stems = self._connection.fts5_tokenizer("porter", ["unicode61", *_WORDS])
        self._texts: Sequence[str] = ()
        self._first_row = 0

    def hold(self, texts: Sequence[str], evicted: int) -> None:
        """Hold these and no others. Only what differs past the first `evicted` is indexed anew."""
        old, first = self._texts, self._first_row + evicted
        pairs = enumerate(zip(old[evicted:], texts, strict=False))
        kept = next((at for at, (a, b) in pairs if a != b), min(len(old) - evicted, len(texts)))
        gone = (
            *enumerate(old[:evicted], self._first_row),
            *enumerate(old[evicted + kept :], first + kept),
        )
        with self._connection:
            for rows, statement in (
                (gone, _DELETE),
                (enumerate(texts[kept:], first + kept), _INSERT),
            ):
                self._connection.executemany(statement, ((n, indexable(t)) for n, t in rows))
        self._texts, self._first_row = texts, first

    def purge(self) -> None:
        """Deleted terms stay until the index is merged. FTS5's secure-delete is far slower."""
        self._connection.execute("INSERT INTO records(records) VALUES ('optimize')")

    def parse(self, text: str) -> Query:
        return parse(text, self.words, self.stems)

    def words(self, text: str) -> Sequence[str]:
        return _tokens(self._words, text)

    def stems(self, text: str) -> Sequence[str]:
        return _tokens(self._stems, text)

    def scores(self, phrase: str) -> list[tuple[int, float]]:
        return list(self._match("rowid - :first, -bm25(records)", phrase))

    def holders(self, phrase: str) -> list[int]:
        return [position for (position,) in self._match("rowid - :first", phrase)]

    def count(self, phrase: str) -> int:
        return int(self._match("count(*)", phrase).get)

    def _match(self, columns: str, phrase: str) -> apsw.Cursor:
        # Between quotes, FTS5 takes everything for text.
        quoted = '"' + phrase.replace('"', '""') + '"'
        values: dict[str, str | int] = {"phrase": quoted, "first": self._first_row}
        return self._connection.execute(f"SELECT {columns} FROM records(:phrase)", values)


def _tokens(tokenizer: apsw.FTS5Tokenizer, text: str) -> list[str]:
    reason = apsw.FTS5_TOKENIZE_QUERY
    tokens = tokenizer(text.encode(), reason, None, include_offsets=False, include_colocated=False)
    return [*map(str, tokens)]
