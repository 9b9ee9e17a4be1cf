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
CREATE SCHEMA perseus;
CREATE FUNCTION perseus.drop_vectors() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'perseus'
    AS $$
BEGIN
    DELETE FROM vectors WHERE owner = OLD.serial;
    RETURN NULL;
END $$;
CREATE FUNCTION perseus.indexed_words(terms text) RETURNS tsvector
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    words text[] := array_remove(string_to_array(replace(terms, E'\n', ' '), ' '), '');
BEGIN
    IF octet_length(terms) > 1000000 THEN
        SELECT array_agg(word) INTO words FROM (
            SELECT word, sum(octet_length(word)) OVER (ORDER BY octet_length(word), word COLLATE "C") AS bytes
            FROM (SELECT DISTINCT unnest(words) AS word) AS each_once
        ) AS shortest_first WHERE bytes <= 1000000;
    END IF;
    RETURN array_to_tsvector(words);
END $$;
CREATE FUNCTION perseus.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE 'the Ledger is append-only';
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE perseus.checkpoints (
    serial bigint NOT NULL,
    workspace text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    written_at double precision NOT NULL,
    record text NOT NULL
);
ALTER TABLE perseus.checkpoints ALTER COLUMN serial ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME perseus.checkpoints_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE perseus.claims (
    workspace text NOT NULL COLLATE pg_catalog."C",
    task text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    claimed_by text NOT NULL,
    closed text NOT NULL
);
CREATE TABLE perseus.entities (
    serial bigint NOT NULL,
    recorded_at bigint NOT NULL,
    invalidated_at bigint,
    created_at bigint NOT NULL,
    accessed_at bigint NOT NULL,
    valid_from bigint NOT NULL,
    valid_to bigint,
    retrieval_count bigint NOT NULL,
    decay_score double precision NOT NULL,
    certainty double precision NOT NULL,
    verified boolean NOT NULL,
    always_on boolean NOT NULL,
    archived boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    workspace text NOT NULL COLLATE pg_catalog."C",
    category text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    status text NOT NULL,
    archive_reason text NOT NULL,
    topic_path text NOT NULL,
    agent_id text NOT NULL,
    visibility text NOT NULL,
    source text NOT NULL,
    tags text NOT NULL,
    links text NOT NULL,
    triggers text NOT NULL,
    body_json text NOT NULL,
    terms text NOT NULL,
    words tsvector GENERATED ALWAYS AS (perseus.indexed_words(terms)) STORED
)
WITH (fillfactor='90');
ALTER TABLE perseus.entities ALTER COLUMN serial ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME perseus.entities_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE perseus.ledger_records (
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);
CREATE TABLE perseus.messages (
    serial bigint NOT NULL,
    workspace text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    sent_at double precision NOT NULL,
    record text NOT NULL
);
ALTER TABLE perseus.messages ALTER COLUMN serial ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME perseus.messages_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE perseus.schema_versions (
    version integer NOT NULL,
    applied timestamp with time zone DEFAULT now()
);
CREATE TABLE perseus.usage_events (
    rowid bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    org_id text NOT NULL COLLATE pg_catalog."C",
    workspace_id text,
    provider text,
    model text,
    task_type text,
    input_tokens bigint,
    output_tokens bigint,
    cache_read_tokens bigint,
    reasoning_tokens bigint,
    cost_micros bigint,
    estimated bigint,
    source text,
    ts double precision,
    baseline_micros bigint,
    optimal_micros bigint,
    external_ref text,
    user_id text,
    cache_write_tokens bigint,
    evidence_hashes text,
    policy_version text,
    result_hash text,
    human_review text,
    correction_ref text,
    agent_id text,
    authority_manifest_ref text,
    scope_anchor text,
    action_intent_hash text,
    action_status text,
    approval_ref text,
    context_render_schema text,
    context_render_hash text,
    served_memory_provenance_hash text,
    action_receipt_hash text,
    resource_constraints_version text,
    resource_constraints_hash text,
    receipt_json text,
    prev_hash text,
    row_hash text
);
ALTER TABLE perseus.usage_events ALTER COLUMN rowid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME perseus.usage_events_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE perseus.vectors (
    owner bigint NOT NULL,
    passage integer NOT NULL,
    model text NOT NULL,
    embedding real[] NOT NULL
);
INSERT INTO perseus.checkpoints OVERRIDING SYSTEM VALUE VALUES (1, 'github.com/acme/shop', '98746ec06293594bcfd6d43b3caf53df', 1772352000, '{"version": 1, "written": "2026-03-01T10:00:00+02:00", "task": "Fix the login", "next": "Add a test", "workspace": "/work/shop"}');
INSERT INTO perseus.claims VALUES ('github.com/acme/shop', 'task-1', 'in_progress', 'codex', '');
INSERT INTO perseus.entities OVERRIDING SYSTEM VALUE VALUES (1, 1798193272749, NULL, 1798193272749, 1798193272749, 1798193272749, NULL, 0, 0.5, 0.5, false, false, false, 'mem-8c75fa752399', 'github.com/acme/shop', 'note', 'db', 'c89f09d0b3bfa1383176770d208100af', 'insight', 'active', '', '', '', 'workspace', 'agent', '[]', '[]', '', '{"content": "Orders live in PostgreSQL"}', 'order live in postgresql postgr sql
note db decemb ¶202612 ¶20261225', DEFAULT);
INSERT INTO perseus.ledger_records VALUES ('tip', '', 'default', '{"event_count":1,"head_hash":"8e14da194cc3db1115aa63740788ad05af75479d4674f8860f5ec3088e5376b9","mode":"sha256","org_id":"default","sig":"e4252e937b66a37957730284d810c22f5d7dd4078f3272e346c5e52b0fffa5f2","through_rowid":1}');
INSERT INTO perseus.messages OVERRIDING SYSTEM VALUE VALUES (1, 'github.com/acme/shop', '181ba8ba7b81f034ebfce1f7132e63f4', 1798193272.248412, '{"schema": 1, "sent_at": "2026-12-25T10:07:52.248412+00:00", "sender": "perseus", "recipient": "anyone", "subject": "Review the login", "body": "", "read_at": null, "dismissed_at": null}');
INSERT INTO perseus.schema_versions VALUES (1, '2026-12-25 10:07:51.919804+00');
INSERT INTO perseus.usage_events OVERRIDING SYSTEM VALUE VALUES (1, 'evt_fd660243f700c60af3825086', 'default', NULL, 'acme', NULL, 'general', 0, 0, 0, 0, 0, 1, 'cli', 1798193277.3547974, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'ledger-usage-chain/v1', '8e14da194cc3db1115aa63740788ad05af75479d4674f8860f5ec3088e5376b9');
SELECT pg_catalog.setval('perseus.checkpoints_serial_seq', 1, true);
SELECT pg_catalog.setval('perseus.entities_serial_seq', 1, true);
SELECT pg_catalog.setval('perseus.messages_serial_seq', 1, true);
SELECT pg_catalog.setval('perseus.usage_events_rowid_seq', 1, true);
ALTER TABLE ONLY perseus.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (workspace, fingerprint);
ALTER TABLE ONLY perseus.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (workspace, task);
ALTER TABLE ONLY perseus.entities
    ADD CONSTRAINT entities_id_recorded_at_key UNIQUE (id, recorded_at);
ALTER TABLE ONLY perseus.entities
    ADD CONSTRAINT entities_pkey PRIMARY KEY (serial);
ALTER TABLE ONLY perseus.ledger_records
    ADD CONSTRAINT ledger_records_pkey PRIMARY KEY (kind, name, org_id);
ALTER TABLE ONLY perseus.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (workspace, fingerprint);
ALTER TABLE ONLY perseus.schema_versions
    ADD CONSTRAINT schema_versions_pkey PRIMARY KEY (version);
ALTER TABLE ONLY perseus.usage_events
    ADD CONSTRAINT usage_events_id_key UNIQUE (id);
ALTER TABLE ONLY perseus.usage_events
    ADD CONSTRAINT usage_events_pkey PRIMARY KEY (rowid);
ALTER TABLE ONLY perseus.vectors
    ADD CONSTRAINT vectors_pkey PRIMARY KEY (owner, passage);
CREATE INDEX checkpoints_by_age ON perseus.checkpoints USING btree (written_at, serial);
CREATE INDEX checkpoints_of_workspace ON perseus.checkpoints USING btree (workspace, written_at, serial);
CREATE INDEX entities_by_age ON perseus.entities USING btree (recorded_at, serial);
CREATE INDEX entities_by_fingerprint ON perseus.entities USING btree (fingerprint);
CREATE INDEX entities_by_key ON perseus.entities USING hash (key);
CREATE INDEX entities_by_word ON perseus.entities USING gin (words) WITH (fastupdate=off);
CREATE INDEX entities_of_workspace ON perseus.entities USING btree (workspace);
CREATE INDEX entities_pinned ON perseus.entities USING btree (workspace) WHERE always_on;
CREATE INDEX entities_with_triggers ON perseus.entities USING btree (workspace) WHERE (triggers <> ''::text);
CREATE INDEX messages_of_workspace ON perseus.messages USING btree (workspace, sent_at, serial);
CREATE INDEX usage_events_by_ref ON perseus.usage_events USING hash (external_ref);
CREATE INDEX usage_events_by_render ON perseus.usage_events USING btree (context_render_hash) WHERE (context_render_hash IS NOT NULL);
CREATE INDEX usage_events_of_org ON perseus.usage_events USING btree (org_id, rowid);
CREATE INDEX vectors_of_model ON perseus.vectors USING btree (model, owner) WHERE (passage = 0);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON perseus.usage_events FOR EACH STATEMENT EXECUTE FUNCTION perseus.refuse_change();
CREATE TRIGGER text_changed AFTER UPDATE OF terms ON perseus.entities FOR EACH ROW WHEN ((old.terms <> new.terms)) EXECUTE FUNCTION perseus.drop_vectors();
ALTER TABLE ONLY perseus.vectors
    ADD CONSTRAINT vectors_owner_fkey FOREIGN KEY (owner) REFERENCES perseus.entities(serial) ON DELETE CASCADE;
