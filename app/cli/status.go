package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/version"
	"github.com/skep-relay/skep/relay/protocol"
)

func statusCommand(a *app) *cobra.Command {
	return command("status", "Show whether the relay runs, and who can reach it", a.run(func(c *call) error {
		return show(c, api.GetStatus, nil, describe)
	}))
}

func describe(s api.Status) string {
	access, owner := "private: members only", s.OwnerNpub
	switch {
	case !s.AccessKnown:
		access = "unknown: the settings cannot be read"
	case s.Open:
		access = "open: any key that can reach it"
	case s.AgentsViaOwner:
		access = "private: members and their agents"
	}
	if s.AccessKnown && s.Allowlist {
		access += ", if on the allowlist"
	}
	if s.OwnerPubkey == s.HostPubkey {
		owner = `this computer, until you name one with "skep setup --owner"`
	}
	rows := [][]string{{"  Access", access}}
	if s.State == api.Running {
		shared := `no; "skep share on" lets this network reach it`
		if s.Shared {
			shared = `yes; "skep share" says where`
		}
		rows = append(rows,
			[]string{"  Shared", shared},
			[]string{"  Listening on", strings.Join(s.Listen, ", ")},
			[]string{"  Connections", strconv.Itoa(s.Connections)})
	}
	if s.OwnerPubkey != "" {
		rows = append(rows, []string{"  Owner", owner}, []string{"  Members", strconv.Itoa(s.Members)})
	}
	if s.RelayPubkey != "" {
		rows = append(rows,
			[]string{"  Relay key", protocol.Npub(s.RelayPubkey)},
			[]string{"  Keys kept in", s.KeyLocation})
	}
	rows = append(rows, []string{"  Data folder", s.DataDir})

	text := s.Name + " is " + string(s.State)
	if s.State == api.Running {
		text += " at " + s.URL
	}
	text += "\n" + columns(rows)
	if s.Problem != nil {
		text += "\n\n" + s.Problem.Error()
	}
	return strings.Join(append([]string{text}, s.Notices...), "\nNote: ")
}

func setupCommand(a *app) *cobra.Command {
	var in api.Setup
	var agents bool
	cmd := &cobra.Command{
		Use:     "setup",
		Short:   "Answer the first run's questions: name, owner and agents",
		Example: `  skep setup --name "The Hive" --owner npub1…`,
	}
	cmd.RunE = a.run(func(c *call) error {
		if cmd.Flags().Changed("agents-via-owner") {
			in.AgentsViaOwner = &agents
		}
		status, err := api.SetUp.Call(c.ctx, c, in)
		if err != nil {
			return err
		}
		if err := c.say(status, "%s", describe(status)); err != nil {
			return err
		}
		if in.AgentsViaOwner != nil && status.AgentsViaOwner != agents {
			return errors.New("the rest is saved, but a flag or variable of the relay decides agents-via-owner")
		}
		return nil
	})
	cmd.Flags().StringVar(&in.Name, "name", "", "the name that clients show")
	cmd.Flags().StringVar(&in.Owner, "owner", "", "the owner's public `key`")
	cmd.Flags().BoolVar(&agents, "agents-via-owner", false, "let in the agents of members")
	return cmd
}

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.printer(cmd).say(map[string]string{"version": version.String()}, "skep %s", version.String())
		},
	}
}
