package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/settings"
)

// Setting is one row of the table. Its Name gives the flag (--some-name), the
// variable (SKEP_SOME_NAME) and the key in the settings file (some-name).
type Setting[T Value] struct {
	Name    string
	Help    string
	Default T

	// Label is its name in the console, which shows it in Group. Its type picks the
	// control: a switch, a number or a text field, or with Choices a menu.
	Label string
	Group Group
	// Warning is what the console says before it turns a switch on.
	Warning string
	// Choices are the only words that it takes. They stand in for Parse.
	Choices []string

	// Parse checks text that is trimmed and not empty. Its error completes the
	// sentence "<name> ...", and must not repeat a secret.
	Parse func(string) (T, error)

	// Buzz is Buzz's variable of the same meaning, if any. FromBuzz parses it
	// where Parse would not do.
	Buzz     string
	FromBuzz func(string) (T, error)

	// Apply hands the value to the relay, which cannot import this package.
	Apply func(*settings.Settings, T)

	// Live means that a running relay takes a new value in its stride. Any
	// other change reopens the relay, and clients reconnect.
	Live bool
	// Local marks a Live setting that is about this computer. Replicas share the others.
	Local bool
	// AtLaunch means that the value is read once, so the console omits it.
	AtLaunch bool
	// EnvOnly means no flag and no place in the settings file.
	EnvOnly bool
	// Secret means that the value is never shown whole.
	Secret bool
}

// Group is a section of the console's Settings screen.
type Group string

// The groups. A setting that names none is under Advanced.
const (
	GroupAccess      Group = "Access"
	GroupSharing     Group = "Sharing"
	GroupLimits      Group = "Limits"
	GroupFiles       Group = "Files"
	GroupGit         Group = "Git"
	GroupUploads     Group = "Uploads in S3"
	GroupConnections Group = "Connections"
	GroupAdvanced    Group = "Advanced"
)

// Value is what a setting can hold.
type Value interface{ bool | int | string | []string }

// Get returns the setting's value in c.
func (s *Setting[T]) Get(c *Config) T {
	if v, ok := c.values[s.Name]; ok {
		return v.value.(T)
	}
	return s.Default
}

// PinnedBy names the flag or variable that gives the setting its value in c,
// or returns "" if none does.
func (s *Setting[T]) PinnedBy(c *Config) string { return c.values[s.Name].pinnedBy }

// Row is a Setting with its type erased, for code that walks the table.
type Row struct {
	Name, Help, Buzz string
	// Type is bool, int, string or list.
	Type    string
	Default any

	Label, Warning string
	Group          Group
	Choices        []string
	// Position is its place in the table, and so in the console.
	Position int

	Live, Local, AtLaunch, EnvOnly, Secret bool

	parse, fromBuzz func(string) (any, error)
	apply           func(*settings.Settings, *Config)
}

// Variable returns the name of the row's environment variable.
func (r Row) Variable() string {
	return "SKEP_" + strings.ToUpper(strings.ReplaceAll(r.Name, "-", "_"))
}

// table is complete once the package is initialised.
var table []Row

// Table returns every setting, in order of name.
func Table() []Row {
	return slices.SortedFunc(slices.Values(table), func(a, b Row) int { return strings.Compare(a.Name, b.Name) })
}

// Define adds a row to the table. Call it only to initialise a variable of
// this package.
func Define[T Value](s Setting[T]) *Setting[T] {
	if s.Choices != nil {
		s.Parse = any(OneOf(s.Choices...)).(func(string) (T, error))
	}
	if s.FromBuzz == nil {
		s.FromBuzz = s.Parse
	}

	row := Row{
		Name: s.Name, Help: s.Help, Buzz: s.Buzz, Default: s.Default,
		Label: s.Label, Warning: s.Warning, Group: cmp.Or(s.Group, GroupAdvanced),
		Choices: s.Choices, Position: len(table),
		Live: s.Live, Local: s.Local, AtLaunch: s.AtLaunch, EnvOnly: s.EnvOnly, Secret: s.Secret,
		parse:    func(text string) (any, error) { return s.Parse(text) },
		fromBuzz: func(text string) (any, error) { return s.FromBuzz(text) },
	}
	if s.Apply != nil {
		row.apply = func(to *settings.Settings, c *Config) { s.Apply(to, s.Get(c)) }
	}

	switch list := row.Default.(type) {
	case bool:
		row.Type = "bool"
	case int:
		row.Type = "int"
	case string:
		row.Type = "string"
	case []string:
		row.Type, row.Default = "list", append([]string{}, list...)
	}

	table = append(table, row)
	return &s
}
