"""The PostgreSQL format. Released data has this shape: a change needs a migration.

Names are `bytea`, because `text` can't hold NUL. Keys lead with the stream, so that the tables can
be sharded by it.

A position is (`txid`, `seq`). Sequence values commit out of order, but a reader that stays below
its snapshot's `xmin` has seen every `txid` that it will ever see there. A long transaction may hold
an old id and append late, so a commit takes the greater of its own id and its stream's last.
"""

from typing import Final, LiteralString

FORMAT: Final = 1

SCHEMA: Final[LiteralString] = """
CREATE TABLE statekeel.format (
    version     integer PRIMARY KEY,
    identity    text NOT NULL,
    txid_base   bigint NOT NULL,
    txid_erased bigint NOT NULL
);
INSERT INTO statekeel.format VALUES (1, left(md5(gen_random_uuid()::text), 16), 0, 0);

CREATE TABLE statekeel.streams (
    name    bytea NOT NULL,
    machine text COLLATE "C" NOT NULL,
    life    bigint GENERATED ALWAYS AS IDENTITY,
    version bigint NOT NULL,
    phase   text COLLATE "C" NOT NULL,
    txid    bigint NOT NULL,
    attachments bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (machine, name)
);
CREATE INDEX streams_by_phase ON statekeel.streams (machine, phase, name);

CREATE TABLE statekeel.commits (
    name       bytea NOT NULL,
    machine    text COLLATE "C" NOT NULL,
    txid       bigint NOT NULL,
    seq        bigint GENERATED ALWAYS AS IDENTITY,
    checksum   bigint NOT NULL,
    version    bigint NOT NULL,
    command_id bytea,
    at_ms      bigint NOT NULL,
    revision   integer NOT NULL,
    phase      text NOT NULL,
    command    bytea NOT NULL,
    events     bytea NOT NULL,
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

CREATE TABLE statekeel.snapshots (
    name        bytea NOT NULL,
    machine     text COLLATE "C" NOT NULL,
    checksum    bigint NOT NULL,
    life        bigint NOT NULL,
    version     bigint NOT NULL,
    fingerprint text NOT NULL,
    state       bytea NOT NULL,
    PRIMARY KEY (machine, name)
);

-- A whole batch in one round trip. A conflict gives NULL rather than an error, which would abort a
-- host's transaction. So does a lock that isn't free within `patience`.
CREATE FUNCTION statekeel.append(batch jsonb, patience text) RETURNS bigint[]
LANGUAGE plpgsql SET lock_timeout = '250ms' AS $$
DECLARE
    a record;
    head record;
    lives bigint[] := '{}';
    own bigint := pg_current_xact_id()::text::bigint + (SELECT txid_base FROM statekeel.format);
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    PERFORM set_config('lock_timeout', patience, true);  -- The SET above restores it on return.
    FOR a IN
        SELECT decode(e->>0, 'base64') AS name, e->>1 AS machine, (e->2)::bigint AS life,
               (e->3)::bigint AS expected, (e->4)::bigint AS version, e->>5 AS phase,
               e->6 AS records, e->7 AS attachments
        FROM jsonb_array_elements(batch) e
    LOOP
        IF a.life = 0 AND a.expected = 0 THEN
            INSERT INTO statekeel.streams (name, machine, version, phase, txid)
            VALUES (a.name, a.machine, a.version, a.phase, own)
            RETURNING life, txid INTO head;
        ELSE
            UPDATE statekeel.streams
            SET version = a.version, phase = a.phase, txid = greatest(txid, own)
            WHERE name = a.name AND machine = a.machine AND life = a.life AND version = a.expected
            RETURNING life, txid INTO STRICT head;
        END IF;
        lives := lives || head.life;
        INSERT INTO statekeel.commits (
            name, machine, txid, checksum, version, command_id, at_ms, revision, phase,
            command, events
        )
        SELECT a.name, a.machine, head.txid, (r->0)::bigint, (r->1)::bigint,
               decode(r->>2, 'base64'), (r->3)::bigint, (r->4)::integer, r->>5,
               decode(r->>6, 'base64'), decode(r->>7, 'base64')
        FROM jsonb_array_elements(a.records) r;
        IF a.attachments <> '[]' THEN
            DELETE FROM statekeel.attachments
            WHERE name = a.name AND machine = a.machine AND key = ANY (ARRAY(
                SELECT decode(t->>0, 'base64') FROM jsonb_array_elements(a.attachments) t
            ));
            INSERT INTO statekeel.attachments
            SELECT a.name, a.machine, decode(t->>0, 'base64'), (t->1)::bigint,
                   decode(t->>2, 'base64')
            FROM jsonb_array_elements(a.attachments) t WHERE t->>2 IS NOT NULL;
            UPDATE statekeel.streams SET attachments = (
                SELECT count(*) FROM statekeel.attachments
                WHERE name = a.name AND machine = a.machine
            ) WHERE name = a.name AND machine = a.machine;
        END IF;
    END LOOP;
    RETURN lives;
EXCEPTION WHEN unique_violation OR no_data_found OR lock_not_available THEN
    RETURN NULL;
END $$;

-- The stream's row goes first. That waits for any writer, whose rows the later statements then see.
CREATE FUNCTION statekeel.erase(stream bytea, owner text) RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = '30s' AS $$
DECLARE
    latest bigint;
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    DELETE FROM statekeel.streams WHERE name = stream AND machine = owner
    RETURNING txid INTO latest;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    UPDATE statekeel.format SET txid_erased = latest WHERE txid_erased < latest;
    DELETE FROM statekeel.commits WHERE name = stream AND machine = owner;
    DELETE FROM statekeel.attachments WHERE name = stream AND machine = owner;
    DELETE FROM statekeel.snapshots WHERE name = stream AND machine = owner;
    RETURN true;
END $$;
"""

# A dump that is restored into another cluster meets lower transaction ids than it holds.
REBASE: Final[LiteralString] = """
WITH ids AS (
    SELECT greatest(txid_erased, (SELECT max(txid) FROM statekeel.commits)) AS highest, txid_base,
           pg_snapshot_xmin(pg_current_snapshot())::text::bigint AS oldest,
           pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS next
    FROM statekeel.format
)
SELECT highest + 1 - oldest FROM ids WHERE highest >= next + txid_base
"""
