-- +goose Up
CREATE TABLE tickets (
    community  INTEGER NOT NULL REFERENCES communities,
    hash       BLOB NOT NULL CHECK (length(hash) = 32),
    replaces   TEXT NOT NULL, -- the key that a rejoin link retires; '' admits an admin
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (community, hash)
) STRICT;
