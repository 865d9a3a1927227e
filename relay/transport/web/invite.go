package web

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	_ "embed" // the page is part of every build
	"encoding/base64"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/protocol"
)

var (
	//go:embed invite.html
	inviteHTML string
	//go:embed invite.css
	inviteCSS string
	//go:embed skep.svg
	skepIcon []byte

	inviteTemplate = template.Must(template.New("").Funcs(template.FuncMap{
		"markdown": invite.Render,
		"name":     nameOf,
		"icon":     iconOf,
		"style":    func() template.CSS { return template.CSS(inviteCSS) }, //nolint:gosec // our own file
	}).Parse(inviteHTML))

	styleHash = sha256.Sum256([]byte(inviteCSS))
	inviteCSP = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
		"'; img-src data:; form-action 'self' buzz:; base-uri 'none'; frame-ancestors 'none'"
)

// InvitePage is the page behind an invite link. It works without JavaScript.
type InvitePage struct {
	Community *community.Community
	Address   community.Address // at which the guest reached it
	Preferred community.Address
	Code      string
	Inviter   string // the name of whoever made the invite, if they have one
	Policy    invite.Policy
	HasChat   bool
	// ForAgents leaves only the command, since a person who came this way would be an agent.
	ForAgents bool
	// NeedsApproval says that the guest will have to wait.
	NeedsApproval bool
	// HistoryOf is the name of the imported account that comes with the invite, or "".
	HistoryOf string
	// Refusal is why the invite cannot be used, or nil.
	Refusal *protocol.Refusal
	// Unaccepted is set after a form that did not accept the present policy.
	Unaccepted bool
}

// Serve answers with the page.
func (p InvitePage) Serve(w http.ResponseWriter) error {
	var page bytes.Buffer
	if err := inviteTemplate.Execute(&page, p); err != nil {
		return err
	}

	protect(w.Header())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	switch {
	case p.Refusal != nil:
		if wait := p.Refusal.RetryAfter; wait > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
		}
		w.WriteHeader(p.Refusal.Status)
	case p.Unaccepted:
		w.WriteHeader(http.StatusBadRequest)
	}

	_, _ = page.WriteTo(w) // it fails only if the client has gone
	return nil
}

// Submit answers the page's form. It sends the guest on to the chat or to Buzz, with a
// receipt for their code if there is a policy, or else asks again for what they did not accept.
func (p InvitePage) Submit(
	w http.ResponseWriter, r *http.Request, form url.Values, receipt func(code string) string,
) error {
	chat := url.Values{"invite": {p.Code}}
	buzz := url.Values{"relay": {p.Address.WS()}, "code": {p.Code}}
	if p.NeedsApproval {
		guest := invite.Newcomer{Secret: p.guestSecret(w, r), Name: strings.TrimSpace(form.Get("name"))}
		chat.Set("name", guest.Name)
		buzz.Set("code", guest.Code(p.Code))
	}

	if p.Policy.Active() {
		p.Unaccepted = form.Get("version") != p.Policy.Version() ||
			p.HasTexts() && !form.Has("agree") || p.Policy.RequireAge && !form.Has("age")
		chat.Set("receipt", receipt(p.Code))
		buzz.Set("policy_receipt", receipt(buzz.Get("code")))
	}

	if p.Unaccepted {
		return p.Serve(w)
	}

	protect(w.Header())
	w.Header().Set("Location", "/chat/#"+chat.Encode())
	if form.Get("way") == "buzz" {
		w.Header().Set("Location", "buzz://join?"+buzz.Encode())
	}

	w.WriteHeader(http.StatusSeeOther)
	return nil
}

const guestCookie = "guest"

// KnownGuest returns the secret that the page gave a browser earlier, or "".
func KnownGuest(r *http.Request) string {
	cookie, err := r.Cookie(guestCookie)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// guestSecret returns the same secret each time that a browser opens the link, so that
// its guest keeps their place.
func (p InvitePage) guestSecret(w http.ResponseWriter, r *http.Request) string {
	if known := KnownGuest(r); known != "" {
		return known
	}

	secret := rand.Text()
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure follows the address, which on a LAN is plain
		Name: guestCookie, Value: secret, Path: "/invite/" + p.Code, MaxAge: int(invite.MaxTTL.Seconds()),
		HttpOnly: true, Secure: p.Address.Secure,
		SameSite: http.SameSiteLaxMode, // since the link is opened from mail and other sites
	})
	return secret
}

// Unencrypted reports whether the guest's traffic crosses a network in clear.
func (p InvitePage) Unencrypted() bool { return !p.Address.Secure && !p.Address.IsLoopback() }

// HasTexts reports whether the policy has something to read.
func (p InvitePage) HasTexts() bool { return p.Policy.Terms != "" || p.Policy.Privacy != "" }

// protect keeps the code in the page's address out of caches, referrers and search engines.
func protect(header http.Header) {
	header.Set("Content-Security-Policy", inviteCSP)
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex")
}

// iconOf returns the community's icon. One on another site gives way to Skep's, since
// the page loads nothing from outside.
func iconOf(c *community.Community) template.URL {
	icon := c.Icon
	if !strings.HasPrefix(icon, "data:image/") {
		icon = "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(skepIcon)
	}
	return template.URL(icon) //nolint:gosec // an image's data, which is only put where images go
}
