package control

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
)

var settingRoutes = []route{
	always(api.ListSettings, (*Server).listSettings),
	always(api.ChangeSettings, (*Server).changeSettings),
}

func (s *Server) listSettings(*http.Request, api.None) ([]api.Setting, error) {
	if err := s.daemon.CheckSettings(); err != nil {
		return nil, err
	}

	return describeSettings(s.daemon.Settings()), nil
}

func describeSettings(cfg *config.Config) []api.Setting {
	var list []api.Setting
	for _, row := range config.Table() {
		if row.EnvOnly || row.AtLaunch {
			continue
		}

		value, pinnedBy := cfg.Show(row)
		list = append(list, api.Setting{
			Name: row.Name, Type: row.Type, Value: value, Default: row.Default,
			Help: row.Help, PinnedBy: pinnedBy, Secret: row.Secret, Reopens: !row.Live,
			Label: row.Label, Group: string(row.Group), Position: row.Position, Warning: row.Warning,
			Choices: append([]string{}, row.Choices...),
		})
	}

	return list
}

func (s *Server) changeSettings(r *http.Request, in map[string]any) ([]api.Setting, error) {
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

	if err := checkNotOpenToInternet(s.daemon.Settings(), changes); err != nil {
		return nil, err
	}

	if err := s.configure(r.Context(), changes); err != nil {
		return nil, err
	}

	return describeSettings(s.daemon.Settings()), nil
}

// configure changes settings, and audits that if the relay is there to do so.
func (s *Server) configure(ctx context.Context, changes map[string]string) error {
	if err := s.daemon.Configure(ctx, changes); err != nil {
		return err
	}
	if len(changes) == 0 || !s.daemon.Running() {
		return nil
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
