-- The tables of ../sqlite, which explains their columns. Every integer is a BIGINT, and
-- all text is COLLATE "C", so that both engines hold the same values in the same order.

-- +goose Up
-- Whose database this is, and what its replicas share: one row. On SQLite the data folder knows.
CREATE TABLE skep_relay (
    pubkey   TEXT COLLATE "C" NOT NULL,
    state    TEXT COLLATE "C" NOT NULL CHECK (state IN ('copying', 'copied', 'served')),
    commits  BIGINT NOT NULL DEFAULT 0, -- counts those that every replica must hear of
    host_key BYTEA,                     -- sealed with the relay's key
    settings TEXT COLLATE "C"           -- a JSON object
);
CREATE UNIQUE INDEX skep_relay_has_one_row ON skep_relay ((TRUE));

CREATE TABLE communities (
    id        BIGINT PRIMARY KEY,
    uuid      TEXT COLLATE "C" NOT NULL UNIQUE,
    name      TEXT COLLATE "C" NOT NULL DEFAULT '',
    icon      TEXT COLLATE "C" NOT NULL DEFAULT '',
    preferred TEXT COLLATE "C" NOT NULL DEFAULT ''
);

CREATE TABLE hosts (
    host      TEXT COLLATE "C" PRIMARY KEY,
    community BIGINT NOT NULL REFERENCES communities,
    secure    BOOLEAN NOT NULL,
    position  BIGINT NOT NULL
);

CREATE TABLE standings (
    community      BIGINT NOT NULL REFERENCES communities,
    pubkey         TEXT COLLATE "C" NOT NULL CHECK (length(pubkey) = 64),
    role           TEXT COLLATE "C" NOT NULL CHECK (role IN ('', 'member', 'admin', 'owner')),
    added_by       TEXT COLLATE "C" NOT NULL,
    invite         TEXT COLLATE "C" NOT NULL,
    joined_at      BIGINT NOT NULL,
    owner          TEXT COLLATE "C" NOT NULL,
    scopes         TEXT COLLATE "C",
    allowlisted    BOOLEAN NOT NULL,
    paused         BOOLEAN NOT NULL,
    retired        BOOLEAN NOT NULL,
    ban_until      BIGINT NOT NULL,
    ban_reason     TEXT COLLATE "C" NOT NULL,
    timeout_until  BIGINT NOT NULL,
    timeout_reason TEXT COLLATE "C" NOT NULL,
    restricted_by  TEXT COLLATE "C" NOT NULL,
    restricted_at  BIGINT NOT NULL,
    PRIMARY KEY (community, pubkey)
);
CREATE INDEX standings_by_owner ON standings (community, owner);

CREATE TABLE obeyed_commands (
    community BIGINT NOT NULL REFERENCES communities,
    id        TEXT COLLATE "C" NOT NULL,
    until     BIGINT NOT NULL,
    PRIMARY KEY (community, id)
);

CREATE TABLE invites (
    community  BIGINT NOT NULL REFERENCES communities,
    id         TEXT COLLATE "C" NOT NULL,
    hash       BYTEA NOT NULL CHECK (length(hash) = 32),
    label      TEXT COLLATE "C" NOT NULL,
    address    TEXT COLLATE "C" NOT NULL,
    created_by TEXT COLLATE "C" NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    max_uses   BIGINT CHECK (max_uses BETWEEN 1 AND 10000),
    uses       BIGINT NOT NULL CHECK (uses >= 0 AND (max_uses IS NULL OR uses <= max_uses)),
    revoked_at BIGINT NOT NULL,
    scopes     TEXT COLLATE "C", -- of the agents that it admits, separated by spaces; NULL if it is for people
    channels   TEXT COLLATE "C", -- the ids of the channels that they join, likewise
    PRIMARY KEY (community, id),
    UNIQUE (community, hash)
);

CREATE TABLE join_policies (
    community   BIGINT PRIMARY KEY REFERENCES communities,
    terms       TEXT COLLATE "C" NOT NULL,
    privacy     TEXT COLLATE "C" NOT NULL,
    require_age BOOLEAN NOT NULL
);

CREATE TABLE policy_acceptances (
    community   BIGINT NOT NULL REFERENCES communities,
    pubkey      TEXT COLLATE "C" NOT NULL,
    version     TEXT COLLATE "C" NOT NULL,
    accepted_at BIGINT NOT NULL,
    PRIMARY KEY (community, pubkey, version)
);

CREATE TABLE events (
    seq        BIGINT PRIMARY KEY,
    community  BIGINT NOT NULL,
    id         BYTEA NOT NULL,
    pubkey     BYTEA NOT NULL,
    kind       BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    slot       BYTEA,
    channel    TEXT COLLATE "C" NOT NULL,
    audience   BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    root       TEXT COLLATE "C" NOT NULL,
    depth      BIGINT NOT NULL,
    broadcast  BOOLEAN NOT NULL,
    deleted    BOOLEAN NOT NULL,
    raw        BYTEA NOT NULL,
    UNIQUE (community, id)
);
CREATE INDEX events_by_kind ON events (community, kind, created_at, id DESC) WHERE NOT deleted;
CREATE INDEX events_by_author ON events (community, pubkey, kind, created_at, id DESC) WHERE NOT deleted;
CREATE UNIQUE INDEX events_by_slot ON events (community, kind, pubkey, slot) WHERE slot IS NOT NULL;

CREATE TABLE event_tags (
    community  BIGINT NOT NULL,
    tag        BYTEA NOT NULL,
    kind       BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    id         BYTEA NOT NULL,
    seq        BIGINT NOT NULL,
    guard      BIGINT NOT NULL
);
CREATE UNIQUE INDEX event_tags_by_tag ON event_tags (community, tag, kind, created_at, id DESC) INCLUDE (seq, guard);

-- Skep splits the words itself, and puts a space on each side of each. The lexemes have no
-- positions, of which a tsvector keeps too few: phrases are looked for in the words.
CREATE TABLE search (
    seq     BIGINT PRIMARY KEY,
    words   TEXT COLLATE "C" NOT NULL,
    lexemes TSVECTOR NOT NULL GENERATED ALWAYS AS (array_to_tsvector(string_to_array(btrim(words), ' '))) STORED
);
CREATE INDEX search_by_lexeme ON search USING gin (lexemes);

CREATE TABLE search_queue (
    seq       BIGINT PRIMARY KEY,
    community BIGINT NOT NULL,
    text      BYTEA NOT NULL
);

CREATE TABLE channels (
    community  BIGINT NOT NULL REFERENCES communities,
    id         TEXT COLLATE "C" NOT NULL,
    type       TEXT COLLATE "C" NOT NULL CHECK (type IN ('stream', 'forum', 'workflow', 'dm')),
    private    BOOLEAN NOT NULL,
    archived   BOOLEAN NOT NULL,
    deleted    BOOLEAN NOT NULL,
    ttl        BIGINT NOT NULL,
    deadline   BIGINT NOT NULL,
    party      TEXT COLLATE "C" NOT NULL,
    created_by TEXT COLLATE "C" NOT NULL,
    created_at BIGINT NOT NULL,
    name       TEXT COLLATE "C" NOT NULL,
    about      TEXT COLLATE "C" NOT NULL,
    topic      TEXT COLLATE "C" NOT NULL,
    purpose    TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE UNIQUE INDEX channels_by_party ON channels (community, party) WHERE party <> '';
CREATE INDEX channels_by_deadline ON channels (community, deadline) WHERE ttl > 0 AND NOT archived AND NOT deleted;

CREATE TABLE channel_members (
    community BIGINT NOT NULL,
    channel   TEXT COLLATE "C" NOT NULL,
    pubkey    TEXT COLLATE "C" NOT NULL,
    role      TEXT COLLATE "C" NOT NULL CHECK (role IN ('owner', 'admin', 'member', 'guest', 'bot')),
    hidden    BOOLEAN NOT NULL,
    position  BIGINT NOT NULL,
    PRIMARY KEY (community, channel, pubkey),
    FOREIGN KEY (community, channel) REFERENCES channels
);
CREATE INDEX channel_members_by_key ON channel_members (community, pubkey);

CREATE TABLE threads (
    community     BIGINT NOT NULL REFERENCES communities,
    root          TEXT COLLATE "C" NOT NULL,
    replies       BIGINT NOT NULL,
    descendants   BIGINT NOT NULL,
    last_reply_at BIGINT,
    participants  TEXT COLLATE "C",
    PRIMARY KEY (community, root)
);

CREATE TABLE handles (
    community BIGINT NOT NULL REFERENCES communities,
    handle    TEXT COLLATE "C" NOT NULL,
    pubkey    TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, handle),
    UNIQUE (community, pubkey)
);

CREATE TABLE audit_log (
    community BIGINT NOT NULL REFERENCES communities,
    seq       BIGINT NOT NULL,
    time      BIGINT NOT NULL,
    action    TEXT COLLATE "C" NOT NULL,
    actor     TEXT COLLATE "C" NOT NULL,
    operator  BOOLEAN NOT NULL,
    object    TEXT COLLATE "C" NOT NULL,
    detail    TEXT COLLATE "C" NOT NULL,
    hash      TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, seq)
);
