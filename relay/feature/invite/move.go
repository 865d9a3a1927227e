package invite

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/skep-relay/skep/relay/protocol"
)

// CommunityID returns the id in what an operator pasted: a UUID, or a v1 code or its link.
func (s Seal) CommunityID(pasted string) (string, error) {
	code := strings.TrimSpace(pasted)
	if id := protocol.ChannelID(code); id != "" {
		return id, nil
	}

	if link, err := url.Parse(code); err == nil {
		code = path.Base(link.Path)
		if link.Query().Has("code") {
			code = link.Query().Get("code")
		}
	}
	if strings.HasPrefix(code, codePrefix) {
		return "", protocol.Refuse(http.StatusBadRequest,
			"a v2 invite names no community, and only works on the relay that made it: give a UUID or a v1 invite")
	}

	content, ok := s.open(code, maxV1Code)
	id := protocol.ChannelID(content.Subject)
	if !ok || id == "" {
		return "", protocol.Refuse(http.StatusBadRequest,
			"that is neither a UUID nor an invite made with this relay's key: is BUZZ_RELAY_PRIVATE_KEY the same?")
	}
	return id, nil
}
