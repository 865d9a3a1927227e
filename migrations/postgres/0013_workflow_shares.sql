-- +goose Up
-- Schedules saved so far were read as Buzz reads them, and keep their times.
ALTER TABLE workflows ADD COLUMN buzz_cron BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE workflows SET buzz_cron = TRUE WHERE fires_on = 'schedule';
CREATE INDEX workflows_by_owner ON workflows (community, owner);

ALTER TABLE workflow_runs ADD COLUMN waits_to_call BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX workflow_runs_by_queue ON workflow_runs (community, finished, due_at, seq, waits_to_call, workflow);
