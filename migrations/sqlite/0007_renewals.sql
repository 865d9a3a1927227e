-- +goose Up
-- The relay's lists that must be signed again, because a client may hold an outdated
-- version that is dated no earlier than the present one.
CREATE TABLE renewals (
    community INTEGER NOT NULL REFERENCES communities,
    kind      INTEGER NOT NULL,
    slot      BLOB NOT NULL, -- as in events
    due_at    INTEGER NOT NULL,
    PRIMARY KEY (community, kind, slot)
) STRICT, WITHOUT ROWID;
