package channel

import (
	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/protocol"
)

// GeneralName is the name of a community's first channel. Buzz Desktop makes one of
// its own unless it finds an open stream of this name.
const GeneralName = "general"

// General is a community's first channel, which the host key looks after.
type General struct {
	Store         Store
	CommunityUUID string
	AsHost        func(protocol.Draft) (*protocol.Event, string, error)
}

// id follows from the community's own. A deleted channel's id stays taken, so the
// channel is made once, whatever becomes of it.
func (g General) id() string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("skep:general:"+g.CommunityUUID)).String()
}

// Create makes the channel, unless the community has had it.
func (g General) Create() error {
	had, err := g.Store.Get(g.id())
	if err != nil {
		return err
	}
	if had != nil {
		return nil
	}

	_, _, err = g.AsHost(protocol.Draft{Kind: protocol.KindCreateChannel, Tags: protocol.Tags{
		{"h", g.id()},
		{"name", GeneralName},
		{"about", "Where everyone meets."},
		{"visibility", "open"},
		{"channel_type", string(Stream)},
	}})
	return err
}

// AddOwner makes a key an owner of the channel, while that is open and in use.
func (g General) AddOwner(key string) error {
	c, err := Live(g.Store, g.id())
	if err != nil {
		return err
	}
	if c == nil || c.Archived || c.Private {
		return nil
	}

	_, _, err = g.AsHost(protocol.Draft{Kind: protocol.KindPutUser, Tags: protocol.Tags{
		{"h", c.ID}, {"p", key}, {"role", string(Owner)},
	}})
	return err
}
