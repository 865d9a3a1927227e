-- +goose Up
CREATE TABLE tickets (
    community  BIGINT NOT NULL REFERENCES communities,
    hash       BYTEA NOT NULL CHECK (length(hash) = 32),
    replaces   TEXT COLLATE "C" NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (community, hash)
);
