package ingest

import (
	"github.com/skep-relay/skep/relay/base/auth"
	"github.com/skep-relay/skep/relay/feature/workflow"
)

// WorkflowRules returns the rules for workflows and their runs.
func (tx *Tx) WorkflowRules() workflow.Rules {
	return workflow.Rules{
		Act: tx.Act, Store: tx.Workflows, Messages: tx.MessageRules(), Membership: tx.Membership(),
		Publisher: tx, Runtime: tx.pipeline.Workflows,
	}
}

// workflowKinds are the commands that save, start and approve workflows. Their
// rules find the channel, and ask for more than access to it.
func workflowKinds() []kind {
	command := func(method func(workflow.Rules) error, kinds ...int) kind {
		return kind{
			Kinds: kinds, Scope: auth.MessagesWrite, Keep: storedQuietly, Command: using((*Tx).WorkflowRules, method),
		}
	}
	return []kind{
		command(workflow.Rules.Save, workflow.KindDefinition),
		command(workflow.Rules.Trigger, workflow.KindTrigger),
		command(workflow.Rules.Answer, workflow.KindGrant, workflow.KindDeny),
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

// retract carries out kind 5, which may also address a workflow by its name.
func retract(tx *Tx) error {
	if err := tx.MessageRules().Retract(); err != nil {
		return err
	}
	return tx.WorkflowRules().RetractByName()
}
