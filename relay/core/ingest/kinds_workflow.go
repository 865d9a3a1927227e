package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/workflow"
	"github.com/skep-relay/skep/relay/protocol"
)

// workflowKinds are the commands that save, start and approve workflows. Their
// rules find the channel, and ask for more than access to it.
func workflowKinds() []kind {
	command := func(method func(workflow.Rules) error, kinds ...int) kind {
		return kind{
			Kinds: kinds, Scope: auth.MessagesWrite, Keep: storedQuietly, Command: using((*Tx).WorkflowRules, method),
		}
	}
	return []kind{
		command(workflow.Rules.Save, protocol.KindWorkflow),
		command(workflow.Rules.Trigger, protocol.KindTriggerWorkflow),
		command(workflow.Rules.Answer, protocol.KindGrantApproval, protocol.KindDenyApproval),
		{Kinds: workflow.RunKinds, Refusal: errRelayOnly},
	}
}

// followErasures ends the workflows whose definitions this write erased, by whatever means.
func (tx *Tx) followErasures() error {
	for _, entry := range tx.Erased {
		if err := tx.WorkflowRules().Forget(entry); err != nil {
			return err
		}
	}
	return nil
}

// applyDeletion carries out kind 5, which may also address a workflow by its name.
func applyDeletion(tx *Tx) error {
	if err := tx.MessageRules().ApplyDeletion(); err != nil {
		return err
	}
	return tx.WorkflowRules().DeleteByName()
}

// noticeWorkflows offers the event to its channel's workflows, unless some in that channel may
// not read it: a workflow could repeat it to them.
func (tx *Tx) noticeWorkflows() error {
	if tx.Event.Audience != protocol.Everyone {
		return nil
	}

	for _, id := range tx.Event.Cited {
		if open, err := tx.openToChannel(id); !open {
			return err
		}
	}

	return tx.WorkflowRules().Notice()
}

// openToChannel reports whether a channel is open, also to each guest in the event's channel.
func (tx *Tx) openToChannel(id string) (bool, error) {
	if c, err := tx.Channels.Get(id); c == nil || c.Private {
		return false, err
	}

	guests, err := tx.Channels.GuestsIn(tx.Event.Channel)
	if err != nil {
		return false, err
	}

	for _, guest := range guests {
		if reads, err := channel.MayReadPointers(tx.Channels, id, guest); !reads {
			return false, err
		}
	}
	return true, nil
}
