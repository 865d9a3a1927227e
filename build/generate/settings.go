package main

import (
	"fmt"
	"strings"

	"github.com/skep-relay/skep/app/config"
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

		value := strings.Trim(fmt.Sprint(setting.Default), "[]")
		p.row(code(name), code(value), help, code(setting.Buzz))
	}

	return p.Bytes(), nil
}
