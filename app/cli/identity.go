package cli

import (
	"os"

	"github.com/jonboulle/clockwork"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/member/client"
)

const defaultChannel = "general"

// variables returns where an identity is read: --env-file if there is one, or else the
// environment. Never both, or one agent's key could meet another's tag.
func (a *app) variables() (getenv func(string) string, err error) {
	if a.envFile == "" {
		return os.Getenv, nil
	}
	vars, err := config.ReadEnvFile(a.envFile)
	return func(name string) string { return vars[name] }, err
}

// asMember is run for a command that talks to a relay over the wire, and needs no data folder.
func (a *app) asMember(
	work func(cmd *cobra.Command, c *client.Client, args []string) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		getenv, err := a.variables()
		if err != nil {
			return err
		}
		id, err := client.ReadIdentity(getenv)
		if err != nil {
			return err
		}
		return work(cmd, client.New(id, clockwork.NewRealClock()), args)
	}
}
