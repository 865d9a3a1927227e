-- +goose Up
ALTER TABLE workflows ADD COLUMN sealed_secret TEXT COLLATE "C" NOT NULL DEFAULT '';

CREATE TABLE webhook_calls (
    community BIGINT NOT NULL REFERENCES communities,
    workflow  TEXT COLLATE "C" NOT NULL,
    number    BIGINT NOT NULL,
    run       TEXT COLLATE "C" NOT NULL,
    received  TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, workflow, number)
);
CREATE INDEX webhook_calls_by_run ON webhook_calls (community, run);
