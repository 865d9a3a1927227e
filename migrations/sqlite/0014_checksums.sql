-- +goose Up
-- The CRC-32C of an event's id and raw. An earlier event has none, and is checked by its id.
ALTER TABLE events ADD COLUMN checksum INTEGER;
