package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
)

func repairCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "repair", Short: "Rebuild a damaged database from all that is sound in it", Args: exactly(0),
		Long: `Rebuild a damaged database from all that is sound in it. A damaged event comes back from
a snapshot, or is left out and named. The relay stops meanwhile, and the old file is set aside.`,
		RunE: a.run(repair),
	}
}

func repair(c *call) error {
	stop := c.showProgress()
	r, err := api.Repair.Call(c.ctx, c, nil)
	stop()
	if err != nil {
		return err
	}

	const text = "The database is repaired. Events taken from snapshots: %d. Events lost: %d."
	lines := []string{fmt.Sprintf(text, len(r.Mended), len(r.Lost))}
	for _, id := range r.Lost {
		lines = append(lines, "  "+id)
	}
	lines = append(lines, "What was there is set aside in "+r.SetAside+".")
	if err := c.say(r, "%s", strings.Join(lines, "\n")); err != nil {
		return err
	}

	if r.Problem != nil {
		return fmt.Errorf("the relay did not start again: %w", r.Problem)
	}
	return nil
}
