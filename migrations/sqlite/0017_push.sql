-- +goose Up
CREATE TABLE push_subscriptions (
    community      INTEGER NOT NULL REFERENCES communities,
    endpoint       TEXT NOT NULL,
    pubkey         TEXT NOT NULL,
    p256dh         TEXT NOT NULL, -- with auth, what a push is encrypted to
    auth           TEXT NOT NULL,
    all_channels   TEXT, -- ids, separated by spaces
    muted_channels TEXT,
    renewed_at     INTEGER NOT NULL,
    PRIMARY KEY (community, endpoint)
) STRICT;
