package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/data/backup"
)

func snapshotCommand(a *app) *cobra.Command {
	return group("snapshot", "List, take, go back to and delete snapshots",
		command("list", "List the snapshots, newest first, and then what was set aside", a.run(listSnapshots)),
		&cobra.Command{
			Use: "create [NAME]", Short: "Take a snapshot now",
			Long: `Take a snapshot now. One with a name has the files and repositories too, and is kept until
you delete it. One without has only the database, and the latest three are kept.`,
			Example: `  skep snapshot create baseline`,
			RunE:    a.run(createSnapshot),
		},
		&cobra.Command{
			Use: "restore [NAME|PATH]", Short: "Go back to a snapshot, the latest if none is named",
			Long: `Go back to a snapshot, the latest if none is named, to what was set aside, or to a saved copy
of either. What it replaces is set aside.
Later messages and members are undone. Bans, removals, revoked invites and rotated secrets stay.
Files and repositories go back with a named snapshot, and otherwise stay as they are.`,
			Example: `  skep snapshot restore baseline
  skep snapshot restore /media/stick/baseline`,
			RunE: a.run(a.restoreSnapshot),
		},
		askingForYes(&cobra.Command{
			Use: "delete NAME", Short: "Delete a snapshot, or what was set aside",
			RunE: a.run(deleteSnapshot),
		}),
	)
}

func listSnapshots(c *call) error {
	backups, err := api.ListBackups.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}

	all := backups.Snapshots
	all = append(all, backups.SetAside...)
	return table(c.printer, all, "There is no snapshot yet.", "NAME TAKEN SIZE KIND", func(s backup.Snapshot) []string {
		return []string{s.Name, when(s.TakenAt), byteSize(s.Size), string(s.Reason)}
	})
}

func createSnapshot(c *call) error {
	if len(c.args) == 0 {
		return show(c, api.TakeSnapshot, nil, func(s backup.Snapshot) string {
			const text = "Took the snapshot %s (%s).\nThree more will push it out. One with a name is kept."
			return fmt.Sprintf(text, s.Name, byteSize(s.Size))
		})
	}

	return show(c, api.TakeNamedSnapshot, api.ByName{Name: c.args[0]}, func(s backup.Snapshot) string {
		const text = "Took the snapshot %s, with files and repositories, in %s.\nIt is kept until you delete it."
		return fmt.Sprintf(text, s.Name, s.Location())
	})
}

func (a *app) restoreSnapshot(c *call) error {
	name, err := snapshotToRestore(c)
	if err != nil {
		return err
	}

	losses, err := api.RestoreSnapshot.Consequences(c.ctx, c, api.ByName{Name: name})
	if err != nil {
		return err
	}
	if err := c.warn(losses); err != nil {
		return err
	}

	stop := c.showProgress()
	restored, err := api.RestoreSnapshot.Call(c.ctx, c, api.ByName{Name: name})
	stop()
	if err != nil {
		return err
	}
	return a.sayRestored(c, restored, "The relay is back at "+when(restored.MadeAt)+".")
}

func snapshotToRestore(c *call) (string, error) {
	if len(c.args) > 0 {
		return snapshotName(c, c.args[0])
	}

	backups, err := api.ListBackups.Call(c.ctx, c, nil)
	if err != nil {
		return "", err
	}
	if len(backups.Snapshots) == 0 {
		return "", errors.New("there is no snapshot")
	}
	return backups.Snapshots[0].Name, nil
}

func deleteSnapshot(c *call) error {
	name, err := snapshotName(c, c.args[0])
	if err != nil {
		return err
	}

	return show(c, api.DeleteSnapshot, api.ByName{Name: name}, func(s backup.Snapshot) string {
		return fmt.Sprintf("Deleted %s.", s.Location())
	})
}

// snapshotName returns the name of the snapshot that a name or a path stands for, or the absolute
// path of a saved copy. A name comes before a file that is called the same.
func snapshotName(c *call, typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", nil
	}

	path, err := filepath.Abs(typed)
	if err != nil {
		return "", err
	}

	backups, err := api.ListBackups.Call(c.ctx, c, nil)
	if err != nil {
		return "", err
	}

	for _, s := range slices.Concat(backups.Snapshots, backups.SetAside) {
		if strings.EqualFold(s.Name, typed) || s.Path == path || s.Location() == path {
			return s.Name, nil
		}
	}

	_, missing := os.Lstat(path)
	if missing == nil || filepath.Base(typed) != typed {
		return path, nil
	}
	return strings.TrimSuffix(typed, ".db"), nil
}
