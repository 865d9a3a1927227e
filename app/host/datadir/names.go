package datadir

// Where in a data folder the relay's data is.
const (
	DatabaseFile = "skep.db"
	FilesFolder  = "files"
	GitFolder    = "git"
	// SetAsideFolder has a folder for what each swap replaced.
	SetAsideFolder = "set-aside"
	// AddressesFile has, encrypted, the Tailscale node's state and the certificates.
	AddressesFile = "addresses.sealed"
	// TailscaleFolder has what the node keeps that is no secret.
	TailscaleFolder = "tailscale"
)
