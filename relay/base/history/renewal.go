package history

// Renewal says that one of the relay's lists must be signed again, because a client may
// hold an outdated version that is dated no earlier than the present one.
type Renewal struct {
	Kind  int
	D     string
	DueAt int64 // the first second that is later than every such version
}

// Renewals keeps a community's renewals, at most one for a list.
type Renewals interface {
	// Put adds a renewal, unless the list has one that is due later.
	Put(r Renewal) error
	// Due returns some of those that are due by now.
	Due(now int64, most int) ([]Renewal, error)
	Drop(r Renewal) error
}
