package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/settings"
)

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
		if text := settings.Text(row.Default); text != "" && text != "false" {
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
