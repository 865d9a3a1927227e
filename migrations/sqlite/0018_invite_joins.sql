-- +goose Up
ALTER TABLE invites ADD COLUMN joined TEXT; -- keys, separated by spaces

UPDATE invites SET joined = (
    SELECT group_concat(pubkey, ' ' ORDER BY joined_at) FROM standings
    WHERE standings.community = invites.community AND standings.invite = invites.id
);
