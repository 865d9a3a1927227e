package auth

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skep-relay/skep/relay/protocol"
)

// Request is what a NIP-98 token must have been signed for.
type Request struct {
	URL          string
	ShownURL     string // stands in for URL in the refusal, if URL is an inner address
	Method       string // "" accepts any method that the token names
	Body         []byte // nil leaves the payload tag unchecked
	NeedsPayload bool
}

// ErrNoToken refuses a request without a NIP-98 header.
var ErrNoToken = protocol.Refuse(http.StatusUnauthorized, "missing Nostr auth").
	Because(protocol.CauseNoAuth, "It called over HTTP without a NIP-98 token.")

// ErrNotBase64 refuses a token that cannot be decoded.
var ErrNotBase64 = badToken("invalid base64 in Nostr auth")

func badToken(format string, args ...any) *protocol.Refusal {
	return protocol.Refuse(http.StatusUnauthorized, format, args...).
		Because(protocol.CauseBadAuth, "Its NIP-98 token is malformed, or was made for another request.")
}

// The doubled prefix is Buzz's.
const failed = "NIP-98: NIP-98 HTTP Auth verification failed: "

// ParseToken decodes an Authorization header, and checks nothing else.
func ParseToken(header string) (*protocol.Event, error) {
	encoded, found := strings.CutPrefix(header, "Nostr ")
	if !found {
		return nil, ErrNoToken
	}

	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, ErrNotBase64
	}
	if !utf8.Valid(data) {
		return nil, badToken("invalid UTF-8 in Nostr auth")
	}

	token, err := protocol.ParseEvent(data)
	if err != nil {
		return nil, badToken("invalid NIP-98 event JSON")
	}
	return token, nil
}

// VerifyToken checks a NIP-98 token against the request that it came with. The
// caller marks it used afterwards, so that a forgery cannot burn a real id.
func VerifyToken(token *protocol.Event, req Request, now time.Time) error {
	payload := token.Tag("payload")
	switch {
	case req.NeedsPayload && payload == "":
		return badToken("NIP-98: missing payload tag")
	case token.Kind != protocol.KindHTTPAuth:
		return badToken(failed+"expected kind %d, got %d", protocol.KindHTTPAuth, token.Kind)
	case token.Verify() != nil:
		return badToken(failed + "invalid Schnorr signature")
	}

	if refusal := checkClaims(token, req, now); refusal != nil {
		return refusal.By(token.PubKey)
	}
	return nil
}

func checkClaims(token *protocol.Event, req Request, now time.Time) *protocol.Refusal {
	if seconds, tooFar := skew(token, now); tooFar {
		return badToken(failed+"event timestamp outside ±60s window (delta: %ds)", max(seconds, -seconds)).
			ClockOff(seconds)
	}

	signed, hasURL := token.Lookup("u")
	method, hasMethod := token.Lookup("method")
	payload := token.Tag("payload")
	switch {
	case !hasURL:
		return badToken(failed + "missing `u` tag")
	case !sameURL(signed, req.URL, false):
		refusal := badToken(failed+"URL mismatch: event has `%s`, expected `%s`", signed, cmp.Or(req.ShownURL, req.URL))
		return blameURL(refusal, signed, req.URL)
	case !hasMethod:
		return badToken(failed + "missing `method` tag")
	case req.Method != "" && !strings.EqualFold(method, req.Method):
		return badToken(failed+"method mismatch: event has `%s`, expected `%s`", method, req.Method)
	case req.Body != nil && payload != "" && payload != payloadHash(req.Body):
		return badToken(failed + "payload tag SHA-256 mismatch: request body does not match signed hash")
	}
	return nil
}

func payloadHash(body []byte) string {
	sum := sha256.Sum256(body)
	return hex.EncodeToString(sum[:])
}

// Token returns what a client signs for one request. The nonce keeps two equal
// requests in one second from looking like a replay.
func Token(method, url string, body []byte) protocol.Draft {
	tags := protocol.Tags{{"u", url}, {"method", method}, {"nonce", rand.Text()}}
	if body != nil {
		tags = append(tags, protocol.Tag{"payload", payloadHash(body)})
	}
	return protocol.Draft{Kind: protocol.KindHTTPAuth, Tags: tags}
}

// Header returns the Authorization header that carries a signed token.
func Header(token *protocol.Event) string {
	return "Nostr " + base64.StdEncoding.EncodeToString(token.Raw)
}
