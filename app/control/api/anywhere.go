package api

import "github.com/skep-relay/skep/app/reach"

var (
	// ChooseReach says who can reach the relay. Turning Tailscale or a domain on or off reopens it.
	ChooseReach = declare[ReachChoice, Sharing]("PUT /sharing/reach")

	// GetSecureAddresses says how far Tailscale and the domain have come.
	GetSecureAddresses = declare[None, SecureAddresses]("GET /sharing/anywhere")
)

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
