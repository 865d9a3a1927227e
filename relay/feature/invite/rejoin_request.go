package invite

import (
	"encoding/hex"
	"net/http"
	"slices"

	"github.com/skep-relay/skep/relay/feature/member"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// Rejoins reports whether a request is that of a member who has lost their key. It comes by no invite.
func (r Request) Rejoins() bool { return r.Invite == "" }

// RejoinRules takes the requests of members who have lost their key, and the operator's answers.
type RejoinRules struct {
	Invites Rules
	Tickets TicketRules
}

// RejoinState is how a request to rejoin stands.
type RejoinState struct {
	Answer Answer
	Former string // the key that the actor has replaced, once admitted
	New    bool   // the request was only now made
}

// rejoinCode names a key's request, and the spent ticket that tells it whose place it was given.
func rejoinCode(key string) string { return "rejoin " + key }

// Ask has the actor, a new key, wait under a name for the operator. Asking again only tells
// the answer. Nothing in it shows whether a member has that name.
func (r RejoinRules) Ask(name, network string) (RejoinState, error) {
	actor, now := r.Invites.Actor, r.Invites.Now
	self, err := r.Tickets.mayEnter(actor)
	if err != nil {
		return RejoinState{}, err
	}

	spent, err := r.Tickets.Tickets.Get(Hash(rejoinCode(actor)))
	switch {
	case err != nil:
		return RejoinState{}, err
	case spent != nil:
		return RejoinState{Answer: Admitted, Former: spent.Replaces}, nil
	case self.Role != member.None:
		return RejoinState{Answer: Admitted}, nil
	}

	id := Newcomer{key: actor}.requestID(rejoinCode(actor))
	request, err := r.Invites.Store.Request(id, now.Unix())
	if err != nil {
		return RejoinState{}, err
	}
	if request != nil {
		return RejoinState{Answer: request.Answer}, nil
	}

	if name, err = profile.CleanName(name); err != nil {
		return RejoinState{}, err
	}
	if err := r.makeRoom(); err != nil {
		return RejoinState{}, err
	}
	return RejoinState{New: true}, r.Invites.Wait(Request{ID: id, Name: name, Source: sourceOf(network)})
}

// sourceOf is long enough to tell a queue's networks apart, and too short to be an address.
func sourceOf(network string) string { return hex.EncodeToString(Hash(network)[:2]) }

// makeRoom drops from a full queue the oldest request of the source that has the most. Anyone can
// ask, so a flood must push out its own requests, and turn nobody away.
func (r RejoinRules) makeRoom() error {
	waiting, err := r.Invites.Store.Waiting(r.Invites.Now.Unix())
	if err != nil {
		return err
	}

	waiting = slices.DeleteFunc(waiting, func(request Request) bool { return !request.Rejoins() })
	if len(waiting) < MaxWaiting {
		return nil
	}

	held := map[string]int{}
	for _, request := range waiting {
		held[request.Source]++
	}

	// Of equals, MaxFunc returns the first, which is the oldest.
	dropped := slices.MaxFunc(waiting, func(a, b Request) int { return held[a.Source] - held[b.Source] })
	return r.Invites.Store.ForgetRequest(dropped.ID)
}

// Admit puts the key that asked in the place of a member's, as a rejoin link would.
func (r RejoinRules) Admit(id, former string) (Request, error) {
	request, err := r.Invites.answer(id, Admitted)
	if err != nil {
		return request, err
	}
	if !request.Rejoins() {
		return request, protocol.Refuse(http.StatusBadRequest,
			"that newcomer came by an invite, and asks for nobody's place")
	}

	self, err := r.Tickets.mayEnter(request.Key)
	if err != nil {
		return request, err
	}

	if err := r.Tickets.rejoin(self, former); err != nil {
		return request, err
	}

	return request, r.Tickets.Tickets.Put(Ticket{
		Hash: Hash(rejoinCode(self.Key)), Replaces: former, ClaimedBy: self.Key, ExpiresAt: request.EndsAt,
	})
}
