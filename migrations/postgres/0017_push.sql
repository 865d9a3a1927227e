-- +goose Up
CREATE TABLE push_subscriptions (
    community      BIGINT NOT NULL REFERENCES communities,
    endpoint       TEXT COLLATE "C" NOT NULL,
    pubkey         TEXT COLLATE "C" NOT NULL,
    p256dh         TEXT COLLATE "C" NOT NULL,
    auth           TEXT COLLATE "C" NOT NULL,
    all_channels   TEXT COLLATE "C",
    muted_channels TEXT COLLATE "C",
    renewed_at     BIGINT NOT NULL,
    PRIMARY KEY (community, endpoint)
);
