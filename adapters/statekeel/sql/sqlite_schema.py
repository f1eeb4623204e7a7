"""The SQLite file format. Released data has this shape: a change needs a migration."""

from typing import Final

APPLICATION_ID: Final = int.from_bytes(b"keel")
FORMAT: Final = 1

SCHEMA: Final = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};

CREATE TABLE store (identity TEXT NOT NULL) STRICT;
INSERT INTO store VALUES (lower(hex(randomblob(8))));

CREATE TABLE streams (
    life    INTEGER PRIMARY KEY AUTOINCREMENT,
    machine TEXT NOT NULL,
    name    TEXT NOT NULL,
    version INTEGER NOT NULL,
    phase   TEXT NOT NULL,
    attachments INTEGER NOT NULL,
    UNIQUE (machine, name)
) STRICT;
CREATE INDEX streams_by_phase ON streams (machine, phase, name);

CREATE TABLE commits (
    position   INTEGER PRIMARY KEY,
    life       INTEGER NOT NULL,
    checksum   INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    command_id TEXT,
    at_ms      INTEGER NOT NULL,
    revision   INTEGER NOT NULL,
    phase      TEXT NOT NULL,
    command    BLOB NOT NULL,
    events     BLOB NOT NULL,
    UNIQUE (life, version)
) STRICT;
CREATE UNIQUE INDEX commits_by_id ON commits (life, command_id) WHERE command_id IS NOT NULL;

CREATE TABLE attachments (
    life     INTEGER NOT NULL,
    key      TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    content  BLOB NOT NULL,
    UNIQUE (life, key)
) STRICT;

CREATE TABLE snapshots (
    life        INTEGER PRIMARY KEY,
    checksum    INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    state       BLOB NOT NULL
) STRICT;
"""
