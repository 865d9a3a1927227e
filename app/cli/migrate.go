package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/data/migrate"
	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/host/keychain"
	"github.com/skep-relay/skep/storage/postgres"
)

// migrateCommand is no client of the control API, since opening the relay writes to its data.
func migrateCommand(a *app) *cobra.Command {
	var m migrate.Migration
	cmd := &cobra.Command{
		Use:   "migrate --to URL",
		Short: "Copy a stopped Skep's data to PostgreSQL, and its files to S3 if that is set",
		Long: `Copy a stopped Skep's data to an empty PostgreSQL database, and its files to S3 if that is set.
The data folder stays as it is. The copy can be made again until a relay has started on it.`,
		Example: `  PGPASSWORD=… skep migrate --to postgres://skep@db.example.com/skep
  skep migrate --to postgres://skep@db.example.com/skep --s3 https://s3.example.com/uploads --env-file s3.env`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m.To = strings.TrimSpace(m.To)
			if err := postgres.CheckURL(m.To); err != nil {
				return fmt.Errorf("--to %w", err)
			}
			opts, err := a.options(cmd)
			if err != nil {
				return err
			}
			m.Dir, m.Config, m.Progress = opts.Dir, opts.Config, tenths(cmd.ErrOrStderr())
			done, err := m.Run(cmd.Context())
			if err != nil {
				return err
			}
			if err := a.printer(cmd).say(done, "%s\n\n%s",
				describeMigrated(done), a.stepsAfter(done, m.Dir)); err != nil {
				return err
			}
			if done.Damage != "" {
				return errors.New(done.Damage)
			}
			return nil
		},
	}
	addSettingFlags(cmd)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = !strings.HasPrefix(flag.Name, config.S3.Name) })
	cmd.Flags().Lookup(config.S3.Name).Usage = "also copy the uploads to this bucket, as https://HOST/BUCKET"
	cmd.Flags().StringVar(&m.To, "to", "", "the `URL` of the database; PGPASSWORD may give its password")
	cmd.Flags().BoolVar(&m.AllowBrokenAudit, "allow-broken-audit", false, "copy an audit log that fails its check")
	return cmd
}

// tenths prints a line for each tenth of a step, which suits a log as well as a terminal.
func tenths(w io.Writer) func(string, int64, int64) {
	var last string
	return func(step string, done, total int64) {
		if line := fmt.Sprintf("%s: %d%%\n", step, done*10/max(total, 1)*10); line != last {
			last = line
			_, _ = io.WriteString(w, line)
		}
	}
}

func describeMigrated(done migrate.Result) string {
	var rows int64
	for _, count := range done.Rows {
		rows += count
	}
	audit := "The audit log is whole."
	if !done.AuditVerified {
		audit = "The audit log fails its check, and was copied as it is."
	}
	text := fmt.Sprintf("Copied %d rows, %d of them events, to the %s.\n"+
		"Each of the %d tables has as many rows as its source. %s",
		rows, done.Rows["events"], done.Database, len(done.Rows), audit)
	if done.Bucket != "" {
		text += fmt.Sprintf("\nFiles and thumbnails copied to %s: %d.", done.Bucket, done.Files)
	}
	return text
}

// stepsAfter says how to start on the copy, here or on another computer.
func (a *app) stepsAfter(done migrate.Result, dir string) string {
	variables := "SKEP_DATABASE set to that URL"
	if done.Bucket != "" {
		variables += ", and the same s3 settings"
	}
	if done.Keys.Supplied {
		variables += ", and the same SKEP_RELAY_KEY"
	}
	carry := "keys.json, *.key and any " + config.FileName
	if done.Bucket == "" && done.Files > 0 {
		carry = datadir.FilesFolder + "/, " + carry
	}
	var steps []string
	if done.Keys.Store == keychain.InKeychain {
		steps = append(steps, "Take the keys out of the keychain: SKEP_KEY_STORE=file "+a.commandLine("status"))
	}
	steps = append(steps, fmt.Sprintf("Copy %s from %s to the new data folder. The keys are secret.", carry, dir))
	if done.Rows["repositories"] > 0 {
		steps = append(steps, fmt.Sprintf("Copy the repositories in %s to git/ there, or to the shared git-dir.",
			done.GitDir))
	}
	steps = append(steps, "Start Skep there in the same way.")
	var text strings.Builder
	fmt.Fprintf(&text, "To go on from this computer, start Skep with %s.\nTo go on from another:\n", variables)
	for i, step := range steps {
		fmt.Fprintf(&text, "  %d. %s\n", i+1, step)
	}
	return text.String() + "What is written to the old database from now on does not reach the copy."
}
