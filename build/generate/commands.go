package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skep-relay/skep/app/cli"
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/settings"
)

func commandsPage() ([]byte, error) {
	p := newPage("All commands", "app/cli")
	p.paragraph("`skep COMMAND --help` explains each flag and gives examples. [Command line](../cli.md) has what\n" +
		"all commands share, and their JSON.")

	p.table("Command", "Does")
	addCommand(p, cli.Commands())

	return p.Bytes(), nil
}

// addCommand adds a row for cmd, and rows for the commands under it.
func addCommand(p *page, cmd *cobra.Command) {
	if cmd.Hidden {
		return
	}

	// A group that only prints its help needs no row. One with flags does something itself.
	flags := flagsOf(cmd)
	if !cmd.HasSubCommands() || len(flags) > 0 {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		flags = slices.DeleteFunc(flags, func(flag string) bool {
			return strings.Contains(usage, strings.Fields(strings.Trim(flag, "[]"))[0])
		})
		p.row(code(strings.Join(append([]string{usage}, flags...), " ")), cmd.Short)
	}

	for _, child := range cmd.Commands() {
		addCommand(p, child)
	}
}

// flagsOf lists a command's own flags as "[--name VALUE]". Those of settings are listed as one.
func flagsOf(cmd *cobra.Command) []string {
	var flags []string
	takesSettings := false

	cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
		if isSetting(flag) {
			takesSettings = true
			return
		}

		value, _ := pflag.UnquoteUsage(flag)
		flags = append(flags, "[--"+strings.TrimSpace(flag.Name+" "+strings.ToUpper(value))+"]")
	})

	if takesSettings {
		flags = append(flags, "[--SETTING VALUE]")
	}

	return flags
}

func isSetting(flag *pflag.Flag) bool {
	return slices.ContainsFunc(config.Table(), func(setting settings.Row) bool {
		return setting.Name == flag.Name && strings.HasPrefix(flag.Usage, setting.Help)
	})
}
