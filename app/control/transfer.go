package control

import (
	"net/http"
	"slices"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/protocol"
)

// These work in steps, so that a slow pipe holds neither a transaction nor the relay open.
var transferRoutes = []Route{
	answers(api.Export, exportPage),
	always(api.ExportAll, request.exportAll),
	uses(api.Import, pipelineOf, importStep),
}

func pipelineOf(_ *call, relay *daemon.Instance) *ingest.Pipeline { return relay.Pipeline }

func importStep(c *call, pipeline *ingest.Pipeline, in ingest.Import) ([]ingest.Outcome, error) {
	if in.Source != "" && !protocol.IsID(in.Source) || slices.Contains(in.Events, nil) {
		return nil, refuse(http.StatusBadRequest, `"source_key" must be a key in hex, and "events" a list of events`)
	}

	return pipeline.Import(c.ctx, c.community.ID, in)
}
