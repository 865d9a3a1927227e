-- +goose Up
-- The keys and events that were erased. A row stays for good, to keep them from coming back.
CREATE TABLE erasures (
    community INTEGER NOT NULL REFERENCES communities,
    subject   TEXT NOT NULL,    -- a key, or an event's id
    of_event  INTEGER NOT NULL,
    until     INTEGER NOT NULL, -- what the key signed up to this time goes
    pending   INTEGER NOT NULL, -- until its bytes are gone too
    PRIMARY KEY (community, subject)
) STRICT, WITHOUT ROWID;
CREATE INDEX erasures_pending ON erasures (community, subject) WHERE pending;

CREATE TABLE retentions (
    community INTEGER NOT NULL REFERENCES communities,
    channel   TEXT NOT NULL,    -- '' is every channel that has no row
    days      INTEGER NOT NULL, -- 0 is for ever
    PRIMARY KEY (community, channel)
) STRICT, WITHOUT ROWID;

-- Where workflows have repeated what somebody wrote.
CREATE TABLE workflow_copies (
    community INTEGER NOT NULL REFERENCES communities,
    id        TEXT NOT NULL, -- of a run, or of a message that it posted
    pubkey    TEXT NOT NULL, -- who wrote it
    event     TEXT NOT NULL, -- where, or ''
    PRIMARY KEY (community, id, pubkey)
) STRICT, WITHOUT ROWID;
