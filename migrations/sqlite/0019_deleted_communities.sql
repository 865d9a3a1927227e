-- +goose Up
-- A deleted community keeps an empty row, so that its id never becomes another's.
ALTER TABLE communities ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;
