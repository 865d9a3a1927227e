package git

import (
	"errors"
	"net/http"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// ErrNotFound is also the answer to a key that may not read, so that it learns nothing.
var ErrNotFound = protocol.Refuse(http.StatusNotFound, "repository not found")

// Access decides who may use a repository, as of one transaction.
type Access struct {
	Store     Store
	Events    history.Store
	Channels  channel.Store
	Standings member.Store
}

// Open returns a repository that key may read, and what it may push there. To
// read takes membership of the repository's channel, even for the repository's owner
// and even if the channel is open.
func (a Access) Open(key, owner, name string) (*Repository, Policy, error) {
	repo, err := owned(a.Store, owner, name)
	if err != nil {
		return nil, Policy{}, err
	}
	if repo == nil {
		return nil, Policy{}, ErrNotFound
	}

	announcement, err := repo.Announcement(a.Events)
	switch {
	case err != nil:
		return nil, Policy{}, err
	case announcement != nil && announcement.Channel != "":
		policy, err := a.policy(key, announcement)
		return repo, policy, err
	case announcement != nil && key == owner:
		// Buzz's clients look for the start of this text, and for its token.
		return nil, Policy{}, protocol.Refuse(http.StatusNotFound,
			"run: buzz repos bind --id %s --channel <channel-uuid> "+
				"(no_channel_binding: repository has no channel binding)", name)
	case announcement != nil:
		return nil, Policy{}, ErrNotFound.Because(protocol.CauseForbidden,
			"It asked for the repository %s, which its owner has not bound to a channel.", name)
	}
	return nil, Policy{}, ErrNotFound
}

var channelRoles = map[channel.Role]Role{
	channel.Owner: Owner, channel.Admin: Admin, channel.Plain: Member, channel.Bot: Member, channel.Guest: Guest,
}

func (a Access) policy(key string, announcement *history.Entry) (p Policy, err error) {
	home, err := channel.Live(a.Channels, announcement.Channel)
	if err != nil {
		return p, err
	}
	if home == nil {
		return p, ErrNotFound
	}

	role, err := a.Channels.Role(home.ID, key)
	if err != nil {
		return p, err
	}
	if role == channel.None {
		name, _ := announcement.Slot()
		return p, ErrNotFound.By(key).About(home.ID).
			Because(protocol.CauseNotInChannel,
				"It asked for the repository %s, but is not a member of its channel.", name)
	}

	err = channel.CheckGuests(a.Channels, home, key)
	if protocol.AsRefusal(err) != nil {
		return p, ErrNotFound.By(key).About(home.ID).
			Because(protocol.CauseNotInChannel,
				"It asked for a repository whose channel its owner, a guest, is not in.")
	}
	if err != nil {
		return p, err
	}

	author, err := member.Latest(a.Standings, announcement.PubKey)
	if err != nil {
		return p, err
	}
	p.role = channelRoles[role]
	if key == author.Key || key == author.Owner {
		p.role = Owner
	}
	if p.protections, err = parseProtections(announcement.Event); err != nil {
		p.barred = errors.New("malformed protection rules")
	}
	if home.Archived {
		p.barred = errors.New("channel is archived (read-only)")
	}
	return p, nil
}
