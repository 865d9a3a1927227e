-- +goose Up
-- The relay's lists that lack their latest members until they are signed again.
CREATE TABLE outdated_lists (
    community INTEGER NOT NULL REFERENCES communities,
    kind      INTEGER NOT NULL,
    channel   TEXT NOT NULL, -- '' for the roster
    PRIMARY KEY (community, kind, channel)
) STRICT, WITHOUT ROWID;

-- The keys that joined by an invite, whether or not they stayed.
CREATE TABLE invite_joins (
    community INTEGER NOT NULL REFERENCES communities,
    invite    TEXT NOT NULL,
    pubkey    TEXT NOT NULL,
    position  INTEGER NOT NULL,
    PRIMARY KEY (community, invite, pubkey)
) STRICT, WITHOUT ROWID;
CREATE INDEX invite_joins_by_position ON invite_joins (community, invite, position);

INSERT OR IGNORE INTO invite_joins (community, invite, pubkey, position)
SELECT i.community, i.id, j.value, j.key + 1
FROM invites i, json_each('["' || replace(i.joined, ' ', '","') || '"]') j WHERE i.joined <> '';
ALTER TABLE invites DROP COLUMN joined;

-- So that a page, or the next place in a channel, is found without reading the rest.
CREATE INDEX standings_by_joining ON standings (community, joined_at, pubkey) WHERE role <> '';
CREATE INDEX standings_of_guests ON standings (community, pubkey, guest) WHERE guest;
CREATE INDEX channel_members_by_position ON channel_members (community, channel, position);
CREATE INDEX invites_by_time ON invites (community, created_at, id);

INSERT INTO upgrades (community, name, seq)
SELECT DISTINCT community, 'index reactions', 0 FROM events WHERE kind = 7 AND NOT deleted;
