-- +goose Up
-- What the keys that stand in for imported accounts are derived from.
CREATE TABLE import_seeds (
    community BIGINT NOT NULL PRIMARY KEY REFERENCES communities,
    seed      BYTEA NOT NULL
);

CREATE TABLE imported_accounts (
    community BIGINT NOT NULL REFERENCES communities,
    pubkey    TEXT COLLATE "C" NOT NULL, -- the key that stands in for it
    origin    TEXT COLLATE "C" NOT NULL, -- its id in the other service
    role      TEXT COLLATE "C" NOT NULL, -- what its link admits as; '' if it gets none
    PRIMARY KEY (community, pubkey)
);

CREATE TABLE imported_channels (
    community BIGINT NOT NULL REFERENCES communities,
    origin    TEXT COLLATE "C" NOT NULL,
    channel   TEXT COLLATE "C" NOT NULL,
    private   BOOLEAN NOT NULL, -- in the other service
    as_of     BIGINT NOT NULL, -- the date of the latest export that described it
    PRIMARY KEY (community, origin)
);

CREATE TABLE imported_messages (
    community BIGINT NOT NULL REFERENCES communities,
    channel   TEXT COLLATE "C" NOT NULL,
    sent_at   BIGINT NOT NULL, -- in microseconds, which tells it from the channel's others
    edited_at BIGINT NOT NULL,
    event     BYTEA NOT NULL,
    PRIMARY KEY (community, channel, sent_at)
);

ALTER TABLE invites ADD COLUMN history TEXT COLLATE "C" NOT NULL DEFAULT ''; -- the key of an imported account
