-- +goose Up
-- Who was in the last imported version of another relay's list, so that the next changes
-- only what changed there.
CREATE TABLE imported_members (
    community BIGINT NOT NULL REFERENCES communities,
    list      TEXT COLLATE "C" NOT NULL, -- a channel's id, or for a roster its relay's key
    pubkey    TEXT COLLATE "C" NOT NULL,
    role      TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, list, pubkey)
);

-- Earlier imports kept no such record, but whoever has been removed must stay out.
INSERT INTO imported_members (community, list, pubkey, role)
SELECT DISTINCT s.community, imported.object, s.pubkey, 'member'
FROM (SELECT DISTINCT community, object FROM audit_log WHERE action = 'events_imported' AND object <> '') imported
JOIN audit_log removed ON removed.community = imported.community AND removed.action = 'member_removed'
JOIN standings s ON s.community = removed.community AND s.pubkey = removed.object AND s.role = '';
