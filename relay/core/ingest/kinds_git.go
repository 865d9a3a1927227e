package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/protocol"
)

// gitKinds are NIP-34's, and projects.
func gitKinds() []kind {
	do := func(method func(git.Rules) error) rule { return using((*Tx).GitRules, method) }
	return []kind{
		{
			Kinds: []int{protocol.KindRepository}, Scope: auth.ReposWrite, Place: do(git.Rules.PlaceAnnouncement),
			Check: func(tx *Tx) error { return git.CheckProtections(tx.Event.Event) }, Command: do(git.Rules.Announce),
		},
		{Kinds: []int{protocol.KindRepositoryState}, Scope: auth.ReposWrite, Place: do(git.Rules.PlaceState)},
		{
			Kinds: []int{protocol.KindProject}, Scope: auth.ReposWrite, Unconfined: true,
			Check: func(tx *Tx) error { return git.CheckProject(tx.Event.Event) },
		},
		{Kinds: git.WorkKinds, Scope: auth.MessagesWrite, Place: withRepositoryIfAny},
	}
}

func withRepositoryIfAny(tx *Tx) error {
	if err := tx.GitRules().Place(); err != nil {
		return err
	}
	return orInOwnPrivateChannel(tx)
}

func inNamedChannelOrWithRepository(tx *Tx) error {
	if tx.Event.NamedChannel() != "" {
		return inNamedChannel(tx)
	}
	return withRepositoryIfAny(tx)
}

// deleteRepositories deletes the repositories of the announcements that a kind 5 is about to delete.
func deleteRepositories(tx *Tx) error {
	deletion, err := tx.MessageRules().Deletion()
	if err != nil {
		return err
	}

	for _, target := range deletion.Targets {
		if target.Kind != protocol.KindRepository {
			continue
		}
		if err := tx.deleteRepository(target.Event); err != nil {
			return err
		}
	}
	return nil
}

// deleteRepository takes the scope that it took to create one.
func (tx *Tx) deleteRepository(announcement *protocol.Event) error {
	if !tx.Operator {
		pass, err := tx.Membership().Screen(auth.Identity{Key: tx.Actor})
		if err != nil {
			return err
		}
		if err := pass.Require(auth.ReposWrite); err != nil {
			return err
		}
	}

	return tx.GitRules().ApplyDeletion(announcement)
}
