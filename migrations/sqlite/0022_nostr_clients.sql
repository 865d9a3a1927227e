-- +goose Up
-- Blossom lists the files that a key has uploaded.
CREATE INDEX file_holders_by_key ON file_holders (community, pubkey);

-- An open channel's metadata no longer says "closed".
INSERT INTO upgrades (community, name, seq)
SELECT DISTINCT community, 'republish', 9223372036854775807 FROM channels WHERE NOT private AND NOT deleted;
