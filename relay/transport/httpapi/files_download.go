package httpapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// downloads bounds the files that are open for their readers.
var downloads = admission.Bound{All: 4096, Each: 512}

var errDownloading = protocol.Refuse(http.StatusTooManyRequests, "download concurrency limit reached")

var errUnsignedRead = media.ErrAuthentication.About("files").Because(protocol.CauseBadAuth,
	"It asked for a file without a Blossom token. Buzz's apps send one only to the address that they are connected to.")

// readAuthorization also takes the token from a cookie, since a browser's player can send no header.
func readAuthorization(r *http.Request) string {
	if header := r.Header.Get("Authorization"); header != "" {
		return header
	}

	cookie, err := r.Cookie("blossom")
	if err != nil {
		return ""
	}
	return "Nostr " + cookie.Value
}

// reader admits whoever asks for a file. The pass is zero for one who needs no token.
func (c *call) reader(name media.Name) (member.Pass, error) {
	authorization := readAuthorization(c.r)
	signed := authorization != ""
	isIcon := media.Names(c.Site.Icon, name.SHA256) // which NIP-11 shows to anyone
	switch {
	case settings.FileReads.Get(c.Env.Settings.Load()) == settings.ReadsByLink:
		return member.Pass{}, nil
	case !signed && (isIcon || !c.Files.ReadsNeedMembership()):
		return member.Pass{}, nil
	case !signed:
		return member.Pass{}, errUnsignedRead
	}

	c.Withdraw(errUnsignedRead) // The chat signs only once it has been refused.
	pass, _, err := c.blossomMember(authorization, media.Request{Verb: media.Get, SHA256: name.SHA256}, auth.FilesRead)
	if isIcon && pass.IsGuest() { // who is shown it in no event
		return member.Pass{}, err
	}
	return pass, err
}

func (c *call) downloadByLink() error {
	name, valid := media.ParseName(c.r.PathValue("name"))
	if !valid {
		return media.ErrNotFound
	}
	return c.download(name)
}

var errUnsignedHead = protocol.Refuse(http.StatusNotFound, "not found: this relay shows no file without a token")

// downloadByHash is BUD-01's route, on which any extension will do.
func (c *call) downloadByHash() error {
	name, _ := media.ParseName(c.r.PathValue("name"))
	if !name.IsThumbnail() {
		name.Ext = ""
	}

	err := c.download(name)

	// Libraries ask this before an upload, unsigned, and skip the upload on any answer but 404.
	if c.r.Method == http.MethodHead && errors.Is(err, errUnsignedRead) {
		return errUnsignedHead
	}
	return err
}

func (c *call) download(name media.Name) error {
	reader, err := c.reader(name)
	if err != nil {
		return err
	}

	caches, holder := "private", reader.Member()
	if reader.Key == "" {
		caches, holder = "public", c.Network()
	}
	if !c.downloading.Take(holder, 1, downloads) {
		return errDownloading
	}
	defer c.downloading.Release(holder, 1)

	content, kind, err := c.Files.Open(c.ctx(), c.Site.Community, name, reader.Key)
	if err != nil {
		return err
	}
	defer content.Close()

	header := c.w.Header()
	header.Set("Content-Type", kind.MIME)
	header.Set("Cache-Control", caches+", max-age=31536000, immutable")
	if fromChat(c.r) {
		header.Set("Cache-Control", "no-store")
	}

	// The browser chat keeps its keys on this origin. A file that is opened as a page
	// gets no script and, by the sandbox, an origin of its own.
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Content-Disposition", "attachment")
	if kind.IsImage() || kind == inspect.MP4 {
		header.Set("Content-Security-Policy", "default-src 'none'")
		header.Set("Content-Disposition", "inline")
	}

	limitRange(c.r.Header)
	if c.r.Header.Get("Range") != "" {
		// ServeContent leaves this out for a malformed range.
		if size, err := content.Seek(0, io.SeekEnd); err == nil {
			header.Set("Content-Range", fmt.Sprintf("bytes */%d", size))
		}
	}

	http.ServeContent(steadyWriter{c.w, c}, c.r, "", time.Time{}, content)
	return nil
}

// fromChat reports whether the browser chat asks. On plain HTTP nothing can empty a browser's cache, so
// what must be gone after signing out may never enter it.
func fromChat(r *http.Request) bool {
	page, err := url.Parse(r.Referer())
	if err != nil {
		return false
	}
	return strings.HasPrefix(page.Path, "/chat/")
}

// limitRange answers ranges as Buzz Desktop expects, whose proxy holds each reply in
// memory and reads no multipart: a long range is cut, and several get the whole file.
func limitRange(header http.Header) {
	const longest = 16 << 20
	var first, last int64
	ranges := header.Get("Range")
	bounds, _ := fmt.Sscanf(ranges, "bytes=%d-%d", &first, &last)
	if strings.Contains(ranges, ",") {
		header.Del("Range")
	} else if first >= 0 && (bounds == 1 && strings.HasSuffix(ranges, "-") || bounds == 2 && last-first >= longest) {
		header.Set("Range", fmt.Sprintf("bytes=%d-%d", first, first+longest-1))
	}
}

// steadyWriter is a ResponseWriter that gives up on a client that stops reading.
type steadyWriter struct {
	http.ResponseWriter
	body io.Writer
}

func (w steadyWriter) Write(p []byte) (int, error) { return w.body.Write(p) }
