-- +goose Up
ALTER TABLE standings ADD COLUMN successor TEXT NOT NULL DEFAULT ''; -- the key that took its place
ALTER TABLE tickets ADD COLUMN claimed_by TEXT NOT NULL DEFAULT '';

-- Until now only the audit log said, as "as KEY", who had rejoined with which key.
UPDATE standings SET successor = coalesce((
    SELECT substr(a.detail, 4) FROM audit_log a
    WHERE a.community = standings.community AND a.action = 'member_rejoined' AND a.object = standings.pubkey
    ORDER BY a.seq DESC LIMIT 1
), '') WHERE retired;

-- Keys that went before now left their NIP-05 names taken.
DELETE FROM handles WHERE (community, pubkey) IN (
    SELECT community, pubkey FROM standings
    WHERE retired OR ban_until = 9223372036854775807
        OR role = '' AND (community, pubkey) IN (SELECT community, object FROM audit_log WHERE action = 'member_removed')
);
