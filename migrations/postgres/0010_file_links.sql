-- +goose Up
ALTER TABLE files ADD COLUMN member TEXT COLLATE "C" NOT NULL DEFAULT '';
UPDATE files SET member = uploader;

CREATE TABLE file_links (
    community BIGINT NOT NULL,
    sha256    TEXT COLLATE "C" NOT NULL,
    event     BYTEA NOT NULL,
    PRIMARY KEY (community, sha256, event),
    FOREIGN KEY (community, sha256) REFERENCES files ON DELETE CASCADE
);
CREATE INDEX file_links_by_event ON file_links (community, event);

INSERT INTO file_links (community, sha256, event)
SELECT files.community, files.sha256,
    coalesce(CASE WHEN e.kind = 40003 THEN decode(substring(encode(e.raw, 'escape') FROM '\["e","([0-9a-f]{64})"'), 'hex') END, e.id)
FROM events e
CROSS JOIN regexp_matches(encode(e.raw, 'escape'), '/media\\*/([0-9a-f]{64})', 'g') AS link
JOIN files ON files.community = e.community AND files.sha256 = link[1]
WHERE NOT e.deleted
ON CONFLICT DO NOTHING;
