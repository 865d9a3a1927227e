-- +goose Up
CREATE TABLE repositories (
    community  INTEGER NOT NULL REFERENCES communities,
    id         TEXT NOT NULL, -- a UUID, which names its folder
    name       TEXT NOT NULL,
    owner      TEXT NOT NULL CHECK (length(owner) = 64),
    channel    TEXT NOT NULL, -- '' until it is first bound
    created_at INTEGER NOT NULL,
    pushed_at  INTEGER NOT NULL, -- 0 is never
    deleted    INTEGER NOT NULL, -- the row stays until the folder is gone
    PRIMARY KEY (community, id)
) STRICT;
CREATE UNIQUE INDEX repositories_by_name ON repositories (community, name) WHERE NOT deleted;
