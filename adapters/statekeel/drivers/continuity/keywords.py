"""Stemmed BM25, by an FTS5 index in memory. It is the same index whichever store has the text."""

from collections.abc import Mapping, Sequence
from typing import Final

import apsw

from statekeel.drivers.continuity.terms import Query, indexable, parse

_WORDS: Final = ["remove_diacritics", "2", "categories", "L* N* M* Co"]
# It holds no copy of the text, and a deleted record's terms are overwritten at once.
_SCHEMA: Final = """
PRAGMA secure_delete = ON;
CREATE VIRTUAL TABLE records USING fts5(
    text, content = '', tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
INSERT INTO records(records, rank) VALUES ('secure-delete', 1);
"""


class Keywords:
    """Texts by id. Only one thread may use it at a time."""

    def __init__(self) -> None:
        self._connection = apsw.Connection(":memory:")
        self._connection.execute(_SCHEMA).fetchall()
        self._words = self._connection.fts5_tokenizer("unicode61", _WORDS)
        self._stems = self._connection.fts5_tokenizer("porter", ["unicode61", *_WORDS])
        self._rows: dict[str, tuple[int, str]] = {}
        self._positions: dict[int, int] = {}
        self._last_row = 0

    def hold(self, texts: Mapping[str, str]) -> None:
        """Hold these and no others. Each is known by its position among them."""
        kept = {id_: row for id_, row in self._rows.items() if texts.get(id_) == row[1]}
        gone = [row for id_, row in self._rows.items() if id_ not in kept]
        lacking = [id_ for id_ in texts if id_ not in kept]
        new = {id_: (row, texts[id_]) for row, id_ in enumerate(lacking, self._last_row + 1)}
        with self._connection:
            for rows, statement in (
                (gone, "INSERT INTO records(records, rowid, text) VALUES ('delete', ?, ?)"),
                (new.values(), "INSERT INTO records(rowid, text) VALUES (?, ?)"),
            ):
                self._connection.executemany(statement, ((n, indexable(t)) for n, t in rows))
        self._rows, self._last_row = kept | new, self._last_row + len(new)
        self._positions = {self._rows[id_][0]: position for position, id_ in enumerate(texts)}

    def parse(self, text: str) -> Query:
        return parse(text, self.words, self.stems)

    def words(self, text: str) -> Sequence[str]:
        return _tokens(self._words, text)

    def stems(self, text: str) -> Sequence[str]:
        return _tokens(self._stems, text)

    def scores(self, phrase: str) -> dict[int, float]:
        rows = self._match("rowid, -bm25(records)", phrase)
        positions = self._positions
        return {positions[row]: score for row, score in rows}

    def holders(self, phrase: str) -> list[int]:
        return [self._positions[row] for (row,) in self._match("rowid", phrase)]

    def count(self, phrase: str) -> int:
        return int(self._match("count(*)", phrase).get)

    def _match(self, columns: str, phrase: str) -> apsw.Cursor:
        # Between quotes, FTS5 takes everything for text.
        quoted = '"' + phrase.replace('"', '""') + '"'
        return self._connection.execute(f"SELECT {columns} FROM records(?)", (quoted,))


def _tokens(tokenizer: apsw.FTS5Tokenizer, text: str) -> list[str]:
    tokens = tokenizer(text.encode(), apsw.FTS5_TOKENIZE_QUERY, None)
    return [str(token[-1]) for token in tokens]
