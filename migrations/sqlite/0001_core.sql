-- Times are Unix seconds. Keys and ids are lower-case hex, except in events and
-- event_tags, where bytes halve the largest indexes.

-- +goose Up
CREATE TABLE communities (
    id        INTEGER PRIMARY KEY,
    uuid      TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL DEFAULT '',
    icon      TEXT NOT NULL DEFAULT '',
    preferred TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE hosts (
    host      TEXT PRIMARY KEY,
    community INTEGER NOT NULL REFERENCES communities,
    secure    INTEGER NOT NULL,
    position  INTEGER NOT NULL
) STRICT;

-- All that a community holds about a key, so that one lookup admits it.
CREATE TABLE standings (
    community      INTEGER NOT NULL REFERENCES communities,
    pubkey         TEXT NOT NULL CHECK (length(pubkey) = 64),
    role           TEXT NOT NULL CHECK (role IN ('', 'member', 'admin', 'owner')), -- '' is off the roster
    added_by       TEXT NOT NULL,
    invite         TEXT NOT NULL,
    joined_at      INTEGER NOT NULL,
    owner          TEXT NOT NULL,
    scopes         TEXT, -- separated by spaces; NULL is all of them
    allowlisted    INTEGER NOT NULL,
    paused         INTEGER NOT NULL,
    retired        INTEGER NOT NULL,
    ban_until      INTEGER NOT NULL,
    ban_reason     TEXT NOT NULL,
    timeout_until  INTEGER NOT NULL,
    timeout_reason TEXT NOT NULL,
    restricted_by  TEXT NOT NULL,
    restricted_at  INTEGER NOT NULL,
    PRIMARY KEY (community, pubkey)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_by_owner ON standings (community, owner);

CREATE TABLE obeyed_commands (
    community INTEGER NOT NULL REFERENCES communities,
    id        TEXT NOT NULL,
    until     INTEGER NOT NULL,
    PRIMARY KEY (community, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE invites (
    community  INTEGER NOT NULL REFERENCES communities,
    id         TEXT NOT NULL,
    hash       BLOB NOT NULL CHECK (length(hash) = 32),
    label      TEXT NOT NULL,
    address    TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    max_uses   INTEGER CHECK (max_uses BETWEEN 1 AND 10000), -- NULL is no limit
    uses       INTEGER NOT NULL CHECK (uses >= 0 AND (max_uses IS NULL OR uses <= max_uses)),
    revoked_at INTEGER NOT NULL,
    scopes     TEXT, -- of the agents that it admits, separated by spaces; NULL if it is for people
    channels   TEXT, -- the ids of the channels that they join, likewise
    PRIMARY KEY (community, id),
    UNIQUE (community, hash)
) STRICT;

CREATE TABLE join_policies (
    community   INTEGER PRIMARY KEY REFERENCES communities,
    terms       TEXT NOT NULL,
    privacy     TEXT NOT NULL,
    require_age INTEGER NOT NULL
) STRICT;

CREATE TABLE policy_acceptances (
    community   INTEGER NOT NULL REFERENCES communities,
    pubkey      TEXT NOT NULL,
    version     TEXT NOT NULL,
    accepted_at INTEGER NOT NULL,
    PRIMARY KEY (community, pubkey, version)
) STRICT, WITHOUT ROWID;

-- Each index that serves history ends in kind, time and id, so that one range of it
-- is already in NIP-01's order.
CREATE TABLE events (
    seq        INTEGER PRIMARY KEY,
    community  INTEGER NOT NULL,
    id         BLOB NOT NULL,
    pubkey     BLOB NOT NULL,
    kind       INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    slot       BLOB,             -- 'd' and the d value, while it is its author's current version
    channel    TEXT NOT NULL,    -- '' is global
    audience   INTEGER NOT NULL, -- 0 everyone, or the sum of 1 author and 2 addressees
    expires_at INTEGER NOT NULL, -- 0 is never
    root       TEXT NOT NULL,    -- '' unless it is a reply
    depth      INTEGER NOT NULL,
    broadcast  INTEGER NOT NULL,
    deleted    INTEGER NOT NULL, -- the row stays, without raw, so that the id is known
    raw        BLOB NOT NULL,
    UNIQUE (community, id)
) STRICT;
CREATE INDEX events_by_kind ON events (community, kind, created_at, id DESC) WHERE NOT deleted;
CREATE INDEX events_by_author ON events (community, pubkey, kind, created_at, id DESC) WHERE NOT deleted;
CREATE UNIQUE INDEX events_by_slot ON events (community, kind, pubkey, slot) WHERE slot IS NOT NULL;

CREATE TABLE event_tags (
    community  INTEGER NOT NULL,
    tag        BLOB NOT NULL, -- the first 16 bytes of SHA-256 of its letter and value
    kind       INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    id         BLOB NOT NULL,
    seq        INTEGER NOT NULL,
    guard      INTEGER NOT NULL, -- what may hide the event: 0 nothing, 1 its channel, 2 its audience or expiry too
    PRIMARY KEY (community, tag, kind, created_at, id DESC)
) STRICT, WITHOUT ROWID;

-- Its rowid is an event's seq. Skep splits the words itself; FTS5 only cuts at spaces.
CREATE VIRTUAL TABLE search USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'ascii');

-- Text waits here, as durable as its event, to be indexed in bulk.
CREATE TABLE search_queue (
    seq       INTEGER PRIMARY KEY,
    community INTEGER NOT NULL,
    text      BLOB NOT NULL
) STRICT;

CREATE TABLE channels (
    community  INTEGER NOT NULL REFERENCES communities,
    id         TEXT NOT NULL,
    type       TEXT NOT NULL CHECK (type IN ('stream', 'forum', 'workflow', 'dm')),
    private    INTEGER NOT NULL,
    archived   INTEGER NOT NULL,
    deleted    INTEGER NOT NULL,
    ttl        INTEGER NOT NULL,
    deadline   INTEGER NOT NULL,
    party      TEXT NOT NULL, -- '' unless it is a DM
    created_by TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    name       TEXT NOT NULL,
    about      TEXT NOT NULL,
    topic      TEXT NOT NULL,
    purpose    TEXT NOT NULL,
    PRIMARY KEY (community, id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX channels_by_party ON channels (community, party) WHERE party <> '';
CREATE INDEX channels_by_deadline ON channels (community, deadline) WHERE ttl > 0 AND NOT archived AND NOT deleted;

CREATE TABLE channel_members (
    community INTEGER NOT NULL,
    channel   TEXT NOT NULL,
    pubkey    TEXT NOT NULL,
    role      TEXT NOT NULL CHECK (role IN ('owner', 'admin', 'member', 'guest', 'bot')),
    hidden    INTEGER NOT NULL,
    position  INTEGER NOT NULL, -- the order of joining
    PRIMARY KEY (community, channel, pubkey),
    FOREIGN KEY (community, channel) REFERENCES channels
) STRICT, WITHOUT ROWID;
CREATE INDEX channel_members_by_key ON channel_members (community, pubkey);

CREATE TABLE threads (
    community     INTEGER NOT NULL REFERENCES communities,
    root          TEXT NOT NULL,
    replies       INTEGER NOT NULL,
    descendants   INTEGER NOT NULL,
    last_reply_at INTEGER,
    participants  TEXT, -- separated by spaces
    PRIMARY KEY (community, root)
) STRICT, WITHOUT ROWID;

CREATE TABLE handles (
    community INTEGER NOT NULL REFERENCES communities,
    handle    TEXT NOT NULL,
    pubkey    TEXT NOT NULL,
    PRIMARY KEY (community, handle),
    UNIQUE (community, pubkey)
) STRICT, WITHOUT ROWID;

CREATE TABLE audit_log (
    community INTEGER NOT NULL REFERENCES communities,
    seq       INTEGER NOT NULL,
    time      INTEGER NOT NULL,
    action    TEXT NOT NULL,
    actor     TEXT NOT NULL,
    operator  INTEGER NOT NULL,
    object    TEXT NOT NULL,
    detail    TEXT NOT NULL,
    hash      TEXT NOT NULL,
    PRIMARY KEY (community, seq)
) STRICT;
