package control

import (
	"cmp"
	"io"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/app/data/transfer"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/protocol"
)

// Exports and imports work in steps, so that a slow pipe holds neither a transaction nor the relay open.
var transferRoutes = []Route{
	always(api.Export, request.exportPage),
	always(api.ExportAll, request.exportAll),
	uses(api.Import, pipelineOf, importStep),
	always(api.ImportSlack, request.importSlack),
	reads(api.ListImportedPeople, listImportedPeople),
	writes(api.CreateImportLinks, createImportLinks),
}

func (r request) newExport(what transfer.Selection) (daemon.Export, error) {
	if err := what.Check(); err != nil {
		return daemon.Export{}, err
	}

	return withRelay(r, func(c *call, relay *daemon.Instance) (daemon.Export, error) {
		return relay.NewExport(c.ctx, c.community, what), nil
	})
}

func (r request) exportPage(in api.Selection) (transfer.Page, error) {
	in.Format = cmp.Or(in.Format, transfer.Events)
	export, err := r.newExport(in)
	if err != nil {
		return transfer.Page{}, err
	}
	if in.Format == transfer.Zip {
		return transfer.Page{}, refuse(http.StatusBadRequest, "a zip file has no pages: call %s", api.ExportAll.Path)
	}

	return export.Page()
}

func (r request) exportAll(in api.WholeExport) (api.Stream, error) {
	in.Format = in.ChosenFormat()
	export, err := r.newExport(in.Selection)
	return func(w io.Writer) error { return export.Write(w, in.From) }, err
}

func pipelineOf(_ *call, relay *daemon.Instance) *ingest.Pipeline { return relay.Pipeline }

func importStep(c *call, pipeline *ingest.Pipeline, in ingest.Import) ([]ingest.Outcome, error) {
	if in.Source != "" && !protocol.IsID(in.Source) || slices.Contains(in.Events, nil) {
		return nil, refuse(http.StatusBadRequest, `"source_key" must be a key in hex, and "events" a list of events`)
	}

	return pipeline.Import(c.ctx, c.community.ID, in)
}

func (r request) importSlack(in api.SlackExport) (slack.Report, error) {
	chosen, err := withRelay(r, func(c *call, _ *daemon.Instance) (*community.Community, error) {
		return c.community, nil
	})
	if err != nil {
		return slack.Report{}, err
	}

	export := daemon.SlackExport{Reader: in.File, Size: in.Size, Community: chosen, Preview: in.Preview}
	return r.daemon.ImportSlack(r.ctx, export)
}

func listImportedPeople(c *call, tx store.Tx, _ api.None) ([]slack.ImportedPerson, error) {
	return slack.People(tx, c.now)
}

func createImportLinks(c *call, tx *ingest.Tx, in slack.NewImportLinks) ([]slack.ImportLink, error) {
	return slack.CreateLinks(tx, in, c.address().HTTP())
}
