package workflow

import (
	"github.com/skep-relay/skep/relay/feature/channel"
	"github.com/skep-relay/skep/relay/feature/member"
)

// Depart gives a key's successor its workflows, and the approvals that wait for it.
// Without one they stay, and stop for want of authority.
func (r Rules) Depart(gone member.Standing) error {
	if gone.Successor == "" {
		return nil
	}

	all, err := r.Store.All()
	if err != nil {
		return err
	}

	for _, w := range all {
		c, err := channel.Live(r.Messages.Store, w.Channel)
		if err != nil {
			return err
		}
		if c != nil && c.Type == channel.DM { // where the successor is not a member
			continue
		}

		if w.Owner == gone.Key {
			w.Owner = gone.Successor
			if err := r.Store.Put(&w); err != nil {
				return err
			}
		}

		if err := r.moveApprovals(&w, gone); err != nil {
			return err
		}
	}

	return nil
}

// moveApprovals asks the successor anew, as only the key that was asked can read a request.
func (r Rules) moveApprovals(w *Workflow, gone member.Standing) error {
	waiting, err := r.Store.Waiting(w.ID)
	if err != nil {
		return err
	}

	for _, listed := range waiting {
		if listed.Approval == nil || listed.Approval.Approver != gone.Key {
			continue
		}

		run, err := r.Store.Run(listed.ID)
		if err != nil {
			return err
		}

		run.Approval.Approver = gone.Successor
		j := job{Rules: r, w: w, run: run}
		if err := j.ask(); err != nil {
			return err
		}
	}

	return nil
}
