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
