package store

// Upgrade is work on stored events that a migration has left to the relay.
type Upgrade struct {
	Name string
	Seq  int64 // of the last event that it has visited
}

// Upgrades keeps a community's unfinished upgrades.
type Upgrades interface {
	// Pending returns one of them, or nil.
	Pending() (*Upgrade, error)
	// Advance returns the ids of the next events for an upgrade, in the order of storing,
	// and notes them as visited. If there are none, the upgrade is finished.
	Advance(upgrade Upgrade, most int) ([]string, error)
}
