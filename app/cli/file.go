package cli

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/media"
)

func fileCommand(a *app) *cobra.Command {
	return group("file", "List and delete uploaded files, and see their disk use",
		listFilesCommand(a),
		command("usage", "Show the disk use, the quota and who may read files", a.run(func(c *call) error {
			return show(c, api.GetFileUsage, nil, describeUsage)
		})),
		command("delete NAME_HASH_OR_LINK", "Delete a file; the messages that link to it stay", a.run(deleteFile)),
	)
}

func listFilesCommand(a *app) *cobra.Command {
	var order string
	var most int
	cmd := &cobra.Command{
		Use: "list", Short: "List the newest or the largest files",
		Example: "  skep file list --sort largest --limit 10",
		RunE: a.run(func(c *call) error {
			in := api.FileQuery{Sort: media.Order(strings.ToLower(order)), Limit: most}
			files, err := api.ListFiles.Call(c.ctx, c, in)
			if err != nil {
				return err
			}
			defer noteCut(len(files), most)
			const empty = "No files have been uploaded."
			const header = "NAME SIZE UPLOADED BY SHA256"
			return table(c.printer, files, empty, header, func(f api.File) []string {
				return []string{
					cmp.Or(f.Filename, f.Type), byteSize(f.Size), when(f.Uploaded),
					nameOf(f.Uploader), f.SHA256[:shortHash],
				}
			})
		}),
	}
	cmd.Flags().StringVar(&order, "sort", string(media.Newest), "the `order`: newest or largest")
	cmd.Flags().IntVar(&most, "limit", 1000, "the `number` of files to list")
	return cmd
}

func describeUsage(usage api.FileUsage) string {
	quota, readers := "none", "anyone who has a file's link and can reach the relay"
	if usage.QuotaBytes != nil {
		quota = byteSize(*usage.QuotaBytes)
	}
	if usage.ReadsNeedMembership {
		readers = "members"
	}
	return columns([][]string{
		{"Files", humanize.Comma(int64(usage.Files))},
		{"Disk use", byteSize(usage.Bytes)},
		{"Quota", quota},
		{"Readers", readers},
	})
}

var hashPattern = regexp.MustCompile(`\b[0-9a-f]{64}\b`)

// shortHash is how many digits of a file's hash a list shows, and are enough to name it.
const shortHash = 12

func deleteFile(c *call) error {
	hash, err := findFile(c, strings.TrimSpace(c.args[0]))
	if err != nil {
		return err
	}
	return do(c, api.DeleteFile, api.ByHash{SHA256: hash}, "Deleted file %s.", hash)
}

// findFile returns the hash of the one file that a link, a name or the start of a hash stands for.
func findFile(c *call, typed string) (string, error) {
	lower := strings.ToLower(typed)
	if hashes := hashPattern.FindAllString(lower, -1); len(hashes) == 1 {
		return hashes[0], nil
	}

	files, err := api.ListFiles.Call(c.ctx, c, api.FileQuery{Sort: media.Newest, Limit: math.MaxInt32})
	if err != nil {
		return "", err
	}

	files = slices.DeleteFunc(files, func(f api.File) bool {
		byHash := len(lower) >= shortHash && strings.HasPrefix(f.SHA256, lower)
		byName := typed != "" && strings.EqualFold(f.Filename, typed)
		return !byHash && !byName
	})
	if len(files) != 1 {
		const text = `%d files match %q: name one file, by its link or by its SHA256 in "skep file list"`
		return "", fmt.Errorf(text, len(files), typed)
	}

	return files[0].SHA256, nil
}
