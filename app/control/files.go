package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
)

var fileRoutes = []route{
	{"GET /files", listFiles},
	{"GET /files/usage", fileUsage},
	{"DELETE /files/{sha256}", deleteFile},
}

// File is an uploaded file.
type File struct {
	media.Descriptor
	// Filename is from the first message that named the file, or "".
	Filename string `json:"filename"`
	Uploader Person `json:"uploader"`
}

// Files lists up to limit of the community's files, the first in an order.
func (c *Client) Files(ctx context.Context, order media.Order, limit int) ([]File, error) {
	return request[[]File](ctx, c, http.MethodGet, fmt.Sprintf("/files?sort=%s&limit=%d", url.QueryEscape(string(order)), limit), nil)
}

func listFiles(c *call) (any, error) {
	query := c.r.URL.Query()
	order := cmp.Or(media.Order(query.Get("sort")), media.Newest)
	if order != media.Newest && order != media.Largest {
		return nil, refuse(http.StatusBadRequest, "sort must be newest or largest, not %q", order)
	}
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), "1000"))
	if err != nil || limit < 1 {
		return nil, refuse(http.StatusBadRequest, "limit must be a whole number from 1 up")
	}
	return c.read(func(tx store.Tx) (any, error) {
		files, err := tx.Files.List(order, limit)
		if err != nil {
			return nil, err
		}
		origin, people := c.address().HTTP(), map[string]Person{}
		return collect(files, func(f media.File) (_ File, err error) {
			if _, known := people[f.Uploader]; !known {
				people[f.Uploader], err = person(tx, f.Uploader)
			}
			return File{Descriptor: f.Describe(origin), Filename: f.Filename, Uploader: people[f.Uploader]}, err
		})
	})
}

// FileUsage is what a community's files take, and the rules that they are under.
type FileUsage struct {
	media.Usage
	// QuotaBytes is nil if there is no quota.
	QuotaBytes          *int64 `json:"quota_bytes"`
	ReadsNeedMembership bool   `json:"reads_need_membership"`
}

// FileUsage adds up the community's files.
func (c *Client) FileUsage(ctx context.Context) (FileUsage, error) {
	return request[FileUsage](ctx, c, http.MethodGet, "/files/usage", nil)
}

func fileUsage(c *call) (any, error) {
	return c.read(func(tx store.Tx) (_ any, err error) {
		out := FileUsage{ReadsNeedMembership: c.API.Files.ReadsNeedMembership()}
		if quota := c.Settings.Load().Files.QuotaBytes; quota > 0 {
			out.QuotaBytes = &quota
		}
		out.Usage, err = tx.Files.Usage()
		return out, err
	})
}

// DeleteFile removes a file for good.
func (c *Client) DeleteFile(ctx context.Context, sha256 string) error {
	return c.Do(ctx, http.MethodDelete, "/files/"+url.PathEscape(sha256), nil, nil)
}

func deleteFile(c *call) (any, error) {
	sha256 := c.r.PathValue("sha256")
	if !protocol.IsID(sha256) {
		return nil, refuse(http.StatusBadRequest, "a file is named by its SHA-256: 64 lower-case hex digits")
	}
	err := c.API.Files.Delete(c.ctx, c.community, sha256)
	if errors.Is(err, media.ErrNotFound) {
		err = refuse(http.StatusNotFound, "this community has no file %s", sha256)
	}
	return nil, err
}
