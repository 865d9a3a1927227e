package httpapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/library"
)

func fileRoutes() []route {
	return []route{
		{pattern: "PUT /upload", handle: func(c *call) error { return inBlossomWords(c.upload(false)) }},
		{pattern: "PUT /media/upload", handle: func(c *call) error { return inBlossomWords(c.upload(true)) }},
		{pattern: "GET /media/{name}", handle: func(c *call) error { return inBlossomWords(c.download()) }},
	}
}

// inBlossomWords gives the gates' refusals the texts that Buzz has for them on these routes.
func inBlossomWords(err error) error {
	switch refusal := protocol.AsRefusal(err); {
	case refusal == nil:
	case errors.Is(refusal, member.ErrNotMember):
		return refusal.Reworded(http.StatusForbidden, "relay membership required")
	case refusal.Cause == protocol.CauseScopeMissing:
		return refusal.Reworded(http.StatusForbidden, "insufficient scope")
	case refusal.Cause == protocol.CauseQuota:
		return refusal.Reworded(http.StatusTooManyRequests, "upload rate limit exceeded")
	}
	return err
}

// blossomMember admits the signer of a Blossom token, which is given as in an Authorization header.
func (c *call) blossomMember(
	authorization string, verb media.Verb, sha256 string, scope auth.Scope,
) (member.Pass, *protocol.Event, error) {
	request := media.Request{Verb: verb, SHA256: sha256, Host: c.Site.Host}
	token, err := media.Authenticate(authorization, request, c.Env.Clock.Now())
	if err != nil {
		return member.Pass{}, nil, err
	}

	pass, err := c.Admit(c.ctx(), c.identify(token.PubKey))
	if err != nil {
		return pass, nil, err
	}
	return pass, token, pass.Require(scope)
}

func (c *call) upload(onlyMedia bool) error {
	sha256 := c.r.Header.Get("X-SHA-256")
	pass, token, err := c.blossomMember(c.r.Header.Get("Authorization"), media.Upload, sha256, auth.FilesWrite)
	if err != nil {
		return err
	}

	if err := pass.MayWrite(c.Env.Clock.Now()); err != nil {
		return err
	}

	rate := admission.Rate{Burst: c.Env.Settings.Load().Files.UploadsPerMin, Per: time.Minute}
	bucket := admission.Bucket{Type: "upload", Community: c.Site.UUID, Subject: pass.Key, Rate: rate}
	if err := c.SpendFrom(c.ctx(), pass, bucket); err != nil {
		return err
	}

	file, err := c.Files.Add(c.ctx(), library.Upload{
		Community: c.Site.Community, Caller: pass.Identity, Member: pass.Member(),
		SignedAt: token.CreatedAt.Time(), OnlyMedia: onlyMedia, KeepLocation: media.KeepsLocation(token),
		SHA256: sha256, Size: c.r.ContentLength, Body: &steadyBody{call: c},
	})
	if err != nil {
		return err
	}
	return c.ok(file.Describe(c.Env.Directory.Preferred(c.Site.ID).HTTP()))
}

// steadyBody is a request's body, which may take any time so long as it keeps coming.
type steadyBody struct {
	call *call
	owed int // bytes that must come before the deadline moves
}

func (b *steadyBody) Read(p []byte) (int, error) {
	const stride = 32 << 10
	control := http.NewResponseController(b.call.w)
	if b.owed <= 0 {
		b.owed = stride
		_ = control.SetReadDeadline(time.Now().Add(patience)) // not every ResponseWriter has deadlines
	}

	n, err := b.call.r.Body.Read(p)
	b.owed -= n
	if errors.Is(err, io.EOF) {
		_ = control.SetReadDeadline(time.Time{})
	} else if err != nil {
		err = protocol.Refuse(http.StatusBadRequest, "the request body did not arrive whole")
	}

	return n, err
}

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
	case c.Env.Settings.Load().Files.Reads == settings.ReadsByLink:
		return member.Pass{}, nil
	case !signed && (isIcon || !c.Files.ReadsNeedMembership()):
		return member.Pass{}, nil
	case !signed:
		return member.Pass{}, errUnsignedRead
	}

	c.Withdraw(errUnsignedRead) // The chat signs only once it has been refused.
	pass, _, err := c.blossomMember(authorization, media.Get, name.SHA256, auth.FilesRead)
	return pass, err
}

func (c *call) download() error {
	name, valid := media.ParseName(c.r.PathValue("name"))
	if !valid {
		return media.ErrNotFound
	}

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
