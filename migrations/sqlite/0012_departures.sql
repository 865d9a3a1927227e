-- +goose Up
ALTER TABLE standings ADD COLUMN successor TEXT NOT NULL DEFAULT ''; -- the key that took its place
ALTER TABLE tickets ADD COLUMN claimed_by TEXT NOT NULL DEFAULT '';

-- Keys that went before now left their NIP-05 names taken.
DELETE FROM handles WHERE (community, pubkey) IN (
    SELECT community, pubkey FROM standings
    WHERE retired OR ban_until = 9223372036854775807
        OR role = '' AND (community, pubkey) IN (SELECT community, object FROM audit_log WHERE action = 'member_removed')
);
