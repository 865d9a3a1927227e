package control

import (
	"errors"
	"net/http"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/library"
)

var fileRoutes = []Route{
	reads(api.ListFiles, listFiles),
	uses(api.GetFileUsage, libraryOf, getFileUsage),
	uses(api.DeleteFile, libraryOf, deleteFile),
}

func libraryOf(_ *call, relay *daemon.Instance) *library.Library { return relay.API.Files }

func listFiles(c *call, tx store.Tx, in api.FileQuery) ([]api.File, error) {
	if in.Sort != media.Newest && in.Sort != media.Largest {
		return nil, refuse(http.StatusBadRequest, "sort must be newest or largest, not %q", in.Sort)
	}
	if in.Limit < 1 {
		return nil, refuse(http.StatusBadRequest, "limit must be a whole number from 1 up")
	}

	files, err := tx.Files.List(in.Sort, in.Limit)
	if err != nil {
		return nil, err
	}

	origin, people := c.address().HTTP(), map[string]api.Person{}
	return collect(files, func(f media.File) (_ api.File, err error) {
		if _, known := people[f.Uploader]; !known {
			people[f.Uploader], err = person(tx, f.Uploader)
		}
		return api.File{Descriptor: f.Describe(origin), Filename: f.Filename, Uploader: people[f.Uploader]}, err
	})
}

func getFileUsage(c *call, files *library.Library, _ api.None) (api.FileUsage, error) {
	usage, err := read(c, func(tx store.Tx) (media.Usage, error) { return tx.Files.Usage() })

	out := api.FileUsage{Usage: usage, ReadsNeedMembership: files.ReadsNeedMembership()}
	if quota := library.Quota(c.settings); quota > 0 {
		out.QuotaBytes = &quota
	}

	return out, err
}

func deleteFile(c *call, files *library.Library, in api.ByHash) (api.None, error) {
	if !protocol.IsID(in.SHA256) {
		return nil, refuse(http.StatusBadRequest, "a file is named by its SHA-256: 64 lower-case hex digits")
	}

	err := files.Delete(c.ctx, c.community, in.SHA256)
	if errors.Is(err, media.ErrNotFound) {
		return nil, refuse(http.StatusNotFound, "this community has no file %s", in.SHA256)
	}

	return nil, err
}
