-- +goose Up
-- The reminders that have not gone out yet.
CREATE TABLE reminders (
    community INTEGER NOT NULL REFERENCES communities,
    pubkey    TEXT NOT NULL,
    slot      BLOB NOT NULL, -- as in events
    event     TEXT NOT NULL,
    due_at    INTEGER NOT NULL,
    PRIMARY KEY (community, pubkey, slot),
    UNIQUE (community, event)
) STRICT, WITHOUT ROWID;
CREATE INDEX reminders_by_time ON reminders (community, due_at);

CREATE TABLE reports (
    community   INTEGER NOT NULL REFERENCES communities,
    id          TEXT NOT NULL,
    event       TEXT NOT NULL,
    reporter    TEXT NOT NULL,
    about       TEXT NOT NULL CHECK (about IN ('event', 'pubkey', 'blob')),
    target      TEXT NOT NULL,
    accused     TEXT NOT NULL,
    channel     TEXT NOT NULL,
    type        TEXT NOT NULL,
    note        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('open', 'resolved', 'dismissed')),
    resolved_by TEXT NOT NULL,
    resolved_at INTEGER NOT NULL,
    action      TEXT NOT NULL,
    PRIMARY KEY (community, id),
    UNIQUE (community, event)
) STRICT;
CREATE INDEX reports_by_time ON reports (community, created_at, id);

CREATE TABLE moderation_actions (
    community    INTEGER NOT NULL REFERENCES communities,
    id           TEXT NOT NULL,
    actor        TEXT NOT NULL,
    name         TEXT NOT NULL,
    target_key   TEXT NOT NULL,
    target_event TEXT NOT NULL,
    channel      TEXT NOT NULL,
    reason       TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    PRIMARY KEY (community, id)
) STRICT;
CREATE INDEX moderation_actions_by_time ON moderation_actions (community, created_at, id);
