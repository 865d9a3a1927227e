-- +goose Up
-- What the keys that stand in for imported accounts are derived from.
CREATE TABLE import_seeds (
    community INTEGER NOT NULL PRIMARY KEY REFERENCES communities,
    seed      BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE imported_accounts (
    community INTEGER NOT NULL REFERENCES communities,
    pubkey    TEXT NOT NULL, -- the key that stands in for it
    origin    TEXT NOT NULL, -- its id in the other service
    role      TEXT NOT NULL, -- what its link admits as; '' if it gets none
    PRIMARY KEY (community, pubkey)
) STRICT, WITHOUT ROWID;

CREATE TABLE imported_channels (
    community INTEGER NOT NULL REFERENCES communities,
    origin    TEXT NOT NULL,
    channel   TEXT NOT NULL,
    private   INTEGER NOT NULL, -- in the other service
    as_of     INTEGER NOT NULL, -- the date of the latest export that described it
    PRIMARY KEY (community, origin)
) STRICT, WITHOUT ROWID;

CREATE TABLE imported_messages (
    community INTEGER NOT NULL REFERENCES communities,
    channel   TEXT NOT NULL,
    sent_at   INTEGER NOT NULL, -- in microseconds, which tells it from the channel's others
    edited_at INTEGER NOT NULL,
    event     BLOB NOT NULL,
    PRIMARY KEY (community, channel, sent_at)
) STRICT, WITHOUT ROWID;

ALTER TABLE invites ADD COLUMN history TEXT NOT NULL DEFAULT ''; -- the key of an imported account
