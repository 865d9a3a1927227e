package ingest

import (
	"context"
	"errors"

	"github.com/skep-relay/skep/relay/base/community"
)

var errRehearsed = errors.New("it was only a rehearsal")

// Rehearse makes a change as Operate does, lets inspect see all that follows from it, and undoes it.
func (p *Pipeline) Rehearse(ctx context.Context, id community.ID, change, inspect func(*Tx) error) error {
	err := p.Operate(ctx, id, func(tx *Tx) error {
		for _, step := range []func(*Tx) error{change, (*Tx).applyEffects, inspect} {
			if err := step(tx); err != nil {
				return err
			}
		}

		return errRehearsed
	})
	if errors.Is(err, errRehearsed) {
		return nil
	}

	return err
}
