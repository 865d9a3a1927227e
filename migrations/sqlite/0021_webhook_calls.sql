-- +goose Up
-- For checking signatures. It is '' until an earlier webhook's secret is sent or rotated.
ALTER TABLE workflows ADD COLUMN sealed_secret TEXT NOT NULL DEFAULT '';

CREATE TABLE webhook_calls (
    community INTEGER NOT NULL REFERENCES communities,
    workflow  TEXT NOT NULL,
    number    INTEGER NOT NULL, -- counts the webhook's calls
    run       TEXT NOT NULL,    -- '' if it started none
    received  TEXT NOT NULL,    -- JSON
    PRIMARY KEY (community, workflow, number)
) STRICT;
CREATE INDEX webhook_calls_by_run ON webhook_calls (community, run);
