-- +goose Up
-- The id that the community had on another relay, or ''. Its uuid never changes.
ALTER TABLE communities ADD COLUMN given_id TEXT NOT NULL DEFAULT '';
