-- +goose Up
-- Blossom lists the files that a key has uploaded.
CREATE INDEX file_holders_by_key ON file_holders (community, pubkey);
