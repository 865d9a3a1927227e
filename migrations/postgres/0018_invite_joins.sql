-- +goose Up
ALTER TABLE invites ADD COLUMN joined TEXT COLLATE "C"; -- keys, separated by spaces

UPDATE invites SET joined = (
    SELECT string_agg(pubkey, ' ' ORDER BY joined_at) FROM standings
    WHERE standings.community = invites.community AND standings.invite = invites.id
);
