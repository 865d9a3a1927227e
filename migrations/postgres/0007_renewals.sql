-- +goose Up
CREATE TABLE renewals (
    community BIGINT NOT NULL REFERENCES communities,
    kind      BIGINT NOT NULL,
    slot      BYTEA NOT NULL,
    due_at    BIGINT NOT NULL,
    PRIMARY KEY (community, kind, slot)
);
