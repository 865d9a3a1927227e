-- +goose Up
ALTER TABLE invites ADD COLUMN needs_approval BOOLEAN NOT NULL DEFAULT FALSE;

-- Who has asked to be let in, and what the answer was.
CREATE TABLE join_requests (
    community BIGINT NOT NULL REFERENCES communities,
    id        TEXT COLLATE "C" NOT NULL,
    invite    TEXT COLLATE "C" NOT NULL,
    pubkey    TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    policy    TEXT COLLATE "C" NOT NULL, -- the version of the join policy that they accepted
    asked_at  BIGINT NOT NULL,
    answer    TEXT COLLATE "C" NOT NULL, -- '' while they wait
    ends_at   BIGINT NOT NULL,
    PRIMARY KEY (community, id)
);
