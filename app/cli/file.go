package cli

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/media"
)

func fileCommand(a *app) *cobra.Command {
	return group("file", "List and delete uploaded files, and see their disk use",
		listFilesCommand(a),
		&cobra.Command{
			Use: "usage", Short: "Show the disk use, the quota and who may read files", Args: exactly(0),
			RunE: a.run(showFileUsage),
		},
		&cobra.Command{
			Use: "delete HASH_OR_LINK", Short: "Delete a file; the messages that link to it stay", Args: exactly(1),
			RunE: a.run(deleteFile),
		},
	)
}

func listFilesCommand(a *app) *cobra.Command {
	var order string
	var most int
	cmd := &cobra.Command{
		Use: "list", Short: "List the newest or the largest files", Args: exactly(0),
		Example: "  skep file list --sort largest --limit 10",
		RunE: a.run(func(c *call) error {
			in := api.FileQuery{Sort: media.Order(strings.ToLower(order)), Limit: most}
			files, err := api.ListFiles.Call(c.ctx, c, in)
			if err != nil {
				return err
			}
			defer noteCut(len(files), most)
			const empty = "No files have been uploaded."
			const header = "SHA256 SIZE UPLOADED NAME BY"
			return table(c.printer, files, empty, header, func(f api.File) []string {
				return []string{
					f.SHA256, humanize.Bytes(uint64(f.Size)), when(f.Uploaded),
					cmp.Or(f.Filename, f.Type), cmp.Or(f.Uploader.Name, f.Uploader.Npub),
				}
			})
		}),
	}
	cmd.Flags().StringVar(&order, "sort", string(media.Newest), "the `order`: newest or largest")
	cmd.Flags().IntVar(&most, "limit", 1000, "the `number` of files to list")
	return cmd
}

func showFileUsage(c *call) error {
	usage, err := api.GetFileUsage.Call(c.ctx, c, nil)
	if err != nil {
		return err
	}
	quota, readers := "none", "anyone who has a file's link and can reach the relay"
	if usage.QuotaBytes != nil {
		quota = humanize.Bytes(uint64(*usage.QuotaBytes))
	}
	if usage.ReadsNeedMembership {
		readers = "members"
	}
	return c.say(usage, "%s", columns([][]string{
		{"Files", humanize.Comma(int64(usage.Files))},
		{"Disk use", humanize.Bytes(uint64(usage.Bytes))},
		{"Quota", quota},
		{"Readers", readers},
	}))
}

var hashPattern = regexp.MustCompile(`\b[0-9a-f]{64}\b`)

func deleteFile(c *call) error {
	hashes := hashPattern.FindAllString(strings.ToLower(c.args[0]), -1)
	if len(hashes) != 1 {
		return errors.New(`name one file, by its link or by its SHA256 in "skep file list"`)
	}
	if err := api.DeleteFile.Do(c.ctx, c, api.ByHash{SHA256: hashes[0]}); err != nil {
		return err
	}
	return c.done("Deleted file %s.", hashes[0])
}
