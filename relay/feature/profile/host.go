package profile

import (
	"strings"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// ThisComputer is what the operator knows the host key as.
const ThisComputer = "This computer"

// NamesHost reports whether the operator means the host key by a name. No member can take those names from it.
func NamesHost(name string) bool {
	name = strings.TrimSpace(name)
	return strings.EqualFold(name, ThisComputer) || strings.EqualFold(name, "host")
}

// FindOrHost is Find, and also knows the host key's names.
func FindOrHost(events history.Store, members member.Store, hostKey, nameOrKey string) (string, error) {
	if NamesHost(nameOrKey) {
		return hostKey, nil
	}
	return Find(events, members, nameOrKey)
}

// IsChosenName reports whether the operator means a key by a name that its holder chose, as anyone may choose any.
func IsChosenName(nameOrKey string) bool {
	_, notAKey := protocol.ParseKey(nameOrKey)
	return notAKey != nil && !NamesHost(nameOrKey)
}
