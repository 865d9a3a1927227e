-- +goose Up
-- The other channels that a reader needs access to, since the event points at events in them.
-- They are separated by spaces; NULL is none.
ALTER TABLE events ADD COLUMN cited TEXT;

INSERT INTO upgrades (community, name, seq) SELECT id, 'confine pointers', 0 FROM communities;
