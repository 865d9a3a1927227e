package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/control/api"
)

func settingsCommand(a *app) *cobra.Command {
	return group("settings", "Show and change the saved settings",
		&cobra.Command{
			Use: "list", Short: "List the settings in force", Args: exactly(0),
			RunE: a.run(listSettings),
		},
		&cobra.Command{
			Use: "set NAME VALUE", Short: "Save a setting; a running relay takes it at once", Args: exactly(2),
			Example: "  skep settings set agents-via-owner true",
			RunE:    a.run(func(c *call) error { return changeSetting(c, c.args[0], c.args[1]) }),
		},
		&cobra.Command{
			Use: "unset NAME", Short: "Give a setting its default again", Args: exactly(1),
			RunE: a.run(func(c *call) error { return changeSetting(c, c.args[0], nil) }),
		},
	)
}

func listSettings(c *call) error {
	settings, err := api.ListSettings.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	return table(c.printer, settings, "", "NAME VALUE PINNED-BY", func(s api.Setting) []string {
		return []string{s.Name, control.SettingText(s.Value), s.PinnedBy}
	})
}

func changeSetting(c *call, name string, value any) error {
	settings, err := api.ChangeSettings.Call(c.ctx, c, map[string]any{name: value})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(settings, func(s api.Setting) bool { return s.Name == name })
	if i < 0 {
		return c.done("Saved %s for the next start.", name)
	}
	return c.say(settings[i], "%s is now %q.", name, control.SettingText(settings[i].Value))
}
