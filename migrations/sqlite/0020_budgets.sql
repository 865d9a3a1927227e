-- +goose Up
ALTER TABLE standings ADD COLUMN budget INTEGER NOT NULL DEFAULT 0; -- in messages; 0 for no limit
ALTER TABLE standings ADD COLUMN spent INTEGER NOT NULL DEFAULT 0;
