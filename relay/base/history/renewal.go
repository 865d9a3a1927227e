package history

// Renewal says that one of the relay's lists must be signed again, because a client may
// hold an outdated version that is dated no earlier than the present one.
type Renewal struct {
	Kind  int
	D     string
	DueAt int64 // the first second that is later than every such version
}

// List names the roster, or the list of a channel's members.
type List struct {
	Kind    int
	Channel string
}

// ShortList is the most members for which a list is signed in the write that adds one. Signing costs
// as much as the list is long, so a longer one is marked as outdated, and signed once for many additions.
const ShortList = 100

// Renewals keeps a community's renewals, at most one for a list.
type Renewals interface {
	// Put adds a renewal, unless the list has one that is due later.
	Put(r Renewal) error
	// Due returns some of those that are due by now.
	Due(now int64, most int) ([]Renewal, error)
	Drop(r Renewal) error

	// Outdate marks a list as lacking members.
	Outdate(list List) error
	// Outdated returns the lists that are marked.
	Outdated() ([]List, error)
	ClearOutdated() error
}
