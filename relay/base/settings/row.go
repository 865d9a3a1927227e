// Package settings has the table of settings, and the rows of it that the relay reads. They are
// the same for every community, and can change while the relay runs.
package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	// Before names a row of its group to go in front of. Otherwise it goes last.
	Before string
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

	index int // of its value in Values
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

// groups is in the console's order.
var groups = []Group{
	GroupAccess, GroupSharing, GroupLimits, GroupFiles, GroupGit, GroupUploads, GroupConnections, GroupAdvanced,
}

// Value is what a setting can hold.
type Value interface{ bool | int | string | []string }

// Row is a Setting with its type erased, for code that walks the table.
type Row struct {
	Name, Help, Buzz string
	// Type is bool, int, string or list.
	Type    string
	Default any

	Label, Warning string
	Group          Group
	Choices        []string
	// Position is its place in the console.
	Position int

	Live, Local, AtLaunch, EnvOnly, Secret bool

	parse, fromBuzz func(string) (any, error)
	index           int
}

// Variable returns the name of the row's environment variable.
func (r Row) Variable() string {
	return "SKEP_" + strings.ToUpper(strings.ReplaceAll(r.Name, "-", "_"))
}

// Read parses text that came from origin: a flag, a variable or a key in a file. Empty text
// means the default.
func (r Row) Read(origin, text string) (any, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return r.Default, nil
	}

	parse := r.parse
	if origin == r.Buzz {
		parse = r.fromBuzz
	}

	value, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", origin, err)
	}
	return value, nil
}

// Text returns a setting's value, or that read from JSON, as a flag would give it.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return fmt.Sprintf("%.0f", value)
	case []string:
		return strings.Join(value, ",")
	case []any:
		texts := make([]string, len(value))
		for i, item := range value {
			texts[i] = Text(item)
		}
		return Text(texts)
	}

	return fmt.Sprint(value)
}

var table []Row

// Rows returns the settings that the program's packages define, in the console's order.
func Rows() []Row {
	rows := slices.SortedStableFunc(slices.Values(table), func(a, b Row) int {
		return slices.Index(groups, a.Group) - slices.Index(groups, b.Group)
	})
	for i := range rows {
		rows[i].Position = i
	}
	return rows
}

// Define adds a row to the table, which gives it a flag, a variable, a key in the settings file,
// a control and a line in the manual. Call it only to initialise a package's variable.
func Define[T Value](s Setting[T]) *Setting[T] {
	if s.Choices != nil {
		s.Parse = any(oneOf(s.Choices...)).(func(string) (T, error))
	}
	if s.FromBuzz == nil {
		s.FromBuzz = s.Parse
	}

	s.index = len(table)
	row := Row{
		Name: s.Name, Help: s.Help, Buzz: s.Buzz, Default: s.Default,
		Label: s.Label, Warning: s.Warning, Group: cmp.Or(s.Group, GroupAdvanced),
		Choices: s.Choices, index: s.index,
		Live: s.Live, Local: s.Local, AtLaunch: s.AtLaunch, EnvOnly: s.EnvOnly, Secret: s.Secret,
		parse:    func(text string) (any, error) { return s.Parse(text) },
		fromBuzz: func(text string) (any, error) { return s.FromBuzz(text) },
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

	place := len(table)
	if s.Before != "" {
		place = slices.IndexFunc(table, func(r Row) bool { return r.Name == s.Before })
	}
	if place < 0 {
		panic("settings: " + s.Name + " goes before " + s.Before + ", which is not defined")
	}

	table = slices.Insert(table, place, row)
	return &s
}
