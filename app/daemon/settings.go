package daemon

import (
	"path/filepath"

	"github.com/skep-relay/skep/app/config"
)

// CheckSettings returns why Settings may not be the saved ones: a start failed before it
// could read them, and defaults stand in.
func (d *Daemon) CheckSettings() error {
	if d.Running() {
		return nil
	}
	if _, err := d.Config.WithFile(filepath.Join(d.Dir, config.FileName)); err != nil {
		return &SettingsError{err}
	}

	d.adopting.Lock()
	defer d.adopting.Unlock()
	if d.shared == nil && config.Database.Get(d.Settings()) != "" { // the database holds most of them
		return ErrNotRunning
	}
	return nil
}
