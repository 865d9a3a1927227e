-- +goose Up
CREATE TABLE erasures (
    community BIGINT NOT NULL REFERENCES communities,
    subject   TEXT COLLATE "C" NOT NULL,
    of_event  BOOLEAN NOT NULL,
    until     BIGINT NOT NULL,
    pending   BOOLEAN NOT NULL,
    PRIMARY KEY (community, subject)
);
CREATE INDEX erasures_pending ON erasures (community, subject) WHERE pending;

CREATE TABLE retentions (
    community BIGINT NOT NULL REFERENCES communities,
    channel   TEXT COLLATE "C" NOT NULL,
    days      BIGINT NOT NULL,
    PRIMARY KEY (community, channel)
);

CREATE TABLE workflow_copies (
    community BIGINT NOT NULL REFERENCES communities,
    id        TEXT COLLATE "C" NOT NULL,
    pubkey    TEXT COLLATE "C" NOT NULL,
    event     TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, id, pubkey)
);
