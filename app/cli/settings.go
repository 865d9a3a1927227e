package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control"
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
		return []string{s.Name, control.SettingText(s.Value), s.PinnedBy}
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
	settings, err := send(c, api.ChangeSettings, changes)
	if err != nil {
		return err
	}

	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if err := saySetting(c, settings, name); err != nil {
			return err
		}
	}

	return nil
}

func saySetting(c *call, settings []api.Setting, name string) error {
	i := slices.IndexFunc(settings, func(s api.Setting) bool { return s.Name == name })
	if i < 0 {
		return c.done("Saved %s for the next start.", name)
	}
	return c.say(settings[i], "%s is now %q.", name, control.SettingText(settings[i].Value))
}

// settingFlag keeps a setting's flag as text, for config to parse as it does
// any other source.
type settingFlag struct {
	row  settings.Row
	text string
}

func (f *settingFlag) String() string { return f.text }
func (f *settingFlag) Type() string   { return f.row.Type }

func (f *settingFlag) Set(text string) error {
	if f.row.Type == "list" && f.text != "" {
		text = f.text + "," + text
	}
	f.text = text
	return nil
}

// addSettingFlags gives cmd a flag for every setting, or only for those named.
func addSettingFlags(cmd *cobra.Command, only ...string) {
	for _, row := range config.Table() {
		if row.EnvOnly || len(only) > 0 && !slices.Contains(only, row.Name) {
			continue
		}
		help := row.Help
		if text := strings.Trim(fmt.Sprint(row.Default), "[]"); text != "" && text != "false" {
			help += " (default " + text + ")"
		}
		flag := cmd.Flags().VarPF(&settingFlag{row: row}, row.Name, "", help)
		if row.Type == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
}

// settingFlags returns the text of the setting flags that cmd was given.
func settingFlags(cmd *cobra.Command) map[string]string {
	given := map[string]string{}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if setting, ok := flag.Value.(*settingFlag); ok {
			given[flag.Name] = setting.text
		}
	})
	return given
}

func hide(flag *pflag.Flag) { flag.Hidden = true }
