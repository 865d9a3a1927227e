-- +goose Up
CREATE TABLE reminders (
    community BIGINT NOT NULL REFERENCES communities,
    pubkey    TEXT COLLATE "C" NOT NULL,
    slot      BYTEA NOT NULL,
    event     TEXT COLLATE "C" NOT NULL,
    due_at    BIGINT NOT NULL,
    PRIMARY KEY (community, pubkey, slot),
    UNIQUE (community, event)
);
CREATE INDEX reminders_by_time ON reminders (community, due_at);

CREATE TABLE reports (
    community   BIGINT NOT NULL REFERENCES communities,
    id          TEXT COLLATE "C" NOT NULL,
    event       TEXT COLLATE "C" NOT NULL,
    reporter    TEXT COLLATE "C" NOT NULL,
    about       TEXT COLLATE "C" NOT NULL CHECK (about IN ('event', 'pubkey', 'blob')),
    target      TEXT COLLATE "C" NOT NULL,
    accused     TEXT COLLATE "C" NOT NULL,
    channel     TEXT COLLATE "C" NOT NULL,
    type        TEXT COLLATE "C" NOT NULL,
    note        TEXT COLLATE "C" NOT NULL,
    created_at  BIGINT NOT NULL,
    status      TEXT COLLATE "C" NOT NULL CHECK (status IN ('open', 'resolved', 'dismissed')),
    resolved_by TEXT COLLATE "C" NOT NULL,
    resolved_at BIGINT NOT NULL,
    action      TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, id),
    UNIQUE (community, event)
);
CREATE INDEX reports_by_time ON reports (community, created_at, id);

CREATE TABLE moderation_actions (
    community    BIGINT NOT NULL REFERENCES communities,
    id           TEXT COLLATE "C" NOT NULL,
    actor        TEXT COLLATE "C" NOT NULL,
    name         TEXT COLLATE "C" NOT NULL,
    target_key   TEXT COLLATE "C" NOT NULL,
    target_event TEXT COLLATE "C" NOT NULL,
    channel      TEXT COLLATE "C" NOT NULL,
    reason       TEXT COLLATE "C" NOT NULL,
    created_at   BIGINT NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE INDEX moderation_actions_by_time ON moderation_actions (community, created_at, id);
