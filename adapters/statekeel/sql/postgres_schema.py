"""The PostgreSQL format. Released data has this shape: a change needs a migration.

Names are `bytea`, because `text` can't hold NUL. A stream that has only receipts has a row with
version 0, and no phase or tag. An erased commit leaves a row of machine '' with just its position
and stamp, for followers to go on from.

A position is (`txid`, `seq`). Sequence values commit out of order, but a reader that stays below
its snapshot's `xmin` has seen every `txid` that it will ever see there. A long transaction may hold
an old id and append late, so a commit takes the greater of its own id and its stream's last.
"""

from typing import Final, LiteralString

FORMAT: Final = 2

# Each index on streams is partial, so that the planner never takes one for a look-up by name.
_INDEXES: Final[LiteralString] = """
CREATE INDEX streams_by_phase ON statekeel.streams (machine, phase, name) WHERE phase IS NOT NULL;
CREATE INDEX streams_by_tag ON statekeel.streams (machine, tag, name) WHERE tag IS NOT NULL;
CREATE INDEX streams_by_wake ON statekeel.streams (machine, busy, wake_ms, name)
    WHERE wake_ms IS NOT NULL;
CREATE INDEX streams_with_notes ON statekeel.streams (machine, name) WHERE note IS NOT NULL;
"""

_RECEIPTS: Final[LiteralString] = """
CREATE TABLE statekeel.receipts (
    name       bytea NOT NULL,
    machine    text COLLATE "C" NOT NULL,
    command_id bytea NOT NULL,
    checksum   bigint NOT NULL,
    outcome    bytea NOT NULL,
    PRIMARY KEY (machine, name, command_id)
);
"""

SCHEMA: Final[LiteralString] = f"""
CREATE TABLE statekeel.format (
    version       integer PRIMARY KEY,
    identity      text NOT NULL,
    txid_base     bigint NOT NULL,
    txid_migrated bigint NOT NULL,
    started       timestamptz
);
INSERT INTO statekeel.format VALUES (2, left(md5(gen_random_uuid()::text), 16), 0, 0);

CREATE TABLE statekeel.streams (
    name        bytea NOT NULL,
    machine     text COLLATE "C" NOT NULL,
    life        bigint NOT NULL DEFAULT 0,
    version     bigint NOT NULL DEFAULT 0,
    phase       text COLLATE "C",
    txid        bigint NOT NULL DEFAULT 0,
    attachments bigint NOT NULL DEFAULT 0,
    receipts    bigint NOT NULL DEFAULT 0,
    stamp       bigint NOT NULL DEFAULT 0,
    at_ms       bigint NOT NULL DEFAULT 0,
    wake_ms     bigint,
    busy        boolean NOT NULL DEFAULT false,
    tag         text COLLATE "C",
    note        bytea,
    PRIMARY KEY (machine, name)
) WITH (fillfactor = 85);
{_INDEXES}
CREATE TABLE statekeel.commits (
    name       bytea NOT NULL,
    machine    text COLLATE "C" NOT NULL,
    txid       bigint NOT NULL,
    seq        bigint GENERATED ALWAYS AS IDENTITY,
    seal       bigint NOT NULL,
    version    bigint NOT NULL,
    command_id bytea,
    at_ms      bigint NOT NULL,
    revision   integer NOT NULL,
    phase      text NOT NULL,
    command    bytea NOT NULL,
    events     bytea NOT NULL,
    stamp      bigint,
    definition bigint NOT NULL DEFAULT 0,
    work       bytea NOT NULL DEFAULT '',
    metadata   bytea NOT NULL DEFAULT '',
    PRIMARY KEY (machine, name, version)
);
CREATE UNIQUE INDEX commits_by_id ON statekeel.commits (machine, name, command_id)
    WHERE command_id IS NOT NULL;
CREATE INDEX commits_by_position ON statekeel.commits (txid, seq);

CREATE TABLE statekeel.attachments (
    name     bytea NOT NULL,
    machine  text COLLATE "C" NOT NULL,
    key      bytea NOT NULL,
    checksum bigint NOT NULL,
    content  bytea NOT NULL,
    PRIMARY KEY (machine, name, key)
);
{_RECEIPTS}
CREATE TABLE statekeel.snapshots (
    name        bytea NOT NULL,
    machine     text COLLATE "C" NOT NULL,
    checksum    bigint NOT NULL,
    life        bigint NOT NULL,
    version     bigint NOT NULL,
    fingerprint text NOT NULL,
    state       bytea NOT NULL,
    stamp       bigint NOT NULL,
    saved       timestamptz NOT NULL,
    PRIMARY KEY (machine, name, fingerprint)
);
"""

# It runs as one transaction, and rewrites no commit. Tables are altered and not made anew, so that
# they keep their grants. Older code that is still connected calls functions that have gone, or
# names a column that has, and so fails.
MIGRATION: Final[LiteralString] = f"""
ALTER TABLE statekeel.format ADD started timestamptz;
LOCK statekeel.streams, statekeel.commits, statekeel.attachments, statekeel.snapshots;
DROP FUNCTION statekeel.append, statekeel.erase;

ALTER TABLE statekeel.format RENAME txid_erased TO txid_migrated;
UPDATE statekeel.format
SET version = 2, txid_migrated = greatest(txid_migrated, (SELECT max(txid) FROM statekeel.commits));

ALTER TABLE statekeel.commits RENAME checksum TO seal;
ALTER TABLE statekeel.commits
    ADD stamp bigint,
    ADD definition bigint NOT NULL DEFAULT 0,
    ADD work bytea NOT NULL DEFAULT '',
    ADD metadata bytea NOT NULL DEFAULT '';

DROP INDEX statekeel.streams_by_phase;
ALTER TABLE statekeel.streams ALTER life DROP IDENTITY;
ALTER TABLE statekeel.streams
    SET (fillfactor = 85),
    ALTER life SET DEFAULT 0,
    ALTER version SET DEFAULT 0,
    ALTER phase DROP NOT NULL,
    ALTER txid SET DEFAULT 0,
    ADD receipts bigint NOT NULL DEFAULT 0,
    ADD stamp bigint NOT NULL DEFAULT 0,
    ADD at_ms bigint NOT NULL DEFAULT 0,
    ADD wake_ms bigint,
    ADD busy boolean NOT NULL DEFAULT false,
    ADD tag text COLLATE "C",
    ADD note bytea;
UPDATE statekeel.streams s SET tag = '', (life, stamp, at_ms) = (
    SELECT coalesce(max(seal) FILTER (WHERE c.version = 1), 0),
           coalesce(max(seal) FILTER (WHERE c.version = s.version), 0),
           coalesce(max(c.at_ms) FILTER (WHERE c.version = s.version), 0)
    FROM statekeel.commits c
    WHERE (c.machine, c.name) = (s.machine, s.name) AND c.version = ANY (ARRAY[1, s.version])
);
{_INDEXES}
TRUNCATE statekeel.snapshots;
ALTER TABLE statekeel.snapshots
    ADD stamp bigint NOT NULL,
    ADD saved timestamptz NOT NULL,
    DROP CONSTRAINT snapshots_pkey,
    ADD PRIMARY KEY (machine, name, fingerprint);
{_RECEIPTS}"""

# What the migration has made goes to the tables' owner, and those who could use attachments can
# use receipts.
HAND_OVER: Final[LiteralString] = """
DO $$
DECLARE
    model pg_class := (SELECT c FROM pg_class c WHERE oid = 'statekeel.attachments'::regclass);
    item record;
BEGIN
    EXECUTE format('ALTER TABLE statekeel.receipts OWNER TO %s', model.relowner::regrole);
    FOR item IN SELECT * FROM aclexplode(model.relacl) LOOP
        EXECUTE format(
            'GRANT %s ON statekeel.receipts TO %s', item.privilege_type,
            CASE item.grantee WHEN 0 THEN 'PUBLIC' ELSE item.grantee::regrole::text END
        );
    END LOOP;
    FOR item IN SELECT oid FROM pg_proc WHERE pronamespace = model.relnamespace AND proname IN (
        'txid_base', 'settle', 'begin_write', 'move_head', 'append_one', 'spent', 'append',
        'erase_stream'
    ) LOOP
        EXECUTE format(
            'ALTER FUNCTION %s OWNER TO %s', item.oid::regprocedure, model.relowner::regrole
        );
    END LOOP;
END $$;
"""
