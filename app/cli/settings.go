package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/base/settings"
)

func settingsCommand(a *app) *cobra.Command {
	return group("settings", "Show and change the saved settings",
		command("list", "List the settings in force", a.run(listSettings)),
		&cobra.Command{
			Use:   "set NAME VALUE [NAME VALUE…]",
			Short: "Try settings and save them; a running relay takes them at once",
			Args:  inPairs,
			Example: `  skep settings set agents-via-owner true
  skep settings set tls-cert cert.pem tls-key key.pem`,
			RunE: a.run(setSettings),
		},
		command("unset NAME…", "Give settings their defaults again", a.run(func(c *call) error {
			changes := map[string]any{}
			for _, name := range c.args {
				changes[name] = nil
			}
			return changeSettings(c, changes)
		})),
	)
}

func listSettings(c *call) error {
	return list(c, api.ListSettings, nil, "", "NAME VALUE PINNED-BY", func(s api.Setting) []string {
		return []string{s.Name, settings.Text(s.Value), s.PinnedBy}
	})
}

func inPairs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || len(args)%2 != 0 {
		return errUsage(cmd)
	}
	return nil
}

// paths are settings that a running Skep would look for in its own working folder.
var paths = []string{config.TLSCert.Name, config.TLSKey.Name, config.GitDir.Name}

func setSettings(c *call) (err error) {
	changes := map[string]any{}
	for pair := range slices.Chunk(c.args, 2) {
		name, value := pair[0], strings.TrimSpace(pair[1])
		if value != "" && slices.Contains(paths, name) {
			if value, err = config.Path(value); err != nil {
				return err
			}
		}
		changes[name] = value
	}

	return changeSettings(c, changes)
}

// changeSettings saves all of the changes or none, and prints a line for each.
func changeSettings(c *call, changes map[string]any) error {
	saved, err := send(c, api.ChangeSettings, changes)
	if err != nil {
		return err
	}

	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if err := saySetting(c, saved, name); err != nil {
			return err
		}
	}

	return nil
}

func saySetting(c *call, saved []api.Setting, name string) error {
	i := slices.IndexFunc(saved, func(s api.Setting) bool { return s.Name == name })
	if i < 0 {
		return c.done("Saved %s for the next start.", name)
	}
	return c.say(saved[i], "%s is now %q.", name, settings.Text(saved[i].Value))
}
