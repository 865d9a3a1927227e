package daemon

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/relay/base/community"
)

// SlackExport is the zip of a Slack workspace's export, and where it is to go.
type SlackExport struct {
	Reader    io.Reader
	Size      int64 // it only scales the progress
	Community *community.Community
	Preview   bool
}

// ImportSlack brings an export into a community, while the relay goes on.
func (d *Daemon) ImportSlack(ctx context.Context, export SlackExport) (report slack.Report, _ error) {
	err := d.job.do(ctx, "an import", func(ctx context.Context) error {
		return d.Use(func(in *Instance) (err error) {
			report, err = in.importSlack(ctx, &d.job, export)
			return in.ExplainDamage(err)
		})
	})
	return report, err
}

// importSlack keeps a copy of the zip meanwhile, since its index is at its end.
func (in *Instance) importSlack(ctx context.Context, job *job, export SlackExport) (slack.Report, error) {
	scratch, err := in.Folder.Scratch()
	if err != nil {
		return slack.Report{}, err
	}
	defer os.RemoveAll(scratch)

	file, err := os.Create(filepath.Join(scratch, "slack.zip"))
	if err != nil {
		return slack.Report{}, err
	}
	defer file.Close()

	job.step("Receiving the export", export.Size)
	size, err := io.Copy(file, metered{export.Reader, meter{ctx, job}})
	if err != nil {
		return slack.Report{}, err
	}

	step := "Importing messages"
	if export.Preview {
		step = "Counting messages"
	}
	job.step(step, 0)

	importer := slack.Importer{
		Env: in.Env, Pipeline: in.Pipeline, Community: export.Community, Preview: export.Preview,
		Progress: func(done, total int64) { job.set(Progress{Step: step, Done: done, Total: total}) },
	}
	return importer.Import(ctx, file, size)
}
