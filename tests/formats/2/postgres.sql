SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA statekeel;
CREATE FUNCTION statekeel.append(lock_wait text, machines text[], names bytea[], base_versions bigint[], base_stamps bigint[], writes boolean[], lives bigint[], versions bigint[], stamps bigint[], times bigint[], phases text[], wake_times bigint[], busies boolean[], tags text[], notes bytea[], c_streams bigint[], c_seals bigint[], c_versions bigint[], c_ids bytea[], c_times bigint[], c_revisions bigint[], c_phases text[], c_commands bytea[], c_events bytea[], c_stamps bigint[], c_definitions bigint[], c_works bytea[], c_metadata bytea[], a_streams bigint[], a_keys bytea[], a_checksums bigint[], a_contents bytea[], r_streams bigint[], r_ids bytea[], r_checksums bigint[], r_outcomes bytea[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET lock_timeout TO '250ms'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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
CREATE FUNCTION statekeel.append_one(_machine text, _name bytea, _base_stamp bigint, _seal bigint, _version bigint, _id bytea, _at_ms bigint, _revision integer, _phase text, _command bytea, _events bytea, _stamp bigint, _definition bigint, _work bytea, _metadata bytea, _wake_ms bigint, _busy boolean, _tag text, _note bytea) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '250ms'
    AS $$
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
CREATE FUNCTION statekeel.begin_write() RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    base bigint;
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    SELECT txid_base INTO base FROM statekeel.format WHERE started = pg_postmaster_start_time();
    RETURN coalesce(base, statekeel.settle()) + pg_current_xact_id()::text::bigint;
END $$;
CREATE FUNCTION statekeel.erase_stream(_machine text, _name bytea) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '30s'
    AS $$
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
CREATE FUNCTION statekeel.move_head(_machine text, _name bytea, _base_version bigint, _base_stamp bigint, _life bigint, _version bigint, _stamp bigint, _at_ms bigint, _phase text, _wake_ms bigint, _busy boolean, _tag text, _note bytea, INOUT _txid bigint, OUT _receipts bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION statekeel.settle() RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
    IF current_setting('transaction_read_only') = 'off' THEN
        UPDATE statekeel.format
        SET txid_base = statekeel.txid_base(), started = pg_postmaster_start_time()
        WHERE started IS DISTINCT FROM pg_postmaster_start_time();
    END IF;
    RETURN (SELECT txid_base FROM statekeel.format);
END $$;
CREATE FUNCTION statekeel.spent(machines text[], names bytea[], streams bigint[], ids bytea[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION statekeel.txid_base() RETURNS bigint
    LANGUAGE plpgsql STABLE
    AS $$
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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE statekeel.attachments (
    name bytea NOT NULL,
    machine text NOT NULL COLLATE pg_catalog."C",
    key bytea NOT NULL,
    checksum bigint NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE statekeel.commits (
    name bytea NOT NULL,
    machine text NOT NULL COLLATE pg_catalog."C",
    txid bigint NOT NULL,
    seq bigint NOT NULL,
    seal bigint NOT NULL,
    version bigint NOT NULL,
    command_id bytea,
    at_ms bigint NOT NULL,
    revision integer NOT NULL,
    phase text NOT NULL,
    command bytea NOT NULL,
    events bytea NOT NULL,
    stamp bigint,
    definition bigint DEFAULT 0 NOT NULL,
    work bytea DEFAULT '\x'::bytea NOT NULL,
    metadata bytea DEFAULT '\x'::bytea NOT NULL
);
ALTER TABLE statekeel.commits ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME statekeel.commits_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE statekeel.format (
    version integer NOT NULL,
    identity text NOT NULL,
    txid_base bigint NOT NULL,
    txid_migrated bigint NOT NULL,
    started timestamp with time zone
);
CREATE TABLE statekeel.receipts (
    name bytea NOT NULL,
    machine text NOT NULL COLLATE pg_catalog."C",
    command_id bytea NOT NULL,
    checksum bigint NOT NULL,
    outcome bytea NOT NULL
);
CREATE TABLE statekeel.snapshots (
    name bytea NOT NULL,
    machine text NOT NULL COLLATE pg_catalog."C",
    checksum bigint NOT NULL,
    life bigint NOT NULL,
    version bigint NOT NULL,
    fingerprint text NOT NULL,
    state bytea NOT NULL,
    stamp bigint NOT NULL,
    saved timestamp with time zone NOT NULL
);
CREATE TABLE statekeel.streams (
    name bytea NOT NULL,
    machine text NOT NULL COLLATE pg_catalog."C",
    life bigint DEFAULT 0 NOT NULL,
    version bigint DEFAULT 0 NOT NULL,
    phase text COLLATE pg_catalog."C",
    txid bigint DEFAULT 0 NOT NULL,
    attachments bigint DEFAULT 0 NOT NULL,
    receipts bigint DEFAULT 0 NOT NULL,
    stamp bigint DEFAULT 0 NOT NULL,
    at_ms bigint DEFAULT 0 NOT NULL,
    wake_ms bigint,
    busy boolean DEFAULT false NOT NULL,
    tag text COLLATE pg_catalog."C",
    note bytea
)
WITH (fillfactor='85');
INSERT INTO statekeel.attachments VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', '\xe69687e69bb8002e2e2ff09f9982', 2534761862, '\x00ff');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 726, 2, 6375205197133906, 1, '\x30', 1800000000000, 1, 'ungraded', '\x7b2274797065223a22536574436170222c226d61785f6661696c75726573223a327d', '\x5b7b2274797065223a224361704368616e676564222c226d61785f6661696c75726573223a327d5d', 6375203296251374, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 727, 3, 4887625919174268, 2, '\x31', 1800000000000, 1, 'failed', '\x7b2274797065223a22496d706f7274222c22736f75726365223a7b22636f6e74656e74223a2261222c227265666572656e636573223a5b5d7d2c22706970656c696e65223a7b22737461676573223a5b7b226e616d65223a226472616674222c227768656e223a6e756c6c7d2c7b226e616d65223a22726576696577222c227768656e223a6e756c6c7d2c7b226e616d65223a22657870657274222c227768656e223a7b2276657264696374223a2270617373222c226d696e5f73636f7265223a39362c226d61785f66696e64696e6773223a317d7d5d2c22727562726963223a7b2263617465676f72696573223a5b7b226e616d65223a22616c6c222c22776569676874223a312c2276696577706f696e7473223a5b22636c6172697479225d7d5d2c22706173735f73636f7265223a37307d7d2c22756e6368616e676564223a747275652c2273746167655f636f6d706c65746564223a302c2273746167655f6661696c6564223a312c2273746167655f746f74616c223a332c22636f6e73656375746976655f6661696c75726573223a312c22617474656d707465645f6d73223a307d', '\x5b7b2274797065223a22526f756e6453746172746564222c22726f756e64223a7b226e756d626572223a312c22736f75726365223a7b22636f6e74656e74223a2261222c227265666572656e636573223a5b5d7d2c22706970656c696e65223a7b22737461676573223a5b7b226e616d65223a226472616674222c227768656e223a6e756c6c7d2c7b226e616d65223a22726576696577222c227768656e223a6e756c6c7d2c7b226e616d65223a22657870657274222c227768656e223a7b2276657264696374223a2270617373222c226d696e5f73636f7265223a39362c226d61785f66696e64696e6773223a317d7d5d2c22727562726963223a7b2263617465676f72696573223a5b7b226e616d65223a22616c6c222c22776569676874223a312c2276696577706f696e7473223a5b22636c6172697479225d7d5d2c22706173735f73636f7265223a37307d7d7d2c2272656772616465223a6e756c6c7d2c7b2274797065223a2250726f6772657373496d706f72746564222c2273746167655f636f6d706c65746564223a302c22636f6e73656375746976655f6661696c75726573223a312c226661696c757265223a7b226b696e64223a22696d706f72746564222c22726561736f6e223a226661696c6564206265666f72652074686520696d706f7274222c2261745f6d73223a307d2c22617474656d707465645f6d73223a307d5d', 4887621753094213, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 728, 4, 5238440335149860, 3, '\x32', 1800000000000, 1, 'ready', '\x7b2274797065223a225265736574227d', '\x5b7b2274797065223a224661696c75726573436c6561726564227d5d', 5238437564163212, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 729, 5, 4739021347480866, 4, '\x33', 1800000000000, 1, 'ready', '\x7b2274797065223a22426567696e222c22736f75726365223a7b22636f6e74656e74223a2261222c227265666572656e636573223a5b5d7d2c22706970656c696e65223a7b22737461676573223a5b7b226e616d65223a226472616674222c227768656e223a6e756c6c7d2c7b226e616d65223a22726576696577222c227768656e223a6e756c6c7d2c7b226e616d65223a22657870657274222c227768656e223a7b2276657264696374223a2270617373222c226d696e5f73636f7265223a39362c226d61785f66696e64696e6773223a317d7d5d2c22727562726963223a7b2263617465676f72696573223a5b7b226e616d65223a22616c6c222c22776569676874223a312c2276696577706f696e7473223a5b22636c6172697479225d7d5d2c22706173735f73636f7265223a37307d7d2c2272656772616465223a2272656772616465227d', '\x5b7b2274797065223a22526f756e6453746172746564222c22726f756e64223a7b226e756d626572223a322c22736f75726365223a7b22636f6e74656e74223a2261222c227265666572656e636573223a5b5d7d2c22706970656c696e65223a7b22737461676573223a5b7b226e616d65223a226472616674222c227768656e223a6e756c6c7d2c7b226e616d65223a22726576696577222c227768656e223a6e756c6c7d2c7b226e616d65223a22657870657274222c227768656e223a7b2276657264696374223a2270617373222c226d696e5f73636f7265223a39362c226d61785f66696e64696e6773223a317d7d5d2c22727562726963223a7b2263617465676f72696573223a5b7b226e616d65223a22616c6c222c22776569676874223a312c2276696577706f696e7473223a5b22636c6172697479225d7d5d2c22706173735f73636f7265223a37307d7d7d2c2272656772616465223a2272656772616465227d5d', 4739020421815074, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 730, 6, 7628137224570834, 5, '\x34', 1800000000000, 1, 'running', '\x7b2274797065223a22436c61696d222c22726f756e64223a322c2272756e5f6964223a2272756e222c22626567616e5f6d73223a302c226c656173655f6d73223a31302c2261745f6d73223a307d', '\x5b7b2274797065223a22537461676553746172746564222c227374616765223a312c226c65617365223a7b22686f6c646572223a2272756e222c22746f6b656e223a312c22657870697265735f6d73223a31307d2c2261745f6d73223a307d5d', 7628133910602373, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 731, 7, 6292073129884665, 6, '\x35', 1800000000000, 1, 'running', '\x7b2274797065223a2252656e6577222c22746f6b656e223a312c226c656173655f6d73223a31302c2261745f6d73223a357d', '\x5b7b2274797065223a224c6561736552656e65776564222c226c65617365223a7b22686f6c646572223a2272756e222c22746f6b656e223a312c22657870697265735f6d73223a31357d7d5d', 6292071713295540, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 732, 8, 5648112674881512, 7, '\x36', 1800000000000, 1, 'ready', '\x7b2274797065223a2252656c65617365222c22746f6b656e223a312c226361757365223a22726174655f6c696d69746564227d', '\x5b7b2274797065223a2253746167654162616e646f6e6564222c227374616765223a312c226361757365223a22726174655f6c696d69746564227d5d', 5648111182884713, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 733, 9, 8425120471192971, 8, '\x37', 1800000000000, 1, 'running', '\x7b2274797065223a22436c61696d222c22726f756e64223a322c2272756e5f6964223a2272756e222c22626567616e5f6d73223a302c226c656173655f6d73223a31302c2261745f6d73223a307d', '\x5b7b2274797065223a22537461676553746172746564222c227374616765223a312c226c65617365223a7b22686f6c646572223a2272756e222c22746f6b656e223a322c22657870697265735f6d73223a31307d2c2261745f6d73223a307d5d', 8425116387574710, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 734, 10, 5519054560078664, 9, '\x38', 1800000000000, 1, 'failed', '\x7b2274797065223a22457870697265222c22746f6b656e223a322c2272756e5f6964223a22726976616c222c2261745f6d73223a31307d', '\x5b7b2274797065223a2253746167654661696c6564222c227374616765223a312c226661696c757265223a7b226b696e64223a226c656173655f6c6f7374222c22726561736f6e223a2274686520776f726b6572206c6f737420697473206c65617365222c2261745f6d73223a31307d7d5d', 5519050463819215, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 735, 11, 5382837736944349, 10, '\x39', 1800000000000, 1, 'running', '\x7b2274797065223a22436c61696d222c22726f756e64223a322c2272756e5f6964223a2272756e222c22626567616e5f6d73223a302c226c656173655f6d73223a31302c2261745f6d73223a307d', '\x5b7b2274797065223a22537461676553746172746564222c227374616765223a312c226c65617365223a7b22686f6c646572223a2272756e222c22746f6b656e223a332c22657870697265735f6d73223a31307d2c2261745f6d73223a307d5d', 5382835688496226, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 736, 12, 6890387145234265, 11, '\x3130', 1800000000000, 1, 'ready', '\x7b2274797065223a225265706f7274222c22746f6b656e223a332c22736f75726365223a7b22636f6e74656e74223a2261222c227265666572656e636573223a5b5d7d2c2276696577706f696e7473223a5b7b226964223a22636c6172697479222c226c6576656c223a342c2266696e64696e6773223a5b5d7d5d2c2261745f6d73223a317d', '\x5b7b2274797065223a225374616765506173736564222c227374616765223a312c226772616465223a7b2276657264696374223a2270617373222c2273636f7265223a3130302c2263617465676f72795f73636f726573223a5b3130305d2c2276696577706f696e7473223a5b7b226964223a22636c6172697479222c226c6576656c223a342c2266696e64696e6773223a5b5d7d5d7d7d5d', 6890385798600163, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 737, 13, 5487334387587522, 12, '\x3131', 1800000000000, 1, 'running', '\x7b2274797065223a22436c61696d222c22726f756e64223a322c2272756e5f6964223a2272756e222c22626567616e5f6d73223a302c226c656173655f6d73223a31302c2261745f6d73223a307d', '\x5b7b2274797065223a22537461676553746172746564222c227374616765223a322c226c65617365223a7b22686f6c646572223a2272756e222c22746f6b656e223a342c22657870697265735f6d73223a31307d2c2261745f6d73223a307d5d', 5487331147655652, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 738, 14, 6095992524644524, 13, '\x3132', 1800000000000, 1, 'failed', '\x7b2274797065223a224661696c222c22746f6b656e223a342c22736f75726365223a7b22636f6e74656e74223a2261222c227265666572656e636573223a5b5d7d2c226b696e64223a226572726f72222c22726561736f6e223a2249742062726f6b652e222c2261745f6d73223a307d', '\x5b7b2274797065223a2253746167654661696c6564222c227374616765223a322c226661696c757265223a7b226b696e64223a226572726f72222c22726561736f6e223a2249742062726f6b652e222c2261745f6d73223a307d7d5d', 6095991450639967, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 739, 15, 5081403143296654, 14, '\x3133', 1800000000000, 1, 'running', '\x7b2274797065223a22436c61696d222c22726f756e64223a322c2272756e5f6964223a2272756e222c22626567616e5f6d73223a302c226c656173655f6d73223a31302c2261745f6d73223a307d', '\x5b7b2274797065223a22537461676553746172746564222c227374616765223a322c226c65617365223a7b22686f6c646572223a2272756e222c22746f6b656e223a352c22657870697265735f6d73223a31307d2c2261745f6d73223a307d5d', 5081400597729012, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x646f63732f612e6d64', 'grade', 740, 16, 7756956085819320, 15, '\x3134', 1800000000000, 1, 'complete', '\x7b2274797065223a225265706f7274222c22746f6b656e223a352c22736f75726365223a7b22636f6e74656e74223a2261222c227265666572656e636573223a5b5d7d2c2276696577706f696e7473223a5b7b226964223a22636c6172697479222c226c6576656c223a322c2266696e64696e6773223a5b7b227365766572697479223a226d616a6f72222c226d657373616765223a22556e636c6561722e222c226c696e65223a6e756c6c7d5d7d5d2c2261745f6d73223a317d', '\x5b7b2274797065223a225374616765506173736564222c227374616765223a322c226772616465223a7b2276657264696374223a226e656564732d776f726b222c2273636f7265223a35302c2263617465676f72795f73636f726573223a5b35305d2c2276696577706f696e7473223a5b7b226964223a22636c6172697479222c226c6576656c223a322c2266696e64696e6773223a5b7b227365766572697479223a226d616a6f72222c226d657373616765223a22556e636c6561722e222c226c696e65223a6e756c6c7d5d7d5d7d7d2c7b2274797065223a22526f756e64436f6d706c65746564227d5d', 7756952135217794, 161, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x00000000000002d5', '', 725, 1, 5535860928756392, 1, NULL, 0, 0, '', '\x', '\x', NULL, 0, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 17, 7486175319905996, 1, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2230222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2230227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 18, 7486175436470900, 2, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2231222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2231227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 19, 7486178061282754, 3, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2232222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2232227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 20, 7486175738081476, 4, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2233222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2233227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 21, 7486177739745983, 5, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2234222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2234227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 22, 7486177856734887, 6, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2235222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2235227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 23, 7486176186122709, 7, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2236222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2236227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 24, 7486176344915556, 8, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2237222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2237227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 25, 7486177362948273, 9, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2238222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2238227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 26, 7486177622065716, 10, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a2239222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a2239227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 27, 7486175495932799, 11, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223130222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223130227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 28, 7486176960293501, 12, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223131222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223131227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 29, 7486177957503327, 13, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223132222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223132227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 30, 7486177102849594, 14, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223133222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223133227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 31, 7486177372895488, 15, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223134222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223134227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 32, 7486175603415038, 16, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223135222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223135227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 33, 7486175011017440, 17, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223136222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223136227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 34, 7486177321115076, 18, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223137222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223137227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 35, 7486176126101566, 19, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223138222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223138227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 36, 7486176180159593, 20, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223139222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223139227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 37, 7486174766927494, 21, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223230222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223230227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 38, 7486177604874120, 22, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223231222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223231227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 39, 7486177278817382, 23, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223232222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223232227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 40, 7486177462252355, 24, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223233222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223233227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 41, 7486177730190341, 25, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223234222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223234227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 42, 7486175195266311, 26, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223235222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223235227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 43, 7486175385077221, 27, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223236222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223236227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 44, 7486177781185209, 28, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223237222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223237227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 45, 7486174673562951, 29, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223238222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223238227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 46, 7486177845269544, 30, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223239222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223239227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 47, 7486174340243917, 31, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223330222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223330227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 48, 7486178249867983, 32, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223331222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223331227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 49, 7486176701073389, 33, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223332222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223332227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 50, 7486178090499852, 34, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223333222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223333227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 51, 7486178360496206, 35, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223334222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223334227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 52, 7486174749700432, 36, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223335222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223335227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 53, 7486175897877102, 37, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223336222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223336227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 54, 7486178341996434, 38, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223337222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223337227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 55, 7486175234703632, 39, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223338222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223338227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 56, 7486176154277828, 40, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223339222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223339227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 57, 7486178375615604, 41, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223430222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223430227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 58, 7486174734460274, 42, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223431222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223431227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 59, 7486175880502868, 43, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223432222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223432227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 60, 7486174625294645, 44, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223433222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223433227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 61, 7486174355387891, 45, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223434222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223434227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 62, 7486178234586865, 46, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223435222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223435227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 63, 7486176683723731, 47, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223436222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223436227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 64, 7486174306754735, 48, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223437222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223437227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 65, 7486177682417457, 49, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223438222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223438227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 66, 7486174240833042, 50, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223439222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223439227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 67, 7486177747564507, 51, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223530222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223530227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 68, 7486175178021081, 52, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223531222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223531227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 69, 7486175369957883, 53, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223532222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223532227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 70, 7486175052305694, 54, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223533222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223533227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 71, 7486174784277084, 55, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223534222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223534227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 72, 7486177587669850, 56, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223535222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223535227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 73, 7486177263673468, 57, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223536222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223536227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 74, 7486174800416168, 58, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223537222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223537227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 75, 7486178176539418, 59, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223538222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223538227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 76, 7486178223126221, 60, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223539222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223539227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 77, 7486177354603746, 61, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223630222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223630227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 78, 7486175621839844, 62, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223631222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223631227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 79, 7486175027316482, 63, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223632222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223632227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 742, 80, 7486175747751975, 64, NULL, 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a223633222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a223633227d5d', 7486174227344288, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 745, 81, 7321849877727782, 65, '\xe69687e69bb8002e2e2ff09f9982', 1800000000000, 1, 'open', '\x7b2274797065223a225772697465222c2274657874223a22e69687e69bb85c75303030302e2e2ff09f9982222c2261745f6d73223a307d', '\x5b7b2274797065223a225772697474656e222c2274657874223a22e69687e69bb85c75303030302e2e2ff09f9982227d5d', 7321846676223801, 9, '\x', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x6f72646572', 'order', 749, 82, 6393520961650515, 1, NULL, 1800000000000, 1, 'quoting', '\x7b2274797065223a22506c616365222c226974656d223a22746561227d', '\x5b7b2274797065223a22426563616d65222c226f72646572223a7b227068617365223a2271756f74696e67222c226974656d223a22746561222c227072696365223a302c22756e74696c5f6d73223a302c226e6f7465223a22222c22696e5f646f756274223a66616c73657d7d5d', 6393518026113652, 43, '\x5b5b2271756f7465222c2277616974696e67222c223663643036356636656133383233323638336163343033363235353964313332222c313830303030303030303030302c302c302c22222c302c66616c73652c22222c22225d5d', '\x7b22e69687e69bb85c75303030302e2e2ff09f9982223a22e69687e69bb85c75303030302e2e2ff09f9982227d');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x6f72646572', 'order', 750, 83, 7064669695007640, 2, NULL, 1800000000000, 1, 'quoting', '\x6e756c6c', '\x5b5d', 7064667456945739, 43, '\x5b5b2271756f7465222c2272756e6e696e67222c223663643036356636656133383233323638336163343033363235353964313332222c313830303030303030303030302c313830303030303033303030302c312c22766d2d31393935392d646533393839333139653036222c302c66616c73652c22222c22225d5d', '\x');
INSERT INTO statekeel.commits OVERRIDING SYSTEM VALUE VALUES ('\x6f72646572', 'order', 752, 84, 8468188880149003, 3, NULL, 1800000000000, 1, 'quoting', '\x6e756c6c', '\x5b5d', 8468185745021795, 43, '\x5b5b2271756f7465222c2277616974696e67222c223663643036356636656133383233323638336163343033363235353964313332222c313830303030303030303030302c313830303030303030313136392c312c22766d2d31393935392d646533393839333139653036222c312c66616c73652c225a65726f4469766973696f6e4572726f723a206469766973696f6e206279207a65726f222c22225d5d', '\x');
INSERT INTO statekeel.format VALUES (2, '061e6a730a25c2d1', 0, 0, '2027-01-04 18:39:27.631337+00');
INSERT INTO statekeel.receipts VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', '\x72656675736564', 2339761974, '\x7b2276657273696f6e223a36352c22636f6d6d616e64223a225772697465222c227368617065223a333134363832303739372c22646967657374223a224c4833787677416c67544676366e38386355334971773d3d222c22636f6465223a22656d7074795f6c696e65222c226d657373616765223a22713436426b4862716d7a3053765a46592f5a4851674935554f37686335413d3d227d');
INSERT INTO statekeel.snapshots VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 2363476458, 7486174227344288, 64, '878f3a1f1bdb6a74d23d8dd9fb5f083a6be830f5ad1c579ffdaa1656827f0ccf', '\x7b227068617365223a226f70656e222c226c696e6573223a36342c226c617374223a223633227d', 7486174227344288, '2027-01-04 18:39:28.352999+00');
INSERT INTO statekeel.streams VALUES ('\x646f63732f612e6d64', 'grade', 6375203296251374, 15, 'complete', 740, 0, 0, 7756952135217794, 1800000000000, NULL, false, '', NULL);
INSERT INTO statekeel.streams VALUES ('\xe69687e69bb8002e2e2ff09f9982', 'notebook', 7486174227344288, 65, 'open', 745, 1, 1, 7321846676223801, 1800000000000, NULL, false, '', NULL);
INSERT INTO statekeel.streams VALUES ('\x6f72646572', 'order', 6393518026113652, 3, 'quoting', 752, 0, 0, 8468185745021795, 1800000000000, 1800000001169, true, '1:c8ab14faac02', NULL);
SELECT pg_catalog.setval('statekeel.commits_seq_seq', 84, true);
ALTER TABLE ONLY statekeel.attachments
    ADD CONSTRAINT attachments_pkey PRIMARY KEY (machine, name, key);
ALTER TABLE ONLY statekeel.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (machine, name, version);
ALTER TABLE ONLY statekeel.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY statekeel.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (machine, name, command_id);
ALTER TABLE ONLY statekeel.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (machine, name, fingerprint);
ALTER TABLE ONLY statekeel.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (machine, name);
CREATE UNIQUE INDEX commits_by_id ON statekeel.commits USING btree (machine, name, command_id) WHERE (command_id IS NOT NULL);
CREATE INDEX commits_by_position ON statekeel.commits USING btree (txid, seq);
CREATE INDEX streams_by_phase ON statekeel.streams USING btree (machine, phase, name) WHERE (phase IS NOT NULL);
CREATE INDEX streams_by_tag ON statekeel.streams USING btree (machine, tag, name) WHERE (tag IS NOT NULL);
CREATE INDEX streams_by_wake ON statekeel.streams USING btree (machine, busy, wake_ms, name) WHERE (wake_ms IS NOT NULL);
CREATE INDEX streams_with_notes ON statekeel.streams USING btree (machine, name) WHERE (note IS NOT NULL);
