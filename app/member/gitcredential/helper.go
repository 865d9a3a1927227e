// Package gitcredential is a git credential helper that answers a relay's
// challenge with a NIP-98 token. The protocol is in git-credential(1).
package gitcredential

import (
	"bufio"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/auth"
)

// MinVersion is the oldest git that lets a helper choose the scheme of the
// Authorization header.
const MinVersion = "2.46"

const (
	// statePrefix marks the note that git hands back if the token is refused.
	statePrefix = "skep:signed="
	// fresh is the age up to which a token cannot have been refused for its age.
	fresh = 10 * time.Second
)

var (
	methodPattern     = regexp.MustCompile(`^Nostr .*\bmethod="([A-Z]+)"`)
	repositoryPattern = regexp.MustCompile(`^git/[0-9a-f]{64}/[^/]+/?$`)
)

// Get answers git's "get" request on in. It says nothing unless the server is a
// relay, which leaves other servers to other helpers, and only then does it call
// identify. On an error it tells git to stop instead of asking for a password.
func Get(in io.Reader, out io.Writer, now time.Time, identify func(url string) (Identity, error)) error {
	req, err := readRequest(in)
	if err != nil {
		return err
	}
	if !req.forRelay() {
		return nil
	}

	token, err := req.token(now, identify)
	if err != nil {
		_, _ = io.WriteString(out, "quit=1\n")
		return err
	}

	// With "continue", git comes back for a new token when this one expires, as
	// it does during a slow pre-push hook.
	_, err = fmt.Fprintf(out, "capability[]=authtype\ncapability[]=state\nauthtype=Nostr\ncredential=%s\n"+
		"ephemeral=1\ncontinue=1\nstate[]=%s%s\n", token, statePrefix, now.Format(time.RFC3339))
	return err
}

// request holds the values of each attribute that git sent.
type request map[string][]string

func readRequest(in io.Reader) (request, error) {
	req := request{}
	lines := bufio.NewScanner(in)
	for lines.Scan() && lines.Text() != "" {
		name, value, _ := strings.Cut(lines.Text(), "=")
		req[name] = append(req[name], value)
	}
	return req, lines.Err()
}

func (r request) value(name string) string { return strings.Join(r[name], "") }

// method returns the HTTP method that the server's Nostr challenge names, or "".
func (r request) method() string {
	for _, challenge := range r["wwwauth[]"] {
		if found := methodPattern.FindStringSubmatch(challenge); found != nil {
			return found[1]
		}
	}
	return ""
}

// forRelay goes by the path if git is too old to pass on the challenge, so that
// its user learns what is wrong.
func (r request) forRelay() bool {
	if len(r["wwwauth[]"]) > 0 {
		return r.method() != ""
	}
	return r.tooOld() && repositoryPattern.MatchString(r.value("path"))
}

func (r request) tooOld() bool { return !slices.Contains(r["capability[]"], "authtype") }

// refusedFresh reports whether the server has just refused a token that had not expired.
func (r request) refusedFresh(now time.Time) bool {
	return slices.ContainsFunc(r["state[]"], func(state string) bool {
		signed, err := time.Parse(time.RFC3339, strings.TrimPrefix(state, statePrefix))
		if err != nil {
			return false
		}
		return now.Sub(signed) < fresh
	})
}

func (r request) token(now time.Time, identify func(url string) (Identity, error)) (string, error) {
	switch {
	case r.tooOld():
		return "", errors.New("signing in to a relay needs git " + MinVersion + " or newer; see git --version")
	case r.value("path") == "":
		return "", errors.New("git did not say which repository it wants; run: git config credential.useHttpPath true")
	case r.refusedFresh(now):
		return "", errors.New("the relay refused a new token; check this computer's clock, " +
			"and that the remote's address starts as the relay's does (http or https)")
	}

	url := r.value("protocol") + "://" + r.value("host") + "/" + r.value("path")
	identity, err := identify(url)
	if err != nil {
		return "", err
	}

	draft := auth.Token(r.method(), url, nil)
	if identity.Attestation != nil {
		draft.Tags = append(draft.Tags, identity.Attestation)
	}
	return base64.StdEncoding.EncodeToString(identity.Key.Sign(draft, now).Raw), nil
}
