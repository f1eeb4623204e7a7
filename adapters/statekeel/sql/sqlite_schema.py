"""The SQLite file format. Released data has this shape: a change needs a migration.

A stream that has only receipts has a row with version 0, and no phase or tag. An erased commit
leaves a row of stream 0 with just its position and stamp, for followers to go on from.
"""

from typing import Final

APPLICATION_ID: Final = int.from_bytes(b"keel")
FORMAT: Final = 2
ERASED: Final = 0

_STREAMS: Final = """
CREATE TABLE streams (
    id          INTEGER PRIMARY KEY,
    machine     TEXT NOT NULL,
    name        TEXT NOT NULL,
    life        INTEGER NOT NULL DEFAULT 0,
    version     INTEGER NOT NULL DEFAULT 0,
    stamp       INTEGER NOT NULL DEFAULT 0,
    at_ms       INTEGER NOT NULL DEFAULT 0,
    phase       TEXT,
    wake_ms     INTEGER,
    busy        INTEGER NOT NULL DEFAULT 0,
    tag         TEXT,
    note        TEXT,
    attachments INTEGER NOT NULL DEFAULT 0,
    receipts    INTEGER NOT NULL DEFAULT 0,
    UNIQUE (machine, name)
) STRICT;
CREATE INDEX streams_by_phase ON streams (machine, phase, name) WHERE phase IS NOT NULL;
CREATE INDEX streams_by_tag ON streams (machine, tag, name) WHERE tag IS NOT NULL;
CREATE INDEX streams_by_wake ON streams (machine, busy, wake_ms, name) WHERE wake_ms IS NOT NULL;
CREATE INDEX streams_with_notes ON streams (machine, name) WHERE note IS NOT NULL;
"""

_RECEIPTS_AND_SNAPSHOTS: Final = """
CREATE TABLE receipts (
    stream     INTEGER NOT NULL,
    command_id TEXT NOT NULL,
    checksum   INTEGER NOT NULL,
    outcome    BLOB NOT NULL,
    UNIQUE (stream, command_id)
) STRICT;

CREATE TABLE snapshots (
    saved       INTEGER PRIMARY KEY,
    stream      INTEGER NOT NULL,
    checksum    INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    stamp       INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    state       BLOB NOT NULL,
    UNIQUE (stream, fingerprint)
) STRICT;
"""

SCHEMA: Final = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};

CREATE TABLE store (identity TEXT NOT NULL, migrated INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO store VALUES (lower(hex(randomblob(8))), 0);
{_STREAMS}
CREATE TABLE commits (
    position   INTEGER PRIMARY KEY,
    stream     INTEGER NOT NULL,
    seal       INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    command_id TEXT,
    at_ms      INTEGER NOT NULL,
    revision   INTEGER NOT NULL,
    phase      TEXT NOT NULL,
    command    BLOB NOT NULL,
    events     BLOB NOT NULL,
    stamp      INTEGER,
    definition INTEGER NOT NULL DEFAULT 0,
    work       BLOB NOT NULL DEFAULT x'',
    metadata   BLOB NOT NULL DEFAULT x'',
    UNIQUE (stream, version)
) STRICT;
CREATE UNIQUE INDEX commits_by_id ON commits (stream, command_id) WHERE command_id IS NOT NULL;

CREATE TABLE attachments (
    stream   INTEGER NOT NULL,
    key      TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    content  BLOB NOT NULL,
    UNIQUE (stream, key)
) STRICT;
{_RECEIPTS_AND_SNAPSHOTS}"""

# It runs as one transaction, and rewrites no commit. Every write of older code that is still
# connected names a column that has gone, or has too few values, and so fails. Indexes are rebuilt
# because SQLite before 3.55 left stray copies of their entries, which an erasure would miss.
MIGRATION: Final = f"""
PRAGMA user_version = {FORMAT};

ALTER TABLE store ADD migrated INTEGER NOT NULL DEFAULT 0;
UPDATE store SET migrated = (SELECT coalesce(max(position), 0) FROM commits);

ALTER TABLE commits RENAME life TO stream;
ALTER TABLE commits RENAME checksum TO seal;
ALTER TABLE commits ADD stamp INTEGER;
ALTER TABLE commits ADD definition INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commits ADD work BLOB NOT NULL DEFAULT x'';
ALTER TABLE commits ADD metadata BLOB NOT NULL DEFAULT x'';
ALTER TABLE attachments RENAME life TO stream;
REINDEX commits;
REINDEX attachments;

DROP INDEX streams_by_phase;
ALTER TABLE streams RENAME TO former_streams;
{_STREAMS}
INSERT INTO streams (id, machine, name, life, version, stamp, at_ms, phase, tag, attachments)
SELECT s.life, s.machine, s.name, coalesce(first.seal, 0), s.version, coalesce(last.seal, 0),
       coalesce(last.at_ms, 0), s.phase, '', s.attachments
FROM former_streams s
LEFT JOIN commits first ON (first.stream, first.version) = (s.life, 1)
LEFT JOIN commits last ON (last.stream, last.version) = (s.life, s.version);
DROP TABLE former_streams;

DROP TABLE snapshots;
{_RECEIPTS_AND_SNAPSHOTS}"""
