package media

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/protocol"
)

// Verb is what a token allows.
type Verb string

// The verbs.
const (
	Upload Verb = "upload"
	Get    Verb = "get"
	List   Verb = "list"
	Delete Verb = "delete"
)

const (
	maxTokenAge   = time.Hour
	maxTokenAhead = 5 * time.Second
	// MaxUploadTokenAge is the stricter age for an upload of anything but video.
	MaxUploadTokenAge = 10 * time.Minute
)

// ErrAuthentication is the one text that a client gets for any fault in its token.
var ErrAuthentication = protocol.Refuse(http.StatusUnauthorized, "authentication failed")

// ErrOtherFile refuses a token that does not name the file that it came with.
var ErrOtherFile = ErrAuthentication.Because(protocol.CauseBadAuth,
	"Its Blossom token has no x tag with the hash of the file.")

// StaleToken refuses a token that was signed too long ago.
func StaleToken(age time.Duration) *protocol.Refusal {
	return ErrAuthentication.Because(protocol.CauseClockSkew,
		"Its Blossom token has expired: it is %.0f seconds old, or its clock is that far behind.", age.Seconds())
}

// ErrLocation refuses a file that tells where it was made. Its sender has signed its hash, so a cleaned
// file would not be theirs. Apps show the text to people; it ends with Buzz's, for programs that look for that.
var ErrLocation = protocol.Refuse(http.StatusUnprocessableEntity, "%s",
	"This file may tell where it was made, so it was not stored. Share it without its location, or send it from "+
		"this community's chat in a browser, which removes the location or asks you "+
		"(media contains metadata or a non-canonical metadata channel)")

// KeepsLocation reports whether an upload's signer has chosen to send the file with its location.
func KeepsLocation(token *protocol.Event) bool { return token.Tag("location") == "keep" }

// Request is what a token must have been signed for.
type Request struct {
	Verb   Verb
	SHA256 string // the file, if the request names one
	Host   string // as community.NormalHost spells it
	// OnlyHere refuses a token that names no server, which any other that saw it could repeat.
	OnlyHere bool
}

// Authenticate checks the Blossom token in an Authorization header, and returns
// it. A token may be used again: it can only repeat what it did.
func Authenticate(header string, req Request, now time.Time) (*protocol.Event, error) {
	token := parseToken(header)
	if token == nil || token.Kind != protocol.KindBlossomAuth || token.Verify() != nil {
		return nil, ErrAuthentication.Because(protocol.CauseBadAuth,
			"It asked to %s a file without a signed Blossom token.", req.Verb)
	}
	if refusal := checkToken(token, req, now); refusal != nil {
		return nil, refusal.By(token.PubKey)
	}
	return token, nil
}

// parseToken takes both alphabets of base64: BUD-11 has one, and older clients the other.
func parseToken(header string) *protocol.Event {
	encoded, found := strings.CutPrefix(header, "Nostr ")
	if !found {
		return nil
	}

	data, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(encoded))
	if err != nil {
		return nil
	}
	token, _ := protocol.ParseEvent(data)
	return token
}

func checkToken(token *protocol.Event, req Request, now time.Time) *protocol.Refusal {
	expiration, _ := strconv.ParseInt(token.Tag("expiration"), 10, 64)
	age := now.Sub(token.CreatedAt.Time())
	servers := token.Values("server")
	namesHost := slices.ContainsFunc(servers, req.isAt)
	namesFile := protocol.IsID(req.SHA256) && slices.Contains(token.Values("x"), req.SHA256)
	switch {
	case strings.TrimSpace(token.Content) == "" || !slices.Equal(token.Values("t"), []string{string(req.Verb)}):
		return ErrAuthentication.Because(protocol.CauseBadAuth,
			"Its Blossom token does not say that it is to %s a file.", req.Verb)
	case age < -maxTokenAhead:
		return ErrAuthentication.ClockOff(token.Time() - now.Unix())
	case expiration <= now.Unix() || age > maxTokenAge:
		return StaleToken(age)
	case len(servers) > 0 && !namesHost:
		return ErrAuthentication.Because(protocol.CauseWrongURL,
			"Its Blossom token is for another server than %s.", req.Host)
	case req.OnlyHere && !namesHost:
		return ErrAuthentication.Because(protocol.CauseBadAuth, "Its Blossom token needs a server tag.")
	case req.Verb != Get && req.SHA256 != "" && !namesFile:
		return ErrOtherFile
	case req.Verb == Get && !namesFile && !namesHost:
		return protocol.Refuse(http.StatusForbidden, "insufficient scope").
			Because(protocol.CauseBadAuth, "Its Blossom token names neither the file nor this server.")
	}
	return nil
}

// isAt reports whether a server tag names the request's host. BUD-11 has a bare name there,
// Buzz's apps add the port, and older clients give a whole URL.
func (r Request) isAt(server string) bool {
	if _, rest, found := strings.Cut(server, "://"); found {
		server = rest
	}

	host, _, _ := strings.Cut(server, "/")
	host = community.NormalHost(host)
	return host == r.Host || strings.Trim(host, "[]") == community.Address{Host: r.Host}.Name()
}
