package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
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
	r, err := c.Repair(c.ctx)
	if stop(); err != nil {
		return err
	}

	lines := []string{fmt.Sprintf("The database is repaired. Events taken from snapshots: %d. Events lost: %d.", len(r.Mended), len(r.Lost))}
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
