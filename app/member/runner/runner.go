// Package runner makes an agent of any program, for "skep agent run": it gives the program each mention,
// and posts what the program prints as the reply.
package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/protocol"
)

// Runner answers an inbox's mentions, one at a time and in order.
type Runner struct {
	Client *client.Client
	// Inbox must have a cursor file. With edits, a mention that one adds is answered too.
	Inbox    *client.Inbox
	Audience client.Audience
	// MaxTurns is how many messages it sends in a channel where only agents are talking, or 0 for any number.
	MaxTurns int
	// Count is after how many answers Run returns, or 0 for never.
	Count int

	// Think returns the answer, or "" for none. Its error is told to the channel, so it must hold no secret.
	Think func(context.Context, client.Conversation) (string, error)
	// Tell is for the operator: what became of a mention, and why the runner waits.
	Tell func(format string, args ...any)

	answered int
}

// Run works until ctx ends, the key is shut out, or the cursor file cannot be written.
func (r *Runner) Run(ctx context.Context) error {
	err := r.retry(ctx, func() error { return r.Inbox.Resend(ctx) })
	if client.IsAboutMessage(err) {
		r.Tell("The last run's answer cannot be posted: %v.", err)
	} else if err != nil {
		return err
	}

	return r.Inbox.Each(ctx, func(m client.Message) (bool, error) {
		err := r.answer(ctx, m)
		if _, declined := errors.AsType[decline](err); declined || client.IsAboutMessage(err) {
			r.Tell("Did not answer %s: %v.", describe(m), err)
			return true, nil
		}
		return r.Count == 0 || r.answered < r.Count, err
	})
}

// decline is the reason why a message gets no answer.
type decline string

func (d decline) Error() string { return string(d) }

// answer does nothing with a message that does not call for the client.
func (r *Runner) answer(ctx context.Context, m client.Message) error {
	var called bool
	var conversation client.Conversation
	err := r.retry(ctx, func() (err error) {
		if called, err = r.Client.CallsAnew(ctx, m); !called {
			return err
		}
		if err := r.mayAnswer(ctx, m); err != nil {
			return err
		}

		conversation, err = r.Client.Conversation(ctx, m)
		return err
	})
	if err != nil {
		return err
	}
	if !called {
		return nil
	}

	var text string
	var failure error
	r.Inbox.WhileTyping(ctx, m, func() { text, failure = r.Think(ctx, conversation) })

	switch {
	case ctx.Err() != nil:
		return ctx.Err() // the next run starts with this message
	case failure != nil:
		text = fmt.Sprintf("I could not answer: %v.", failure)
	case text == "":
		return decline("the command printed nothing")
	}

	if err := r.retry(ctx, func() error { return r.Inbox.Answer(ctx, m, text) }); err != nil {
		return err
	}

	r.answered++
	if failure != nil {
		r.Tell("Told %s that %v.", describe(m), failure)
	} else {
		r.Tell("Answered %s.", describe(m))
	}
	return nil
}

// mayAnswer declines a message from outside the audience, and one past the last turn.
func (r *Runner) mayAnswer(ctx context.Context, m client.Message) error {
	inAudience, err := r.Client.RespondsTo(ctx, r.Audience, m.Caller)
	if err != nil {
		return err
	}
	if !inAudience {
		return decline("it does not respond to " + protocol.Npub(m.Caller) + "; see --respond-to")
	}
	if r.MaxTurns == 0 {
		return nil
	}

	turns, err := r.Client.TurnsAmongAgents(ctx, m, r.MaxTurns)
	if err != nil {
		return err
	}
	if turns >= r.MaxTurns {
		return decline(fmt.Sprintf("it has had its %d turns since a person last wrote there; see --max-turns", turns))
	}
	return nil
}

func (r *Runner) retry(ctx context.Context, try func() error) error {
	return r.Client.Retry(ctx, func(err error) { r.Tell("Waiting, and trying again: %v.", err) }, try)
}

func describe(m client.Message) string { return fmt.Sprintf("%s in #%s", authorOf(m), m.Channel) }
