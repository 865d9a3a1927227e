-- +goose Up
CREATE TABLE outdated_lists (
    community BIGINT NOT NULL REFERENCES communities,
    kind      BIGINT NOT NULL,
    channel   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (community, kind, channel)
);

CREATE TABLE invite_joins (
    community BIGINT NOT NULL REFERENCES communities,
    invite    TEXT COLLATE "C" NOT NULL,
    pubkey    TEXT COLLATE "C" NOT NULL,
    position  BIGINT NOT NULL,
    PRIMARY KEY (community, invite, pubkey)
);
CREATE INDEX invite_joins_by_position ON invite_joins (community, invite, position);

INSERT INTO invite_joins (community, invite, pubkey, position)
SELECT i.community, i.id, j.pubkey, j.n
FROM invites i, unnest(string_to_array(i.joined, ' ')) WITH ORDINALITY AS j (pubkey, n)
ON CONFLICT DO NOTHING;
ALTER TABLE invites DROP COLUMN joined;

-- So that a page, or the next place in a channel, is found without reading the rest.
CREATE INDEX standings_by_joining ON standings (community, joined_at, pubkey) WHERE role <> '';
CREATE INDEX standings_of_guests ON standings (community, pubkey, guest) WHERE guest;
CREATE INDEX channel_members_by_position ON channel_members (community, channel, position);
CREATE INDEX invites_by_time ON invites (community, created_at, id);

INSERT INTO upgrades (community, name, seq)
SELECT DISTINCT community, 'index reactions', 0 FROM events WHERE kind = 7 AND NOT deleted;
