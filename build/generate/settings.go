package main

import (
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/settings"
)

func settingsPage() ([]byte, error) {
	p := newPage("All settings", "app/config")
	p.paragraph("[Settings](../settings.md) says how to set them. One that is listed as a variable has no flag,\n" +
		"and no place in the settings file.")

	p.table("Setting", "Default", "Meaning", "Buzz's variable")
	for _, setting := range config.Table() {
		name := setting.Name
		if setting.EnvOnly {
			name = setting.Variable()
		}

		help := setting.Help
		if setting.AtLaunch {
			help += " Read only at the start."
		}

		p.row(code(name), code(settings.Text(setting.Default)), help, code(setting.Buzz))
	}

	return p.Bytes(), nil
}
