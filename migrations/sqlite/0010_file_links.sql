-- +goose Up
-- The member whose share of the disk a file uses: its uploader, or that agent's owner.
ALTER TABLE files ADD COLUMN member TEXT NOT NULL DEFAULT '';
UPDATE files SET member = uploader;

-- Which events show a file. An edit's links stand under the id of the message that it edits.
CREATE TABLE file_links (
    community INTEGER NOT NULL,
    sha256    TEXT NOT NULL,
    event     BLOB NOT NULL,
    PRIMARY KEY (community, sha256, event),
    FOREIGN KEY (community, sha256) REFERENCES files ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX file_links_by_event ON file_links (community, event);

-- Each row of "links" but an event's first starts just after a "/media/". JSON may escape slashes.
WITH RECURSIVE links (community, event, rest) AS (
    SELECT community,
        iif(kind = 40003, unhex(substr(CAST(raw AS TEXT), instr(CAST(raw AS TEXT), '["e","') + 6, 64)), id),
        replace(CAST(raw AS TEXT), '\', '')
    FROM events WHERE NOT deleted AND instr(CAST(raw AS TEXT), '/media') > 0
    UNION ALL
    SELECT community, event, substr(rest, instr(rest, '/media/') + 7) FROM links WHERE instr(rest, '/media/') > 0
)
INSERT OR IGNORE INTO file_links (community, sha256, event)
SELECT files.community, files.sha256, links.event
FROM links CROSS JOIN files ON files.community = links.community AND files.sha256 = substr(links.rest, 1, 64);
