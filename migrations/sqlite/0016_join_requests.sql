-- +goose Up
ALTER TABLE invites ADD COLUMN needs_approval INTEGER NOT NULL DEFAULT 0;

-- Who has asked to be let in, and what the answer was.
CREATE TABLE join_requests (
    community INTEGER NOT NULL REFERENCES communities,
    id        TEXT NOT NULL,
    invite    TEXT NOT NULL,
    pubkey    TEXT NOT NULL,
    name      TEXT NOT NULL,
    policy    TEXT NOT NULL, -- the version of the join policy that they accepted
    asked_at  INTEGER NOT NULL,
    answer    TEXT NOT NULL, -- '' while they wait
    ends_at   INTEGER NOT NULL,
    PRIMARY KEY (community, id)
) STRICT;
