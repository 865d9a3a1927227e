package control

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
)

// Setting is a setting and its value in force.
type Setting struct {
	Name string `json:"name"`
	// Type is bool, int, string or list.
	Type    string `json:"type"`
	Value   any    `json:"value"`
	Default any    `json:"default"`
	Help    string `json:"help"`
	// PinnedBy is the flag or variable that decides the value, if one does.
	PinnedBy string `json:"pinned_by"`
	// Secret means that Value is masked.
	Secret bool `json:"secret"`
	// Reopens means that a change makes clients reconnect.
	Reopens bool `json:"reopens"`

	// The rest say how the console shows it; see config.Setting.
	Label    string   `json:"label"`
	Group    string   `json:"group"`
	Position int      `json:"position"`
	Warning  string   `json:"warning"`
	Choices  []string `json:"choices"`
}

// Settings lists the settings that can be changed while Skep runs.
func (c *Client) Settings(ctx context.Context) ([]Setting, error) {
	return request[[]Setting](ctx, c, http.MethodGet, "/settings", nil)
}

// ChangeSettings saves and applies all of the changes or none. A value is JSON
// or the text of a flag; nil restores the default.
func (c *Client) ChangeSettings(ctx context.Context, changes map[string]any) ([]Setting, error) {
	return request[[]Setting](ctx, c, http.MethodPatch, "/settings", changes)
}

func (s *Server) listSettings(*http.Request) (any, error) {
	if err := s.daemon.CheckSettings(); err != nil {
		return nil, err
	}
	return s.settings(), nil
}

func (s *Server) settings() []Setting {
	cfg := s.daemon.Settings()
	var list []Setting
	for _, row := range config.Table() {
		if row.EnvOnly || row.AtLaunch {
			continue
		}
		value, pinnedBy := cfg.Show(row)
		list = append(list, Setting{
			Name: row.Name, Type: row.Type, Value: value, Default: row.Default,
			Help: row.Help, PinnedBy: pinnedBy, Secret: row.Secret, Reopens: !row.Live,
			Label: row.Label, Group: string(row.Group), Position: row.Position, Warning: row.Warning,
			Choices: append([]string{}, row.Choices...),
		})
	}
	return list
}

func (s *Server) changeSettings(r *http.Request) (any, error) {
	in, err := decode[map[string]any](r)
	if err != nil {
		return nil, err
	}
	changes := map[string]string{}
	for name, value := range in {
		changes[name] = SettingText(value)
		if !config.IsShared(name) {
			continue
		}
		// It would go to the file, where a database that is out of reach overrules it later.
		if err := s.daemon.CheckSettings(); err != nil {
			return nil, err
		}
	}
	if err := s.configure(r.Context(), changes); err != nil {
		return nil, err
	}
	return s.settings(), nil
}

// configure changes settings, and audits that if the relay is there to do so.
func (s *Server) configure(ctx context.Context, changes map[string]string) error {
	if err := s.daemon.Configure(ctx, changes); err != nil || len(changes) == 0 || !s.daemon.Running() {
		return err
	}
	return s.daemon.Use(func(in *daemon.Instance) error {
		return in.Pipeline.Operate(ctx, community.First, func(tx *ingest.Tx) error {
			for _, row := range config.Table() {
				if _, changed := changes[row.Name]; changed {
					value, _ := s.daemon.Settings().Show(row)
					tx.Audit("setting_changed", row.Name, audit.Fields{To: fmt.Sprint(value)})
				}
			}
			return nil
		})
	})
}

// SettingText returns a setting's JSON value as a flag would give it.
func SettingText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return fmt.Sprintf("%.0f", value)
	case []any:
		return strings.Join(listOf(value, SettingText), ",")
	}
	return fmt.Sprint(value)
}
