package httpapi

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/base/settings"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// fileRoutes are Blossom's, and under /media/ Buzz's.
func fileRoutes() []route {
	return []route{
		{pattern: "PUT /upload", handle: blossom(func(c *call) error { return c.upload(false) })},
		{pattern: "HEAD /upload", handle: blossom((*call).checkUpload)},
		{pattern: "GET /list/{key}", handle: blossom((*call).listFiles)},
		{pattern: "GET /{name}", handle: blossom((*call).downloadByHash), byHash: true},
		{pattern: "DELETE /{name}", handle: blossom((*call).deleteFile), byHash: true},

		{pattern: "PUT /media/upload", handle: blossom(func(c *call) error { return c.upload(true) })},
		{pattern: "GET /media/{name}", handle: blossom((*call).downloadByLink)},
	}
}

// blossom gives a route's refusals the header X-Reason, which is all that Blossom's clients show.
func blossom(handle func(*call) error) func(*call) error {
	return func(c *call) error {
		err := inBlossomWords(handle(c))
		refusal := protocol.AsRefusal(err)
		if refusal == nil {
			return err
		}

		reason := refusal.Text
		aboutToken := []protocol.Cause{protocol.CauseBadAuth, protocol.CauseClockSkew, protocol.CauseWrongURL}
		if slices.Contains(aboutToken, refusal.Cause) { // so the detail tells only what the client sent
			reason += ". " + refusal.Detail
		}

		c.w.Header().Set("X-Reason", reason)
		c.w.Header().Add("Access-Control-Expose-Headers", "X-Reason")
		return err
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
	authorization string, request media.Request, scope auth.Scope,
) (member.Pass, *protocol.Event, error) {
	request.Host = c.Site.Host
	token, err := media.Authenticate(authorization, request, c.Env.Clock.Now())
	if err != nil {
		return member.Pass{}, nil, err
	}

	pass, err := c.Admit(c.ctx(), c.identify(token.PubKey))
	if err != nil {
		return pass, nil, err
	}
	return pass, token, cmp.Or(pass.RequireRecordedGuest(), pass.Require(scope))
}

// maxListed is the most files in one answer to /list.
const maxListed = 1000

// listFiles is only for a key's own uploads: a hash is enough to read a file that was not posted yet.
func (c *call) listFiles() error {
	byLink := settings.FileReads.Get(c.Env.Settings.Load()) == settings.ReadsByLink
	request := media.Request{Verb: media.List, OnlyHere: byLink}
	pass, _, err := c.blossomMember(c.r.Header.Get("Authorization"), request, auth.FilesRead)
	if err != nil {
		return err
	}
	if c.r.PathValue("key") != pass.Key {
		return protocol.Refuse(http.StatusForbidden, "a key may list only its own files, by its public key in hex")
	}

	page, err := c.filePage()
	if err != nil {
		return err
	}

	if err := c.Spend(c.ctx(), pass, admission.API); err != nil {
		return err
	}

	files, err := get(c, func(tx store.Tx) ([]media.File, error) { return tx.Files.HeldBy(pass.Key, page) })
	if err != nil {
		return err
	}

	descriptors := make([]media.Descriptor, len(files))
	for i, file := range files {
		descriptors[i] = c.describe(file)
	}
	return c.ok(descriptors)
}

func (c *call) filePage() (media.Page, error) {
	query := c.r.URL.Query()
	page := media.Page{After: query.Get("cursor"), Until: math.MaxInt64, Limit: maxListed}
	if page.After != "" && !protocol.IsID(page.After) {
		return page, protocol.Refuse(http.StatusBadRequest, "cursor must be a file's hash")
	}

	for name, field := range map[string]*int64{"since": &page.Since, "until": &page.Until, "limit": &page.Limit} {
		if !query.Has(name) {
			continue
		}

		number, err := strconv.ParseUint(query.Get(name), 10, 63)
		if err != nil {
			return page, protocol.Refuse(http.StatusBadRequest, "%s must be a whole number", name)
		}
		*field = int64(number)
	}

	page.Limit = min(page.Limit, maxListed)
	return page, nil
}

func (c *call) describe(file media.File) media.Descriptor {
	return file.Describe(c.Env.Directory.Preferred(c.Site.ID).HTTP())
}

func (c *call) deleteFile() error {
	name, _ := media.ParseName(c.r.PathValue("name"))
	request := media.Request{Verb: media.Delete, SHA256: name.SHA256}
	pass, _, err := c.blossomMember(c.r.Header.Get("Authorization"), request, auth.FilesWrite)
	if err != nil {
		return err
	}

	if err := pass.MayWrite(c.Env.Clock.Now()); err != nil {
		return err
	}

	if err := c.Spend(c.ctx(), pass, admission.API); err != nil {
		return err
	}

	if err := c.Files.Withdraw(c.ctx(), c.Site.Community, name.SHA256, pass.Key); err != nil {
		return err
	}

	c.w.WriteHeader(http.StatusNoContent)
	return nil
}
