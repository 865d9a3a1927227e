-- +goose Up
CREATE TABLE workflows (
    community        INTEGER NOT NULL REFERENCES communities,
    id               TEXT NOT NULL,
    channel          TEXT NOT NULL,
    owner            TEXT NOT NULL,
    event            TEXT NOT NULL, -- the kind 30620 that defines it
    name             TEXT NOT NULL,
    fires_on         TEXT NOT NULL,
    calls_out        INTEGER NOT NULL,
    enabled          INTEGER NOT NULL, -- by its YAML
    suspended        INTEGER NOT NULL, -- by the operator
    secret_hash      TEXT NOT NULL,    -- '' unless it is a webhook
    definition_hash  TEXT NOT NULL,    -- covers source and secret_hash
    secret_in_url_at INTEGER NOT NULL,
    next_at          INTEGER NOT NULL, -- 0 unless a schedule will fire
    echoes           INTEGER NOT NULL,
    echoed_at        INTEGER NOT NULL,
    source           TEXT NOT NULL,
    PRIMARY KEY (community, id)
) STRICT;
CREATE INDEX workflows_by_channel ON workflows (community, channel, fires_on);
CREATE INDEX workflows_by_time ON workflows (community, next_at) WHERE next_at > 0;

CREATE TABLE workflow_runs (
    seq        INTEGER PRIMARY KEY,
    community  INTEGER NOT NULL REFERENCES communities,
    id         TEXT NOT NULL,
    workflow   TEXT NOT NULL,    -- '' once the run only waits to be pruned
    status     TEXT NOT NULL CHECK (status IN ('pending', 'running', 'waiting_approval', 'completed', 'failed', 'cancelled')),
    finished   INTEGER NOT NULL,
    due_at     INTEGER NOT NULL, -- when to go on or, once finished, to prune it
    created_at INTEGER NOT NULL,
    origin     TEXT NOT NULL,
    delivery   TEXT NOT NULL,    -- the hash of the caller's idempotency key, or ''
    token_hash TEXT NOT NULL,    -- of its latest approval, or ''
    error      TEXT NOT NULL,
    approval   TEXT NOT NULL,    -- JSON, like the next two
    trace      TEXT NOT NULL,
    work       TEXT NOT NULL,    -- emptied when the run finishes
    UNIQUE (community, id)
) STRICT;
CREATE INDEX workflow_runs_by_time ON workflow_runs (community, due_at, seq);
CREATE INDEX workflow_runs_by_workflow ON workflow_runs (community, workflow, seq);
CREATE INDEX workflow_runs_by_state ON workflow_runs (community, workflow, finished, seq);
CREATE INDEX workflow_runs_by_delivery ON workflow_runs (community, workflow, delivery) WHERE delivery <> '';
CREATE INDEX workflow_runs_by_token ON workflow_runs (community, token_hash) WHERE token_hash <> '';
