package api

import "github.com/skep-relay/skep/relay/feature/media"

var (
	// ListFiles lists the community's files.
	ListFiles = declare[FileQuery, []File]("GET /files")

	// GetFileUsage adds up the community's files.
	GetFileUsage = declare[None, FileUsage]("GET /files/usage")

	// DeleteFile removes a file for good.
	DeleteFile = declare[ByHash, None]("DELETE /files/{sha256}")
)

// File is an uploaded file.
type File struct {
	media.Descriptor
	// Filename is from the first message that named the file, or "".
	Filename string `json:"filename"`
	Uploader Person `json:"uploader"`
}

// FileUsage is what a community's files take, and the rules that they are under.
type FileUsage struct {
	media.Usage
	// QuotaBytes is null if there is no quota.
	QuotaBytes          *int64 `json:"quota_bytes"`
	ReadsNeedMembership bool   `json:"reads_need_membership"`
}

// FileQuery picks the first files in an order: by default the newest 1000.
type FileQuery struct {
	Sort  media.Order `json:"-" query:"sort"`
	Limit int         `json:"-" query:"limit"`
}

// ByHash names a file.
type ByHash struct {
	SHA256 string `json:"-" path:"sha256"`
}

func (in *FileQuery) setDefaults() { in.Sort, in.Limit = media.Newest, 1000 }
