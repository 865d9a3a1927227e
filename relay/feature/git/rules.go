package git

import (
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rules changes repositories within one write.
type Rules struct {
	*act.Act
	Store      Store
	Events     history.Store
	Membership member.Membership
}

// PlaceAnnouncement puts a kind 30617 in the channel that its first buzz-channel
// tag binds it to. Without that tag it is global.
func (r Rules) PlaceAnnouncement() error {
	bindings := r.Event.Named("buzz-channel")
	if len(bindings) == 0 {
		return nil
	}
	if len(bindings[0]) > 1 {
		r.Event.Channel = protocol.ChannelID(bindings[0][1])
	}
	if r.Event.Channel == "" {
		return protocol.Invalid("the buzz-channel tag must hold a channel's UUID")
	}
	return nil
}

// Announce carries out kind 30617: it creates a repository, or binds it anew.
func (r Rules) Announce() error {
	name, _ := r.Event.Slot()
	if !ValidName(name) {
		return protocol.Invalid(
			"a repository's name is 1 to 64 of A-Z a-z 0-9 . _ - with no dot first and no two in a row")
	}

	repo, err := r.Store.ByName(name)
	switch {
	case err != nil:
		return err
	case repo == nil:
		return r.create(name)
	case repo.Owner != r.Event.PubKey:
		return protocol.Invalid("the repository name %q is taken in this community", name)
	}
	return r.bind(repo)
}

func (r Rules) create(name string) error {
	if err := r.checkRoom(r.Event.PubKey); err != nil {
		return err
	}

	repo := &Repository{ID: uuid.NewString(), Name: name, Owner: r.Event.PubKey, CreatedAt: r.Now.Unix()}
	r.Audit("repository_created", name, audit.Fields{})
	if err := r.Store.Put(repo); err != nil {
		return err
	}

	if err := r.bind(repo); err != nil {
		return err
	}
	r.emitState(repo, State{Head: DefaultBranch})
	return nil
}

// bind takes the repository and its events to the announcement's channel, if that is a new one.
func (r Rules) bind(repo *Repository) error {
	to := r.Event.Channel
	if to == "" || to == repo.Channel {
		return nil
	}
	if err := r.moveEvents(repo, to); err != nil {
		return err
	}
	repo.Channel = to
	r.Audit("repository_bound", repo.Name, audit.Fields{Channel: to})
	return r.Store.Put(repo)
}

// ApplyDeletion deletes the repository of an announcement that is being deleted.
func (r Rules) ApplyDeletion(announcement *protocol.Event) error {
	name, _ := announcement.Slot()
	repo, err := owned(r.Store, announcement.PubKey, name)
	if repo == nil {
		return err
	}
	return r.remove(repo)
}

// Delete deletes a repository and its announcement. It asks for no permission.
func (r Rules) Delete(name string) error {
	repo, err := Named(r.Store, name)
	if err != nil {
		return err
	}
	if repo == nil {
		return protocol.Refuse(http.StatusNotFound, "there is no repository named %q", name)
	}
	if err := r.erase(protocol.KindRepository, repo.Owner, name); err != nil {
		return err
	}
	return r.remove(repo)
}

// remove frees the name at once, and leaves the folder to whoever reads Store.Deleted.
func (r Rules) remove(repo *Repository) error {
	repo.Deleted = true
	r.Audit("repository_deleted", repo.Name, audit.Fields{Target: repo.Owner})
	if err := r.erase(protocol.KindRepositoryState, r.RelayKey, repo.Name); err != nil {
		return err
	}
	return r.Store.Put(repo)
}

func (r Rules) erase(kind int, author, name string) error {
	entry, err := history.Current(r.Events, kind, author, name)
	if entry == nil {
		return err
	}
	return r.Events.Delete(entry)
}

// State is what a repository's ref-state event tells.
type State struct {
	Refs Refs
	// Head is the full name of the default branch, which need not exist.
	Head string
}

// Pushed announces the state that the actor's push left a repository in, unless
// it has been deleted meanwhile.
func (r Rules) Pushed(pushed *Repository, state State) error {
	repo, err := r.Store.ByName(pushed.Name)
	if repo == nil || repo.ID != pushed.ID {
		return err
	}
	repo.PushedAt = r.Now.Unix()
	r.emitState(repo, state)
	return r.Store.Put(repo)
}

func (r Rules) emitState(repo *Repository, state State) {
	tags := protocol.Tags{{"d", repo.Name}}
	for _, name := range state.Refs.Names() {
		if strings.HasPrefix(name, branchPrefix) || strings.HasPrefix(name, tagPrefix) {
			tags = append(tags, protocol.Tag{name, state.Refs[name]})
		}
	}
	tags = append(tags, protocol.Tag{"HEAD", "ref: " + state.Head}, protocol.Tag{"p", r.Actor})
	r.Emit(act.Draft{Draft: protocol.Draft{Kind: protocol.KindRepositoryState, Tags: tags}, Channel: repo.Channel})
}
