package git

import (
	"cmp"
	"slices"

	"github.com/skep-relay/skep/relay/base/history"
	"github.com/skep-relay/skep/relay/protocol"
)

// Events about a repository carry no h tag. They are kept in its channel all the
// same, so that those of a private channel's repository are private too.

var (
	// topicKinds open a discussion in a repository.
	topicKinds = []int{protocol.KindPatch, protocol.KindPullRequest, protocol.KindIssue}
	// WorkKinds are NIP-34's patches, pull requests, issues and their statuses.
	WorkKinds = append([]int{
		protocol.KindPullRequestUpdate, protocol.KindStatusOpen, protocol.KindStatusMerged,
		protocol.KindStatusClosed, protocol.KindStatusDraft,
	}, topicKinds...)
	// placedKinds add what people say about those. Buzz Desktop comments with notes.
	placedKinds = append([]int{protocol.KindNote, protocol.KindComment, protocol.KindReaction}, WorkKinds...)
)

// LooksGlobal reports whether an event is one that only its repository can have put
// in a channel. Clients ask for those without naming the channel.
func LooksGlobal(e *protocol.Event) bool {
	switch e.Kind {
	case protocol.KindRepository, protocol.KindRepositoryState, protocol.KindNote:
		return true
	case protocol.KindComment:
		return e.NamedChannel() == ""
	}
	return slices.Contains(WorkKinds, e.Kind)
}

// Place puts an event in the channel of the repository that it is about: the
// first that it names, or else that of the patch or issue that it answers.
// Any other event stays where it is.
func (r Rules) Place() error {
	for _, address := range r.Event.Values("a") {
		if owner, name, ok := parseAddress(address); ok {
			repo, err := owned(r.Store, owner, name)
			if err != nil {
				return err
			}
			if repo != nil && repo.Channel != "" {
				r.Event.Channel = repo.Channel
				return nil
			}
		}
	}

	root := cmp.Or(r.Event.Tag("E"), r.Event.Tag("e"))
	if !protocol.IsID(root) {
		return nil
	}
	topic, err := r.Events.Get(root)
	if topic != nil && slices.Contains(topicKinds, topic.Kind) {
		r.Event.Channel = topic.Channel
	}
	return err
}

// PlaceState is Place for a client's own kind 30618, which names a repository by d.
func (r Rules) PlaceState() error {
	name, _ := r.Event.Slot()
	repo, err := Named(r.Store, name)
	if err != nil {
		return err
	}
	if repo != nil {
		r.Event.Channel = repo.Channel
	}
	return nil
}

// moveEvents takes the events that were placed with a repository to another channel.
func (r Rules) moveEvents(repo *Repository, to string) error {
	var move func(*history.Entry) error
	move = func(e *history.Entry) error {
		if e.Channel != repo.Channel || !LooksGlobal(e.Event) && e.Kind != protocol.KindReaction {
			return nil
		}
		if err := r.Store.MoveEvent(e, to); err != nil {
			return err
		}
		if !slices.Contains(topicKinds, e.Kind) {
			return nil
		}
		if err := r.eachTagged(placedKinds, "e", e.ID, move); err != nil {
			return err
		}
		return r.eachTagged(placedKinds, "E", e.ID, move)
	}

	if err := r.eachTagged([]int{protocol.KindRepositoryState}, "d", repo.Name, move); err != nil {
		return err
	}
	return r.eachTagged(placedKinds, "a", protocol.Address(protocol.KindRepository, repo.Owner, repo.Name), move)
}

// eachTagged visits the events of some kinds that have a tag, a page at a time.
func (r Rules) eachTagged(kinds []int, letter, value string, visit func(*history.Entry) error) error {
	q := history.Query{Filter: protocol.Tagged(letter, value, kinds...), Max: 200}
	for {
		hits, err := r.Events.Find(q)
		for _, hit := range hits {
			entry, err := r.Events.Get(hit.ID)
			if entry != nil {
				err = visit(entry)
			}
			if err != nil {
				return err
			}
			q.After = &hit.Position
		}
		if len(hits) < q.Max {
			return err
		}
	}
}
