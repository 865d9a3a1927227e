package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/protocol"
)

func auditCommand(a *app) *cobra.Command {
	cmd := listAuditCommand(a)
	cmd.Use, cmd.Short = "audit", "List or verify the record of who changed what"
	cmd.AddCommand(listAuditCommand(a), verifyAuditCommand(a))
	return cmd
}

func listAuditCommand(a *app) *cobra.Command {
	var query api.AuditQuery
	cmd := &cobra.Command{
		Use: "list", Short: "List the audit log, newest first", Args: cobra.NoArgs,
		RunE: a.run(func(c *call) error {
			return list(c, api.ListAudit, query, "No entries.", "NO TIME BY ACTION OBJECT DETAIL", auditRow)
		}),
	}
	cmd.Flags().IntVar(&query.Limit, "limit", 50, "the most entries to list")
	cmd.Flags().Int64Var(&query.Before, "before", 0, "list the entries before this `number`")
	return cmd
}

func auditRow(e api.AuditEntry) []string {
	by := protocol.Npub(e.Actor)
	switch {
	case e.Operator:
		by = "operator"
	case e.ActorName != "": // Anyone can take any name.
		by = fmt.Sprintf("%s (%.12s…)", e.ActorName, by)
	}
	return []string{strconv.FormatInt(e.Seq, 10), when(e.Time), by, e.Words.Title, e.Words.Object, e.Words.Detail}
}

func verifyAuditCommand(a *app) *cobra.Command {
	var checkpoint string
	cmd := command("verify", "Check that no entry was changed or taken out", a.run(func(c *call) error {
		return show(c, api.VerifyAudit, api.AuditCheck{Checkpoint: checkpoint}, func(v api.Verification) string {
			return fmt.Sprintf("The audit log is whole: %d entries.\n"+
				"Checkpoint: %s\nKeep it on another computer, and give it to --checkpoint next time.",
				v.Entries, v.Checkpoint)
		})
	}))
	cmd.Flags().StringVar(&checkpoint, "checkpoint", "", "also require this `checkpoint`, from an earlier check")
	return cmd
}
