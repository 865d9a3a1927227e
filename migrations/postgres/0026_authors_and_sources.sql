-- +goose Up
-- A guest may see the profile of whoever wrote in one of its channels.
CREATE INDEX events_by_channel_author ON events (community, channel, pubkey) WHERE NOT deleted AND channel <> '';

-- Requests to rejoin that came from one network have the same source.
ALTER TABLE join_requests ADD COLUMN source TEXT COLLATE "C" NOT NULL DEFAULT '';
