package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/backup"
)

func backupCommand(a *app) *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Write all of this Skep to one encrypted file",
		Long: `Write all of this Skep to one encrypted file: the database, uploads, repositories,
settings and both keys. The relay goes on meanwhile.

The passphrase is asked for, or read from ` + passphraseVariable + `.
Nothing can open the file without it.`,
		Example: `  skep backup /media/stick/skep-backup.age`,
		RunE: a.run(func(c *call) error {
			if err := checkDestination(c.args[0], replace); err != nil {
				return err
			}
			passphrase, err := passphraseToBackUp(c)
			if err != nil {
				return err
			}
			stop := c.showProgress()
			made, err := c.BackUp(c.ctx, c.args[0], passphrase)
			stop()
			if err != nil {
				return err
			}
			return sayMade(c, made)
		}),
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "replace the file if there is one, once the new backup is whole")
	cmd.AddCommand(autoBackupCommand(a))
	return cmd
}

// passphraseToBackUp asks for none if the relay cannot be backed up.
func passphraseToBackUp(c *call) (backup.Passphrase, error) {
	backups, err := api.ListBackups.Call(c.ctx, c, nil)
	if err != nil {
		return "", err
	}
	if backups.Unavailable != nil {
		return "", backups.Unavailable
	}
	return newPassphrase(c.ctx)
}

func sayMade(c *call, made backup.Made) error {
	const text = "Wrote %s (%s).\nKeep it away from this computer, and its passphrase somewhere else."
	if err := c.say(made, text, made.Path, byteSize(made.Size)); err != nil {
		return err
	}
	return errDamage(made)
}

func errDamage(made backup.Made) error {
	if len(made.Damage) > 0 {
		return fmt.Errorf("the backup found damage, so it has replaced no other; see \"skep doctor\":\n  %s",
			strings.Join(made.Damage, "\n  "))
	}
	return nil
}

func checkDestination(path string, replace bool) error {
	notAFile := fmt.Errorf("%s is not a file: name one, such as skep-backup.age", path)

	switch info, err := os.Stat(path); {
	case path == "-":
		return notAFile
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return notAFile
	case !replace:
		return fmt.Errorf("%s exists already: pick another name, or add --replace", path)
	}

	return nil
}

func restoreCommand(a *app) *cobra.Command {
	var replace, incomplete bool
	cmd := &cobra.Command{
		Use: "restore FILE|DIR", Short: "Bring back the relay that is in a backup",
		Long: `Bring back the relay that is in a backup, with its keys, invites and webhooks.
From a folder of automatic backups it takes the newest that is whole.
Nothing changes until all of the backup has proved sound.

The passphrase is asked for, or read from ` + passphraseVariable + `.`,
		Example: `  skep restore skep-backup.age
  skep restore ~/Dropbox/Skep
  skep restore skep-backup.age --replace`,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := a.options(cmd)
			if err != nil {
				return err
			}
			// These two are known before anyone has typed a passphrase.
			if _, err := os.Stat(args[0]); err != nil {
				return err
			}
			if !replace {
				if err := daemon.CheckVacant(opts.Dir); err != nil {
					return err
				}
			}
			passphrase, err := readPassphrase(cmd.Context(), "Passphrase: ")
			if err != nil {
				return err
			}

			operator := client.ConnectToRestore(cmd.Context(), opts)
			c := &call{Client: operator, printer: a.printer(cmd), ctx: cmd.Context()}
			stop := c.showProgress()
			restored, err := restoreFrom(c, daemon.FolderToRestore{
				Path: args[0], Passphrase: passphrase, Replace: replace, Incomplete: incomplete,
			})
			stop()
			if err := errors.Join(err, c.Close()); err != nil {
				return err
			}

			news := fmt.Sprintf("Restored the backup of %s into %s.", when(restored.MadeAt), opts.Dir)
			return errors.Join(a.sayRestored(c, restored, news), errMissing(restored.Missing))
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "set aside the relay that is in the data folder")
	cmd.Flags().BoolVar(&incomplete, "incomplete", false, "restore an automatic backup even if it lacks some files")
	addSettingFlags(cmd, config.KeyStore.Name)
	return cmd
}

func restoreFrom(c *call, from daemon.FolderToRestore) (daemon.Restored, error) {
	if backup.IsAuto(from.Path) {
		return c.RestoreFolder(c.ctx, from)
	}
	return c.Restore(c.ctx, from.Path, from.Passphrase, from.Replace)
}

func errMissing(files []string) error {
	if len(files) == 0 {
		return nil
	}
	return fmt.Errorf(`the backup lacked %s, which "skep doctor" names`, english.Plural(len(files), "file", ""))
}

func (a *app) sayRestored(c *call, r daemon.Restored, text string) error {
	if r.SetAside != "" {
		text += "\nWhat was there is set aside in " + r.SetAside + "."
	}
	if r.AccessLost {
		text += "\nNo record of later bans, removals, revoked invites and rotated secrets could be read: " +
			"do those again."
	}
	for _, note := range r.Notes {
		text += "\n" + note
	}

	switch {
	case r.Problem != nil:
		return errors.Join(c.say(r, "%s", text), fmt.Errorf("the relay did not start again: %w", r.Problem))
	case r.Running:
		text += "\nThe relay is running."
	default:
		text += "\nTo start it, open Skep or run:\n  " + a.commandLine("serve")
	}
	return c.say(r, "%s", text)
}

func repairCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "repair", Short: "Rebuild a damaged database from all that is sound in it",
		Long: `Rebuild a damaged database from all that is sound in it. A damaged event comes back from
a snapshot, or is left out and named. The relay stops meanwhile, and the old file is set aside.`,
		RunE: a.run(repair),
	}
}

func repair(c *call) error {
	stop := c.showProgress()
	r, err := api.Repair.Call(c.ctx, c, nil)
	stop()
	if err != nil {
		return err
	}

	const text = "The database is repaired. Events taken from snapshots: %d. Events lost: %d."
	lines := []string{fmt.Sprintf(text, len(r.Mended), len(r.Lost))}
	for _, id := range r.Lost {
		lines = append(lines, "  "+id)
	}
	lines = append(lines, "What was there is set aside in "+r.SetAside+".")
	if err := c.say(r, "%s", strings.Join(lines, "\n")); err != nil {
		return err
	}

	if r.Problem != nil {
		return fmt.Errorf("the relay did not start again: %w", r.Problem)
	}
	return nil
}
