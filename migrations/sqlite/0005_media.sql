-- +goose Up
CREATE TABLE files (
    community   INTEGER NOT NULL REFERENCES communities,
    sha256      TEXT NOT NULL,
    mime        TEXT NOT NULL,
    ext         TEXT NOT NULL,
    size        INTEGER NOT NULL CHECK (size >= 0),
    width       INTEGER NOT NULL,
    height      INTEGER NOT NULL,
    duration    REAL NOT NULL,
    blurhash    TEXT NOT NULL,
    uploader    TEXT NOT NULL,
    uploaded_at INTEGER NOT NULL,
    filename    TEXT NOT NULL,
    PRIMARY KEY (community, sha256)
) STRICT;
CREATE INDEX files_by_time ON files (community, uploaded_at);
CREATE INDEX files_by_size ON files (community, size);

-- Every key that has uploaded a file.
CREATE TABLE file_holders (
    community INTEGER NOT NULL,
    sha256    TEXT NOT NULL,
    pubkey    TEXT NOT NULL,
    PRIMARY KEY (community, sha256, pubkey),
    FOREIGN KEY (community, sha256) REFERENCES files ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Every channel in which a file was posted; '' is the whole community.
CREATE TABLE file_shares (
    community INTEGER NOT NULL,
    sha256    TEXT NOT NULL,
    channel   TEXT NOT NULL,
    PRIMARY KEY (community, sha256, channel),
    FOREIGN KEY (community, sha256) REFERENCES files ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- Files that are on their way in or out, so that their bytes may be there with no row.
CREATE TABLE loose_files (
    community INTEGER NOT NULL REFERENCES communities,
    sha256    TEXT NOT NULL,
    since     INTEGER NOT NULL,
    PRIMARY KEY (community, sha256)
) STRICT, WITHOUT ROWID;
