package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/relay/base/settings"
)

// FileName is the settings file's name in the data folder.
const FileName = "settings.yaml"

const fileHeader = "# Skep rewrites this file when a setting is changed. \"skep settings list\" shows them all.\n"

// WithFile returns c with the settings saved at path, which need not exist.
func (c *Config) WithFile(path string) (*Config, error) {
	text, err := ReadText(path)
	if errors.Is(err, errEmptyFile) { // The defaults would turn the allowlist off, and resume agents.
		return nil, fmt.Errorf("%w: put it back, or delete it to have the default settings", err)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return c.withSaved(map[string]any{}), nil
	}
	if err != nil {
		return nil, err
	}

	// Nodes keep scalars as typed, so that a hex key is never read as a number.
	var nodes map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(text), &nodes); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}

	saved := map[string]any{}
	for name, node := range nodes {
		row, value, err := readNode(name, &node)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, node.Line, err)
		}

		if _, twice := saved[row.Name]; twice {
			return nil, fmt.Errorf("%s: %s is set twice", path, row.Name)
		}
		saved[row.Name] = value
	}
	return c.withSaved(saved), nil
}

func readNode(name string, node *yaml.Node) (settings.Row, any, error) {
	row, err := savable(strings.ToLower(name))
	if err != nil {
		return row, nil, err
	}

	var text string
	if node.Kind == yaml.SequenceNode && row.Type == "list" {
		var items []string
		err = node.Decode(&items)
		text = strings.Join(items, ",")
	} else {
		err = node.Decode(&text)
	}
	if err != nil {
		return row, nil, fmt.Errorf("%s must be a %s", name, row.Type)
	}
	value, err := row.Read(name, text)
	return row, value, err
}

// Save writes the saved settings to path. Values from flags and variables are
// never written.
func (c *Config) Save(path string) error {
	data, err := yaml.Marshal(c.saved)
	if err != nil {
		return err
	}
	return datadir.WriteFile(path, append([]byte(fileHeader), data...))
}
