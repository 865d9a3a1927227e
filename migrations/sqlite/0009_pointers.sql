-- +goose Up
-- The other channels that a reader needs access to, since the event points at events in them.
-- They are separated by spaces; NULL is none.
ALTER TABLE events ADD COLUMN cited TEXT;

-- The few replies that some readers of their thread may not see.
CREATE INDEX events_guarded ON events (community, root)
    WHERE root <> '' AND NOT deleted AND (cited IS NOT NULL OR audience <> 0 OR expires_at <> 0);

INSERT INTO upgrades (community, name, seq) SELECT id, 'confine pointers', 0 FROM communities;
