// Package auth proves who a caller is: NIP-42 on a socket, NIP-98 over HTTP, and
// NIP-OA for an agent's owner. Whether that caller may come in is package
// member's to say.
package auth

import (
	"net/url"
	"strings"
	"time"

	"github.com/skep-relay/skep/relay/protocol"
)

// Tolerance is how far a proof's time may be from the relay's, either way.
const Tolerance = 60 * time.Second

// Identity is a key whose holder has proved it, and the owner's tag that they showed.
type Identity struct {
	Key         string
	Attestation *Attestation // nil unless a tag was shown and its signature holds
	TagFault    error        // why a tag that was shown counts for nothing
}

// Identify joins a proven key with the NIP-OA tag that came with it, if any. A
// bad tag is no error, since the key may be a member in its own right.
func Identify(key string, tag protocol.Tag) Identity {
	id := Identity{Key: key}
	if tag != nil {
		id.Attestation, id.TagFault = VerifyAttestation(key, tag)
	}
	return id
}

// OwnerTag returns an event's auth tag. Two count as none.
func OwnerTag(e *protocol.Event) protocol.Tag {
	if tags := e.Named("auth"); len(tags) == 1 {
		return tags[0]
	}
	return nil
}

// skew returns how many seconds an event's time is ahead of now, and whether
// that is too far either way.
func skew(e *protocol.Event, now time.Time) (seconds int64, tooFar bool) {
	seconds = e.Time() - now.Unix()
	return seconds, max(seconds, -seconds) > int64(Tolerance/time.Second)
}

// blameURL leaves out all of a signed URL but its origin: the rest is the
// caller's text, and could hold an invite code.
func blameURL(refusal *protocol.Refusal, signed, arrived string) *protocol.Refusal {
	from, to := origin(signed), origin(arrived)
	if from == to {
		return refusal.Because(protocol.CauseWrongURL, "It signed for another path than the one it called on %s.", to)
	}
	// A proxy that ends TLS changes the scheme alone, which adding the signed address cures.
	if scheme, host, _ := strings.Cut(from, "://"); defaultPorts[scheme] == "443" && strings.HasSuffix(to, "://"+host) {
		refusal = refusal.About(from)
	}
	return refusal.Because(protocol.CauseWrongURL, "It signed for %.200s but arrived at %s.", from, to)
}

func origin(text string) string {
	u, err := url.Parse(text)
	if err != nil {
		return "something that is not a URL"
	}
	if u.Host == "" {
		return "something that is not a URL"
	}
	return u.Scheme + "://" + u.Host
}

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}

// sameURL compares two URLs, ignoring the case of scheme and host, a default
// port, and slashes that end the path.
func sameURL(a, b string, foldLoopback bool) bool {
	return normalURL(a, foldLoopback) == normalURL(b, foldLoopback)
}

func normalURL(text string, foldLoopback bool) string {
	u, err := url.Parse(text)
	if err != nil {
		return text
	}
	if u.User != nil {
		return text
	}

	host, port := strings.ToLower(u.Hostname()), u.Port()
	if foldLoopback && (host == "localhost" || host == "::1") {
		host = "127.0.0.1"
	}
	if port == "" {
		port = defaultPorts[u.Scheme]
	}
	return u.Scheme + "://[" + host + "]:" + port + strings.TrimRight(u.EscapedPath(), "/") + "?" + u.RawQuery
}
