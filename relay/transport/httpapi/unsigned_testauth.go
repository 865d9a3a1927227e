//go:build testauth

package httpapi

import (
	"net/http"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// unsignedKey believes a loopback caller's X-Pubkey header, as Buzz's end-to-end
// tests require. Never ship a build with this tag.
func unsignedKey(c *call) (string, error) {
	key := strings.ToLower(c.r.Header.Get("X-Pubkey"))
	if key == "" || !c.Peer.IsLoopback() {
		return "", nil
	}
	if !protocol.IsID(key) {
		return "", protocol.Refuse(http.StatusUnauthorized, "invalid X-Pubkey hex")
	}
	return key, nil
}
