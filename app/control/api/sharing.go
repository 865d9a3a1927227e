package api

import (
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/app/reach"
	"github.com/skep-relay/skep/app/reach/lan"
)

var (
	// GetSharing looks at the computer's networks, and says on which the relay is shared.
	GetSharing = declare[None, Sharing]("GET /sharing")

	// Share turns sharing on or off for a network, now and whenever the computer is back on it.
	Share = declare[ShareAnswer, Sharing]("PUT /sharing")

	// TestAddress calls one of the relay's addresses, or given none the public URL, as a client would. A
	// refusal says at which step it does not lead back here.
	TestAddress = declare[Address, doctor.Reach]("POST /sharing/test")

	// ListHosts lists the community's addresses, the widest reach first.
	ListHosts = declare[None, []Host]("GET /hosts")

	// AddHost adds an address, and returns them all.
	AddHost = declare[NewHost, []Host]("POST /hosts")

	// RemoveHost removes an address.
	RemoveHost = declare[ByHost, None]("DELETE /hosts/{host}")

	// ChooseReach says who can reach the relay. Turning Tailscale or a domain on or off reopens it.
	ChooseReach = declare[ReachChoice, Sharing]("PUT /sharing/reach")

	// GetSecureAddresses says how far Tailscale and the domain have come.
	GetSecureAddresses = declare[None, SecureAddresses]("GET /sharing/anywhere")
)

// Sharing is where the relay is shared or, while it is stopped, where it will be.
type Sharing struct {
	lan.State
	SecureAddresses
	// Reach is the widest of the three choices that is in force.
	Reach Audience `json:"reach"`
	// TailnetOnly is the setting that keeps Tailscale's address from the internet.
	TailnetOnly bool `json:"tailnet_only"`
	// Everywhere is the setting lan, which outranks the answer for each network.
	Everywhere bool `json:"everywhere"`
	// ListensWidely means that the setting listen lets others connect, shared or not.
	ListensWidely bool `json:"listens_widely"`
	// Encrypted means that the relay serves TLS itself.
	Encrypted bool   `json:"encrypted"`
	KeepAwake bool   `json:"keep_awake"`
	Port      uint16 `json:"port"`
	// URL is the community's preferred address.
	URL string `json:"url"`
}

// ShareAnswer says whether to share on a network.
type ShareAnswer struct {
	// Network is an interface or a network's ID, or "" for this network.
	Network string `json:"network"`
	Shared  bool   `json:"shared"`
}

// Host is an address that a community answers to.
type Host struct {
	Host string `json:"host"`
	URL  string `json:"url"`
	// Preferred marks the one that links use.
	Preferred bool `json:"preferred"`
	// Automatic marks one that follows from the settings, and cannot be removed here.
	Automatic bool `json:"automatic"`
}

// NewHost is an address to add, or a known one to prefer.
type NewHost struct {
	URL       string `json:"url"`
	Preferred bool   `json:"preferred"`
}

// Address is a URL to test.
type Address struct {
	URL string `json:"url"`
}

// ByHost names an address, as a host or a URL.
type ByHost struct {
	Host string `json:"-" path:"host"`
}

// Audience is who can reach the relay.
type Audience string

// The three choices.
const (
	ThisComputer Audience = "computer"
	ThisNetwork  Audience = "network"
	Anywhere     Audience = "anywhere"
)

// ReachChoice is who is to reach the relay. Anywhere leaves sharing on this network as it is.
type ReachChoice struct {
	Reach Audience `json:"reach"`
	// Network is for the choice network: an interface or a network's ID, or "" for this network.
	Network string `json:"network"`
	// TailnetOnly is for the choice anywhere: it keeps the address to the operator's tailnet.
	TailnetOnly bool `json:"tailnet_only"`
	// EvenIfOpen is the yes without which an open relay is not put on the internet.
	EvenIfOpen bool `json:"even_if_open"`
}

// SecureAddresses are the ways in from the internet. One that is off is null.
type SecureAddresses struct {
	Tailscale *reach.State `json:"tailscale"`
	Domain    *reach.State `json:"domain"`
}
