package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/backup"
)

func autoBackupCommand(a *app) *cobra.Command {
	var now, off bool
	cmd := &cobra.Command{
		Use: "auto [DIR]", Short: "Keep encrypted backups in a folder, or list those that are kept",
		Long: `Keep encrypted backups in a folder: a synced one, a drive or a share. The first is made at once.
While Skep runs, later ones follow changes within the hour, and thin out with age.

The passphrase is asked for, or read from ` + passphraseVariable + `. Skep does not keep it,
and nothing can open the backups without it.`,
		Example: `  skep backup auto ~/Dropbox/Skep
  skep backup auto`,
		RunE: a.run(func(c *call) error {
			switch {
			case len(c.args) > 0 && (now || off):
				return errors.New("--now and --off take no folder")
			case len(c.args) > 0:
				return startAutoBackups(c)
			case now:
				return autoBackUpNow(c)
			case off:
				return show(c, api.StopAutoBackups, nil, describeAuto)
			}
			return listAutoBackups(c)
		}),
	}

	cmd.Flags().BoolVar(&now, "now", false, "make one now, and read back all that it shares with earlier ones")
	cmd.Flags().BoolVar(&off, "off", false, "make no more, and leave those that were made")
	cmd.MarkFlagsMutuallyExclusive("now", "off")
	return cmd
}

func startAutoBackups(c *call) error {
	if strings.TrimSpace(c.args[0]) == "" {
		return errors.New("the folder's name is empty")
	}

	folder, err := filepath.Abs(c.args[0])
	if err != nil {
		return err
	}

	passphrase, err := passphraseToBackUp(c)
	if err != nil {
		return err
	}

	wanted := api.AutoBackups{Folder: folder, Passphrase: passphrase, Wait: true}
	stop := c.showProgress()
	status, err := api.StartAutoBackups.Call(c.ctx, c, wanted)
	stop()
	if err != nil {
		return err
	}

	return sayAutoMade(c, status, "\nWhile Skep runs, others follow each change within the hour."+
		"\nKeep the passphrase somewhere else: nothing opens them without it.")
}

func autoBackUpNow(c *call) error {
	stop := c.showProgress()
	status, err := api.AutoBackUpNow.Call(c.ctx, c, nil)
	stop()
	if err != nil {
		return err
	}
	return sayAutoMade(c, status, "")
}

func sayAutoMade(c *call, status backup.AutoStatus, more string) error {
	if err := c.say(status, "Made and verified a backup in %s.%s", status.Folder, more); err != nil {
		return err
	}
	return errDamage(status.Backups[0])
}

func listAutoBackups(c *call) error {
	backups, err := api.ListBackups.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}

	if err := c.say(backups.Auto, "%s", describeAuto(backups.Auto)); err != nil {
		return err
	}
	if failure := backups.Auto.Failure; failure != nil {
		return fmt.Errorf("the latest automatic backup failed. %w", failure)
	}
	return nil
}

func describeAuto(s backup.AutoStatus) string {
	switch {
	case s.Off && len(s.Backups) == 0:
		return `Automatic backups are off. "skep backup auto DIR" turns them on.`
	case s.Off:
		return "Automatic backups are off. Those that were made stay in " + s.Folder + "."
	case len(s.Backups) == 0:
		return "Backups go to " + filepath.Dir(s.Folder) + ". There is none yet."
	}

	rows := [][]string{{"MADE", "SIZE", "FILE"}}
	for _, b := range s.Backups {
		rows = append(rows, []string{when(b.MadeAt), byteSize(b.Size), filepath.Base(b.Path)})
	}
	return "Backups go to " + s.Folder + ".\n\n" + columns(rows)
}
