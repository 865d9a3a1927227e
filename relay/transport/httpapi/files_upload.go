package httpapi

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/library"
)

var errNoHashHeader = media.ErrAuthentication.Because(protocol.CauseBadAuth, "Its X-SHA-256 header is missing.")

// checkUpload tells a client whether its upload would be taken (BUD-06).
func (c *call) checkUpload() error {
	pass, token, err := c.blossomMember(c.r.Header.Get("Authorization"), media.Request{Verb: media.Upload},
		auth.FilesWrite)
	if err != nil {
		return err
	}

	// With a token for no file, Flotilla asks whether the relay keeps files at all. After any
	// refusal it would send the team's files to a public server.
	hashes := token.Values("x")
	if len(hashes) == 0 {
		return nil
	}

	if err := pass.MayWrite(c.Env.Clock.Now()); err != nil {
		return err
	}

	announced := c.r.Header.Get("X-Content-Length")
	if announced == "" {
		return protocol.Refuse(http.StatusLengthRequired, "X-Content-Length is missing")
	}
	size, err := strconv.ParseUint(announced, 10, 63)
	if err != nil {
		return protocol.Refuse(http.StatusBadRequest, "X-Content-Length must be a number of bytes")
	}

	return c.Files.CheckRoom(c.ctx(), library.Upload{
		Community: c.Site.Community, Caller: pass.Identity, Member: pass.Member(), Hashes: hashes, Size: int64(size),
	}, inspect.Type{MIME: c.r.Header.Get("X-Content-Type")})
}

// upload takes a file. Buzz's route, which is for images and video only, needs X-SHA-256.
func (c *call) upload(onlyMedia bool) error {
	request := media.Request{Verb: media.Upload, SHA256: c.r.Header.Get("X-SHA-256")}
	pass, token, err := c.blossomMember(c.r.Header.Get("Authorization"), request, auth.FilesWrite)
	if err != nil {
		return err
	}

	hashes := token.Values("x")
	switch {
	case request.SHA256 != "":
		hashes = []string{request.SHA256}
	case onlyMedia:
		return errNoHashHeader.By(pass.Key)
	case len(hashes) == 0:
		return media.ErrOtherFile.By(pass.Key)
	}

	if err := pass.MayWrite(c.Env.Clock.Now()); err != nil {
		return err
	}

	rate := admission.Rate{Burst: settings.UploadsPerMin.Get(c.Env.Settings.Load()), Per: time.Minute}
	bucket := admission.Bucket{Type: "upload", Community: c.Site.UUID, Subject: pass.Key, Rate: rate}
	if err := c.SpendFrom(c.ctx(), pass, bucket); err != nil {
		return err
	}

	file, err := c.Files.Add(c.ctx(), library.Upload{
		Community: c.Site.Community, Caller: pass.Identity, Member: pass.Member(),
		SignedAt: token.CreatedAt.Time(), OnlyMedia: onlyMedia, KeepLocation: media.KeepsLocation(token),
		Hashes: hashes, Size: c.r.ContentLength, Body: &steadyBody{call: c},
	})
	if err != nil {
		return err
	}
	return c.ok(c.describe(file))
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
