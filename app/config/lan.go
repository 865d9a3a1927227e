package config

import (
	"errors"
	"regexp"
	"strings"
)

// How the relay is shared on the local network. The switch for one network is no
// setting: app/reach/lan remembers it.
var (
	LAN = Define(Setting[bool]{
		Name: "lan", Live: true, Local: true, Parse: Bool,
		Help: "Share on every network that this computer joins, without asking.",
	})
	LANName = Define(Setting[string]{
		Name: "lan-name", Live: true, Local: true, Parse: parseLocalName,
		Help: "The .local name to answer to while shared, in place of one that Skep makes up.",
	})
	KeepAwake = Define(Setting[bool]{
		Name: "keep-awake", Live: true, Local: true, Parse: Bool,
		Help: "Keep this computer from sleeping while it is shared and plugged in.",
	})
)

// localName leaves room in a DNS label for the number that tells twins apart.
var localName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,58}[a-z0-9])?$`)

func parseLocalName(text string) (string, error) {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(text), "."), ".local")
	if !localName.MatchString(name) {
		return "", errors.New("must be at most 60 letters, digits and inner hyphens, like hive or hive.local")
	}
	return name, nil
}
