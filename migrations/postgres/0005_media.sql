-- +goose Up
CREATE TABLE files (
    community   BIGINT NOT NULL REFERENCES communities,
    sha256      TEXT COLLATE "C" NOT NULL,
    mime        TEXT COLLATE "C" NOT NULL,
    ext         TEXT COLLATE "C" NOT NULL,
    size        BIGINT NOT NULL CHECK (size >= 0),
    width       BIGINT NOT NULL,
    height      BIGINT NOT NULL,
    duration    DOUBLE PRECISION NOT NULL,
    blurhash    TEXT COLLATE "C" NOT NULL,
    uploader    TEXT COLLATE "C" NOT NULL,
    uploaded_at BIGINT NOT NULL,
    filename    TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, sha256)
);
CREATE INDEX files_by_time ON files (community, uploaded_at);
CREATE INDEX files_by_size ON files (community, size);

CREATE TABLE file_holders (
    community BIGINT NOT NULL,
    sha256    TEXT COLLATE "C" NOT NULL,
    pubkey    TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, sha256, pubkey),
    FOREIGN KEY (community, sha256) REFERENCES files ON DELETE CASCADE
);

CREATE TABLE file_shares (
    community BIGINT NOT NULL,
    sha256    TEXT COLLATE "C" NOT NULL,
    channel   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, sha256, channel),
    FOREIGN KEY (community, sha256) REFERENCES files ON DELETE CASCADE
);

CREATE TABLE loose_files (
    community BIGINT NOT NULL REFERENCES communities,
    sha256    TEXT COLLATE "C" NOT NULL,
    since     BIGINT NOT NULL,
    PRIMARY KEY (community, sha256)
);
