package api

// ListHostDependents says what would stop working without an address.
var ListHostDependents = declare[ByHost, HostDependents]("GET /hosts/{host}/dependents")

// HostDependents is what is known to rest on an address.
type HostDependents struct {
	// Connected are the members who use it now, on this replica.
	Connected []Person `json:"connected"`
	// Invites has the label, or else the id, of each open invite whose link names it.
	Invites []string `json:"invites"`
	// Files counts the messages whose files are named under it. Skep's chat still shows those.
	Files int `json:"files"`
	// Preferred is whether new links name it.
	Preferred bool `json:"preferred"`
}
