package workflow

import (
	"cmp"
	"slices"
)

// Control is what can start a workflow, or move its runs on.
type Control struct {
	Runs         bool   // it is neither disabled nor suspended
	SecretHash   string // "" unless it is a webhook
	SealedSecret string
	Approvals    []string // the ids of the runs that wait for one
}

// Controls returns that of each workflow, by id.
func Controls(store Store) (map[string]Control, error) {
	all, err := store.All()
	if err != nil {
		return nil, err
	}

	byID := map[string]Control{}
	for _, w := range all {
		waiting, err := store.Waiting(w.ID)
		if err != nil {
			return nil, err
		}

		control := Control{Runs: w.runs(), SecretHash: w.SecretHash, SealedSecret: w.SealedSecret}
		for _, run := range waiting {
			control.Approvals = append(control.Approvals, run.ID)
		}

		byID[w.ID] = control
	}

	return byID, nil
}

func (w *Workflow) runs() bool { return w.Enabled && !w.Suspended }

// KeepClosed is for workflows that have gone back in time: only the later secret opens a
// webhook, and no approval is answered twice. One that was stopped or deleted since is
// there to be read, and suspended.
func (r Rules) KeepClosed(later map[string]Control) error {
	all, err := r.Store.All()
	if err != nil {
		return err
	}

	for _, w := range all {
		control := later[w.ID]
		if err := r.keepSecret(&w, control); err != nil {
			return err
		}

		if err := r.cancelAnswered(&w, control.Approvals); err != nil {
			return err
		}

		if w.runs() && !control.Runs {
			if err := r.Suspend(&w, true); err != nil {
				return err
			}
		}
	}

	return r.Reseal()
}

func (r Rules) keepSecret(w *Workflow, later Control) error {
	if w.SecretHash == "" {
		return nil
	}

	if w.SecretHash != later.SecretHash {
		r.newSecret(w) // which nobody learns
	}
	if later.SecretHash != "" {
		w.SecretHash = later.SecretHash
		w.SealedSecret = cmp.Or(later.SealedSecret, w.SealedSecret) // the keys have not gone back either
		w.Hash = w.hash()
	}
	return r.Store.Put(w)
}

func (r Rules) cancelAnswered(w *Workflow, stillWaiting []string) error {
	waiting, err := r.Store.Waiting(w.ID)
	if err != nil {
		return err
	}

	for _, run := range waiting {
		if slices.Contains(stillWaiting, run.ID) {
			continue
		}

		j := job{Rules: r, w: w, run: &run}
		if err := j.finish(Cancelled, "its approval was closed before the relay went back"); err != nil {
			return err
		}
	}

	return nil
}
