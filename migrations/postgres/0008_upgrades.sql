-- +goose Up
-- What a migration leaves to Go: a row has the relay visit a community's stored events
-- before it serves them. The names are those in relay/ingest/upgrade.go.
CREATE TABLE upgrades (
    community BIGINT NOT NULL REFERENCES communities,
    name      TEXT COLLATE "C" NOT NULL,
    seq       BIGINT NOT NULL, -- of the last event that it has visited
    PRIMARY KEY (community, name)
);

INSERT INTO upgrades (community, name, seq) SELECT id, 'fold accents', 0 FROM communities;
