-- +goose Up
-- What a migration leaves to Go: a row has the relay visit a community's stored events
-- before it serves them. The names are those in relay/ingest/upgrade.go.
CREATE TABLE upgrades (
    community INTEGER NOT NULL REFERENCES communities,
    name      TEXT NOT NULL,
    seq       INTEGER NOT NULL, -- of the last event that it has visited
    PRIMARY KEY (community, name)
) STRICT, WITHOUT ROWID;

INSERT INTO upgrades (community, name, seq) SELECT id, 'fold accents', 0 FROM communities;
