"""The functions that write to a PostgreSQL store. They are part of its format."""

from typing import Final, LiteralString

FUNCTIONS: Final[LiteralString] = """
-- What is added to a transaction's id to give a commit's txid. A dump that is restored into another
-- cluster meets lower ids than it holds, so the base is worked out anew whenever the server isn't
-- the one that it was settled for. A standby, and a prepared transaction, go by the stored one.
CREATE FUNCTION statekeel.txid_base() RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
    f statekeel.format;
BEGIN
    SELECT * INTO f FROM statekeel.format;
    IF f.started = pg_postmaster_start_time() OR pg_is_in_recovery() THEN
        RETURN f.txid_base;
    ELSIF EXISTS (SELECT FROM pg_prepared_xacts WHERE database = current_database()) THEN
        RETURN f.txid_base;
    END IF;
    RETURN greatest(
        f.txid_base,
        greatest(f.txid_migrated, (SELECT max(txid) FROM statekeel.commits))
            + 1 - pg_snapshot_xmin(pg_current_snapshot())::text::bigint
    );
END $$;

-- Stores the base for this server. It has its owner's rights, since any writer may be the first.
CREATE FUNCTION statekeel.settle() RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF current_setting('transaction_read_only') = 'off' THEN
        UPDATE statekeel.format
        SET txid_base = statekeel.txid_base(), started = pg_postmaster_start_time()
        WHERE started IS DISTINCT FROM pg_postmaster_start_time();
    END IF;
    RETURN (SELECT txid_base FROM statekeel.format);
END $$;

-- Makes the commit durable whatever the server's default is, and returns its txid.
CREATE FUNCTION statekeel.begin_write() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    base bigint;
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    SELECT txid_base INTO base FROM statekeel.format WHERE started = pg_postmaster_start_time();
    RETURN coalesce(base, statekeel.settle()) + pg_current_xact_id()::text::bigint;
END $$;

-- Moves a stream's head if it is still at the base, which also locks it. Returns the txid for its
-- commits and its count of receipts, or NULLs.
CREATE FUNCTION statekeel.move_head(
    _machine text, _name bytea, _base_version bigint, _base_stamp bigint, _life bigint,
    _version bigint, _stamp bigint, _at_ms bigint, _phase text,
    _wake_ms bigint, _busy boolean, _tag text, _note bytea,
    INOUT _txid bigint, OUT _receipts bigint
) LANGUAGE plpgsql AS $$
BEGIN
    IF _base_version = 0 AND _base_stamp = 0 THEN
        INSERT INTO statekeel.streams AS s
            (machine, name, life, version, stamp, at_ms, phase, wake_ms, busy, tag, note, txid)
        VALUES (_machine, _name, _life, _version, _stamp, _at_ms, _phase,
                _wake_ms, _busy, _tag, _note, _txid)
        ON CONFLICT (machine, name) DO UPDATE
        SET (life, version, stamp, at_ms, phase, wake_ms, busy, tag, note, txid) =
            (_life, _version, _stamp, _at_ms, _phase, _wake_ms, _busy, _tag, _note, _txid)
        WHERE s.version = 0
        RETURNING txid, receipts INTO _txid, _receipts;
    ELSE
        UPDATE statekeel.streams
        SET (version, stamp, at_ms, phase, wake_ms, busy, tag, note, txid) = (
            _version, _stamp, _at_ms, _phase, _wake_ms, _busy, _tag, _note, greatest(txid, _txid)
        )
        WHERE machine = _machine AND name = _name
            AND version = _base_version AND stamp = _base_stamp
        RETURNING txid, receipts INTO _txid, _receipts;
    END IF;
END $$;

-- One commit and nothing else, as a transaction of its own. Until its last statement it has nothing
-- to undo, so it needs no subtransaction. Returns false after a conflict, or raises 23505 or 55P03.
CREATE FUNCTION statekeel.append_one(
    _machine text, _name bytea, _base_stamp bigint,
    _seal bigint, _version bigint, _id bytea, _at_ms bigint, _revision integer, _phase text,
    _command bytea, _events bytea, _stamp bigint, _definition bigint, _work bytea, _metadata bytea,
    _wake_ms bigint, _busy boolean, _tag text, _note bytea
) RETURNS boolean LANGUAGE plpgsql SET lock_timeout = '250ms' AS $$
DECLARE
    head record;
BEGIN
    -- A client's retry is routine, and as a unique violation it would be in the server's log.
    IF _version > 1 AND _id IS NOT NULL THEN
        PERFORM FROM statekeel.commits
        WHERE machine = _machine AND name = _name AND command_id = _id;
        IF FOUND THEN
            RETURN false;
        END IF;
    END IF;
    head := statekeel.move_head(
        _machine, _name, _version - 1, _base_stamp, _stamp, _version, _stamp, _at_ms, _phase,
        _wake_ms, _busy, _tag, _note, statekeel.begin_write()
    );
    IF head._receipts IS NULL THEN
        RETURN false;
    ELSIF head._receipts > 0 THEN
        PERFORM FROM statekeel.receipts
        WHERE machine = _machine AND name = _name AND command_id = _id;
        IF FOUND THEN
            RAISE unique_violation USING MESSAGE = 'statekeel: a command was sent again';
        END IF;
    END IF;
    INSERT INTO statekeel.commits (
        machine, name, txid, seal, version, command_id, at_ms, revision, phase, command, events,
        stamp, definition, work, metadata
    ) VALUES (
        _machine, _name, head._txid, _seal, _version, _id, _at_ms, _revision, _phase, _command,
        _events, _stamp, _definition, _work, _metadata
    );
    RETURN true;
END $$;

-- The numbers of the streams in which one of these ids is spent.
CREATE FUNCTION statekeel.spent(machines text[], names bytea[], streams bigint[], ids bytea[])
RETURNS bigint[] LANGUAGE plpgsql AS $$
BEGIN
    RETURN ARRAY(
        SELECT DISTINCT n FROM unnest(streams, ids) AS wanted (n, id), LATERAL (
            SELECT FROM statekeel.commits
            WHERE machine = machines[n] AND name = names[n] AND command_id = id
            UNION ALL SELECT FROM statekeel.receipts
            WHERE machine = machines[n] AND name = names[n] AND command_id = id
            LIMIT 1
        ) spent
    );
END $$;

-- Any batch, in one round trip. Returns the numbers of the streams that conflict, and then writes
-- nothing. That is no error, which would abort a host's transaction. A stream that isn't free
-- within `lock_wait` conflicts too.
CREATE FUNCTION statekeel.append(
    lock_wait text,
    -- For each stream. Its new version is NULL if it has no commits.
    machines text[], names bytea[], base_versions bigint[], base_stamps bigint[], writes boolean[],
    lives bigint[], versions bigint[], stamps bigint[], times bigint[], phases text[],
    wake_times bigint[], busies boolean[], tags text[], notes bytea[],
    -- For each commit, attachment and receipt. The first array has the number of its stream.
    c_streams bigint[], c_seals bigint[], c_versions bigint[], c_ids bytea[], c_times bigint[],
    c_revisions bigint[], c_phases text[], c_commands bytea[], c_events bytea[], c_stamps bigint[],
    c_definitions bigint[], c_works bytea[], c_metadata bytea[],
    a_streams bigint[], a_keys bytea[], a_checksums bigint[], a_contents bytea[],
    r_streams bigint[], r_ids bytea[], r_checksums bigint[], r_outcomes bytea[]
) RETURNS bigint[]
LANGUAGE plpgsql SET lock_timeout = '250ms'
-- A plan that is made while the tables are small must use their indexes once they are large.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    own bigint;
    head record;
    moved record;
    made boolean;
    target integer;
    low integer := 1;  -- The streams from `low` to `high` are those being locked.
    high integer := 0;
    txids bigint[];
    has_receipts boolean := cardinality(r_ids) > 0;
    stale bigint[] := '{}';
    more_attachments bigint[] := array_fill(0, ARRAY[cardinality(names)]);
    more_receipts bigint[] := more_attachments;
BEGIN
    PERFORM set_config('lock_timeout', lock_wait, true);  -- The SET above restores it on return.
    own := statekeel.begin_write();
    FOR i IN 1 .. cardinality(names) LOOP
        CONTINUE WHEN i <= high;
        low := i;
        high := i;
        -- Neighbours that only gain commits share a statement, which takes a third less time.
        WHILE base_versions[high] > 0 AND base_versions[high + 1] > 0
            AND versions[high] + versions[high + 1] IS NOT NULL
        LOOP
            high := high + 1;
        END LOOP;
        IF high > low THEN
            FOR moved IN
                UPDATE statekeel.streams s
                SET (version, stamp, at_ms, phase, wake_ms, busy, tag, note, txid) = (
                    versions[n], stamps[n], times[n], phases[n],
                    wake_times[n], busies[n], tags[n], notes[n], greatest(txid, own)
                )
                FROM generate_series(low, high) n, LATERAL (
                    SELECT ctid FROM statekeel.streams
                    WHERE machine = machines[n] AND name = names[n]
                        AND version = base_versions[n] AND stamp = base_stamps[n] LIMIT 1
                ) held
                WHERE s.ctid = held.ctid AND version = base_versions[n] AND stamp = base_stamps[n]
                RETURNING n, txid, receipts
            LOOP
                txids[moved.n] := moved.txid;
                has_receipts := has_receipts OR moved.receipts > 0;
            END LOOP;
            stale := stale || ARRAY(
                SELECT n::bigint FROM generate_series(low, high) n WHERE txids[n] IS NULL
            );
            CONTINUE;
        ELSIF versions[i] IS NOT NULL THEN
            head := statekeel.move_head(
                machines[i], names[i], base_versions[i], base_stamps[i], lives[i], versions[i],
                stamps[i], times[i], phases[i], wake_times[i], busies[i], tags[i], notes[i], own
            );
            txids[i] := head._txid;
            has_receipts := has_receipts OR coalesce(head._receipts > 0, false);
            IF head._receipts IS NULL THEN
                stale := stale || i::bigint;
            END IF;
            CONTINUE;
        END IF;
        -- A stream that isn't there is locked by making its row, which a rival must wait for.
        made := false;
        IF base_versions[i] = 0 THEN
            INSERT INTO statekeel.streams (machine, name) VALUES (machines[i], names[i])
            ON CONFLICT (machine, name) DO NOTHING;
            made := FOUND;
        END IF;
        IF writes[i] THEN
            PERFORM FROM statekeel.streams WHERE machine = machines[i] AND name = names[i]
                AND version = base_versions[i] AND stamp = base_stamps[i] FOR NO KEY UPDATE;
        ELSE
            PERFORM FROM statekeel.streams WHERE machine = machines[i] AND name = names[i]
                AND version = base_versions[i] AND stamp = base_stamps[i] FOR SHARE;
        END IF;
        IF NOT FOUND THEN
            stale := stale || i::bigint;
        ELSIF made AND NOT writes[i] THEN
            DELETE FROM statekeel.streams WHERE machine = machines[i] AND name = names[i];
        END IF;
    END LOOP;

    -- With the streams locked, no rival can spend an id. A unique index covers commits alone.
    IF has_receipts THEN
        stale := stale || statekeel.spent(machines, names, c_streams || r_streams, c_ids || r_ids);
    END IF;
    IF stale <> '{}' THEN
        RAISE no_data_found;
    END IF;

    INSERT INTO statekeel.commits (
        machine, name, txid, seal, version, command_id, at_ms, revision, phase, command, events,
        stamp, definition, work, metadata
    )
    SELECT machines[n], names[n], txids[n], seal, version, id, at_ms, revision, phase, command,
           events, stamp, definition, work, metadata
    FROM (
        SELECT unnest(c_streams) n, unnest(c_seals) seal, unnest(c_versions) AS version,
               unnest(c_ids) id, unnest(c_times) at_ms, unnest(c_revisions) revision,
               unnest(c_phases) phase, unnest(c_commands) command, unnest(c_events) events,
               unnest(c_stamps) stamp, unnest(c_definitions) definition, unnest(c_works) AS work,
               unnest(c_metadata) metadata
    ) c;
    FOR i IN 1 .. cardinality(a_keys) LOOP
        target := a_streams[i];
        DELETE FROM statekeel.attachments
        WHERE machine = machines[target] AND name = names[target] AND key = a_keys[i];
        more_attachments[target] :=
            more_attachments[target] - FOUND::integer + (a_contents[i] IS NOT NULL)::integer;
        IF a_contents[i] IS NOT NULL THEN
            INSERT INTO statekeel.attachments (machine, name, key, checksum, content)
            VALUES (machines[target], names[target], a_keys[i], a_checksums[i], a_contents[i]);
        END IF;
    END LOOP;
    FOR i IN 1 .. cardinality(r_ids) LOOP
        target := r_streams[i];
        INSERT INTO statekeel.receipts (machine, name, command_id, checksum, outcome)
        VALUES (machines[target], names[target], r_ids[i], r_checksums[i], r_outcomes[i]);
        more_receipts[target] := more_receipts[target] + 1;
    END LOOP;
    FOR i IN 1 .. cardinality(names) LOOP
        CONTINUE WHEN more_attachments[i] = 0 AND more_receipts[i] = 0;
        UPDATE statekeel.streams
        SET attachments = attachments + more_attachments[i], receipts = receipts + more_receipts[i]
        WHERE machine = machines[i] AND name = names[i];
    END LOOP;
    RETURN stale;
EXCEPTION
    WHEN no_data_found THEN
        RETURN stale;
    WHEN lock_not_available THEN
        RETURN stale || coalesce(nullif(ARRAY(
            SELECT n::bigint FROM generate_series(low, high) n WHERE NOT EXISTS (
                SELECT FROM statekeel.streams WHERE machine = machines[n] AND name = names[n]
                FOR NO KEY UPDATE SKIP LOCKED
            )
        ), '{}'), ARRAY[low::bigint]);
    WHEN unique_violation THEN
        RETURN coalesce(nullif(statekeel.spent(machines, names, c_streams, c_ids), '{}'), '{1}');
END $$;

-- The stream's row goes first. That waits for any writer, whose rows the later statements then see.
CREATE FUNCTION statekeel.erase_stream(_machine text, _name bytea) RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = '30s' AS $$
DECLARE
    latest bigint;
BEGIN
    PERFORM statekeel.begin_write();
    DELETE FROM statekeel.streams WHERE machine = _machine AND name = _name
    RETURNING version INTO latest;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    WITH erased AS (
        DELETE FROM statekeel.commits WHERE machine = _machine AND name = _name
        RETURNING txid, seq, coalesce(stamp, seal) AS stamp
    )
    INSERT INTO statekeel.commits
        (machine, name, version, txid, seq, seal, at_ms, revision, phase, command, events)
    OVERRIDING SYSTEM VALUE
    SELECT '', int8send(txid), seq, txid, seq, stamp, 0, 0, '', '', '' FROM erased;
    DELETE FROM statekeel.attachments WHERE machine = _machine AND name = _name;
    DELETE FROM statekeel.receipts WHERE machine = _machine AND name = _name;
    DELETE FROM statekeel.snapshots WHERE machine = _machine AND name = _name;
    RETURN latest > 0;
END $$;
"""
