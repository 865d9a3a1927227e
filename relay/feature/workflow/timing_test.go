package workflow_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

func TestAStoredWorkflowKeepsItsMeaningAndIsFlagged(t *testing.T) {
	f := newTeam(t)
	id := f.save(f.lead, "{on: schedule, interval: 1h}", say("new")).ID
	old := source("{on: schedule, cron: 0 9 * * 2}", say("old")+", iff: false")
	require.Contains(t, f.trySave(f.lead, id, old).Text, "unknown key `iff` (did you mean `if`?) at line 4")
	require.False(t, f.trySave(f.lead, uuid.NewString(), old).Accepted)

	expect := func(day time.Weekday, warnings ...string) {
		t.Helper()
		var stored workflow.Workflow
		f.operate(id, func(_ workflow.Rules, w *workflow.Workflow) error {
			stored = *w
			return nil
		})
		require.Equal(t, day, time.Unix(stored.NextAt, 0).UTC().Weekday())

		d, err := definition.ParseStored(stored.Source)
		require.NoError(t, err)
		require.Len(t, stored.Warnings(d), len(warnings))
		for i, want := range warnings {
			require.Contains(t, stored.Warnings(d)[i], want)
		}
	}

	f.operate(id, func(r workflow.Rules, w *workflow.Workflow) error {
		w.Source, w.BuzzCron = old, true // as the migration leaves it
		return r.Store.Put(w)
	})
	f.pass(time.Hour)
	f.requireSaid("old")
	expect(time.Monday, "unknown key `iff`", "write `0 0 9 * * 2`")

	f.operate(id, func(r workflow.Rules, w *workflow.Workflow) error {
		_, err := r.Edit(w, w.Source) // taking it over
		return err
	})
	expect(time.Monday, "unknown key `iff`", "write `0 0 9 * * 2`")

	edit := func(yaml string) {
		f.operate(id, func(r workflow.Rules, w *workflow.Workflow) error {
			_, err := r.Edit(w, yaml)
			return err
		})
	}
	mended := strings.Replace(old, "iff", "if", 1)
	edit(mended)
	expect(time.Monday, "write `0 0 9 * * 2`")

	edit(strings.Replace(mended, "* 2", "* 3", 1))
	expect(time.Wednesday)
}

func TestAnImportSaysWhichSchedulesWouldMove(t *testing.T) {
	for cron, moves := range map[string]bool{
		"0 9 * * 1-5": true, "0 9 13 * fri": true,
		"0 9 * * MON-FRI": false, "0 9 * * */2": false, "0 9 1 * *": false, "0 9 * * 0": false, "0 0 9 * * 1-5": false,
	} {
		reason := workflow.NotImported(source("{on: schedule, cron: '"+cron+"'}", say("hi")))
		require.Equal(t, moves, strings.Contains(reason, "write `0 "+cron+"`"), reason)
		require.Equal(t, moves, strings.Contains(reason, "cron"), reason)
	}
}
