package control

import (
	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/ingest"
)

var settingRoutes = []Route{
	always(api.ListSettings, request.listSettings),
	always(api.ChangeSettings, request.changeSettings),
}

func (r request) listSettings(api.None) ([]api.Setting, error) {
	if err := r.daemon.CheckSettings(); err != nil {
		return nil, err
	}

	return describeSettings(r.daemon.Settings()), nil
}

func describeSettings(cfg *config.Config) []api.Setting {
	var list []api.Setting
	for _, row := range config.Table() {
		if row.EnvOnly || row.AtLaunch {
			continue
		}

		value, pinnedBy := row.Show(cfg)
		list = append(list, api.Setting{
			Name: row.Name, Type: row.Type, Value: value, Default: row.Default,
			Help: row.Help, PinnedBy: pinnedBy, Secret: row.Secret, Reopens: !row.Live,
			Label: row.Label, Group: string(row.Group), Position: row.Position, Warning: row.Warning,
			Choices: append([]string{}, row.Choices...),
		})
	}

	return list
}

func (r request) changeSettings(in map[string]any) ([]api.Setting, error) {
	changes := settingTexts(in)
	for name := range changes {
		if !config.IsShared(name) {
			continue
		}

		// It would go to the file, where a database that is out of reach overrules it later.
		if err := r.daemon.CheckSettings(); err != nil {
			return nil, err
		}
	}

	if err := checkNotOpenToInternet(r.daemon.Settings(), changes); err != nil {
		return nil, err
	}

	if err := r.configure(changes); err != nil {
		return nil, err
	}

	return describeSettings(r.daemon.Settings()), nil
}

// configure changes settings, and audits that if the relay is there to do so.
func (r request) configure(changes map[string]string) error {
	if err := r.daemon.Configure(r.ctx, changes); err != nil {
		return err
	}
	if len(changes) == 0 || !r.daemon.Running() {
		return nil
	}

	return r.daemon.Use(func(in *daemon.Instance) error {
		return in.Pipeline.Operate(r.ctx, community.First, func(tx *ingest.Tx) error {
			for _, row := range config.Table() {
				if _, changed := changes[row.Name]; changed {
					value, _ := row.Show(r.daemon.Settings())
					tx.Audit("setting_changed", row.Name, audit.Fields{To: settings.Text(value)})
				}
			}
			return nil
		})
	})
}

func settingTexts(values map[string]any) map[string]string {
	texts := map[string]string{}
	for name, value := range values {
		texts[name] = settings.Text(value)
	}
	return texts
}
