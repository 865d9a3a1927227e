package httpapi

import (
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/admission"
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/service/hosting"
	"github.com/skep-relay/skep/relay/service/hosting/smart"
)

// Git signs only once it has been refused, so this stays in the door log only if no
// signed request follows.
var errGitUnsigned = protocol.Refuse(http.StatusUnauthorized, "missing Authorization header").About("git").
	Because(protocol.CauseNoAuth,
		"Its git did not sign the request. That takes git 2.46 or later, and a Nostr credential helper.")

func gitRoutes() []route {
	const root = "/git/{owner}/{repo}/"
	row := func(pattern string, handle func(*call) error) route {
		return route{pattern: pattern, handle: handle, anyHost: true, plain: true}
	}

	return []route{
		row("GET "+root+"info/refs", func(c *call) error {
			return c.serveGit(smart.Service(c.r.URL.Query().Get("service")))
		}),
		row("POST "+root+string(smart.Fetch), func(c *call) error { return c.serveGit(smart.Fetch) }),
		row("POST "+root+string(smart.Push), func(c *call) error { return c.serveGit(smart.Push) }),
	}
}

func (c *call) serveGit(service smart.Service) error {
	if err := c.CheckHost(); err != nil {
		return protocol.AsRefusal(err).ShownAs(git.ErrNotFound)
	}
	if smart.IsBlindProbe(c.r) {
		return nil
	}

	owner, repo := c.r.PathValue("owner"), c.r.PathValue("repo")
	caller, err := c.proveGit("/git/" + owner + "/" + repo)
	if err != nil {
		// A helper signs only when challenged, and again when its token has expired.
		c.w.Header().Set("WWW-Authenticate", `Nostr realm="buzz", method="`+c.r.Method+`"`)
		return err
	}

	pass, err := c.Admit(c.ctx(), caller)
	if err == nil {
		err = pass.RequireRecordedGuest()
	}
	if err == nil {
		err = c.Spend(c.ctx(), pass, admission.API)
	}

	name := strings.TrimSuffix(repo, ".git")
	switch {
	case err != nil:
		return err
	case !protocol.IsID(owner):
		return protocol.Refuse(http.StatusBadRequest, "invalid owner")
	case !git.ValidName(name):
		return protocol.Refuse(http.StatusBadRequest, "invalid repo name")
	case service != smart.Fetch && service != smart.Push:
		return protocol.Refuse(http.StatusBadRequest, "invalid service")
	}

	grant, err := c.Git.Authorize(c.ctx(), hosting.Request{
		Community: c.Site.ID, Caller: caller, Owner: owner, Name: name, Service: service,
	})
	if err != nil {
		return err
	}

	grant.Member = pass.Member()
	allow := grant.Allow
	grant.Allow = func(ctx context.Context, updates []git.Update) error {
		err := allow(ctx, updates)
		if denied, is := errors.AsType[git.DeniedError](err); is { // which git hears in a 200
			ref := slices.Min(slices.Collect(maps.Keys(denied)))
			c.Report(new(protocol.Refusal).Because(protocol.CauseForbidden,
				"Its push to %.100s of the repository %s was denied: %s.", ref, name, denied[ref]))
		}
		return err
	}

	return c.Git.Server.Serve(c.w, c.r, grant)
}

// proveGit checks a NIP-98 token for a repository's root. Git shows one token in all
// the requests of a fetch or a push, so their methods, their bodies and the token's
// earlier uses go unchecked; nothing else does.
func (c *call) proveGit(root string) (auth.Identity, error) {
	encoded, found := strings.CutPrefix(c.r.Header.Get("Authorization"), "Nostr ")
	if !found {
		return auth.Identity{}, errGitUnsigned
	}

	c.Withdraw(errGitUnsigned)
	c.Env.Metrics.AuthAttempts.WithLabelValues("nip98").Inc()
	if data, err := base64.RawURLEncoding.DecodeString(encoded); err == nil { // Buzz takes both alphabets here.
		encoded = base64.StdEncoding.EncodeToString(data)
	}

	token, err := auth.ParseToken("Nostr " + encoded)
	if err == nil {
		err = auth.VerifyToken(token, auth.Request{URL: c.Site.HTTP() + root}, c.Env.Clock.Now())
	}

	if refusal := protocol.AsRefusal(err); refusal != nil {
		text := "NIP-98 auth failed"
		if errors.Is(refusal, auth.ErrNotBase64) {
			text = "invalid base64"
		}
		return auth.Identity{}, refusal.Reworded(http.StatusUnauthorized, text)
	} else if err != nil {
		return auth.Identity{}, err
	}

	if tag := auth.OwnerTag(token); tag != nil { // A helper cannot add a header.
		return auth.Identify(token.PubKey, tag), nil
	}
	return c.identify(token.PubKey), nil
}
