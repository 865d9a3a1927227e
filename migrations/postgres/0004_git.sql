-- +goose Up
CREATE TABLE repositories (
    community  BIGINT NOT NULL REFERENCES communities,
    id         TEXT COLLATE "C" NOT NULL,
    name       TEXT COLLATE "C" NOT NULL,
    owner      TEXT COLLATE "C" NOT NULL CHECK (length(owner) = 64),
    channel    TEXT COLLATE "C" NOT NULL,
    created_at BIGINT NOT NULL,
    pushed_at  BIGINT NOT NULL,
    deleted    BOOLEAN NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE UNIQUE INDEX repositories_by_name ON repositories (community, name) WHERE NOT deleted;
