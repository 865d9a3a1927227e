package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// askingForYes has a command that destroys something run only with --yes.
func askingForYes(cmd *cobra.Command) *cobra.Command {
	sure := cmd.Flags().Bool("yes", false, "confirm that the history is to be lost")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !*sure {
			return errors.New("this cannot be undone; add --yes to go ahead")
		}
		return nil
	}

	return cmd
}
