package main

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skep-relay/skep/relay/protocol"
)

const (
	// crowdCalls is how often each write is timed. The piles grow by as much meanwhile.
	crowdCalls = 50
	// leastCrowd leaves room for those calls in a tenth of it.
	leastCrowd = 2000
)

// crowd is a private relay whose members all came by one invite. Some are in its channel, and have
// reacted to its one message.
type crowd struct {
	*team
	members []*protocol.Signer
	added   int // how many of them are in the channel
	reacted int
	target  *protocol.Event
	owners  *client // the owner's socket
}

// measureCrowds compares writes on a relay with a tenth of some members and on one with all of them,
// and then opens the second's console.
func measureCrowds(usual, large *relay, members int) error {
	few, err := gather(usual, members/10)
	if err != nil {
		return err
	}
	many, err := gather(large, members)
	if err != nil {
		return err
	}

	for _, w := range []struct {
		name string
		do   func(*crowd) error
	}{
		{"Claim an invite", (*crowd).addNewcomer},
		{"Add to a channel", func(c *crowd) error { return c.add(1) }},
		{"Claim, and read the roster", (*crowd).claimAndRead},
		{"Add, and read the channel's members", (*crowd).addAndRead},
		{"React", func(c *crowd) error { return c.react(1) }},
	} {
		err := latency(w.name, crowdCalls,
			work{usual, func(int) error { return w.do(few) }},
			work{large, func(int) error { return w.do(many) }})
		if err != nil {
			return err
		}
	}

	return many.openScreens(members)
}

// gather brings in members with a profile each. It puts 3 in 10 in the channel, and adds a reaction for 2 in 10.
func gather(r *relay, members int) (*crowd, error) {
	r.name = fmt.Sprint(members, " members")
	t, err := r.team(1, 1)
	if err != nil {
		return nil, err
	}

	c := &crowd{team: t, target: t.message(t.owner, 0)}
	var joins errgroup.Group
	joins.SetLimit(16)
	for i := range members {
		key := protocol.NewSigner()
		c.members = append(c.members, key)
		joins.Go(func() error { return c.join(key, fmt.Sprint("Member ", i)) })
	}
	if err := joins.Wait(); err != nil {
		return nil, err
	}

	return c, c.fillChannel(members*3/10, members*2/10)
}

func (c *crowd) join(key *protocol.Signer, name string) error {
	if err := c.claim(key); err != nil {
		return err
	}

	profile := protocol.Draft{Kind: protocol.KindProfile, Content: protocol.JSON(filter{"name": name})}
	_, err := c.post(key, "/events", key.Sign(profile, time.Now()))
	return err
}

// fillChannel also has somebody listen to the channel, as there would be.
func (c *crowd) fillChannel(members, reactions int) error {
	listeners, err := c.listeners(1)
	if err != nil {
		return err
	}
	go listeners[0].listen()

	if c.owners, err = c.dial(c.owner); err != nil {
		return err
	}
	if err := c.owners.publish(c.target); err != nil {
		return err
	}

	if err := c.add(members); err != nil {
		return err
	}
	return c.react(reactions)
}

func (c *crowd) addNewcomer() error {
	key := protocol.NewSigner()
	c.members = append(c.members, key)
	return c.claim(key)
}

// add puts the next members in the channel.
func (c *crowd) add(count int) error {
	var commands []*protocol.Event
	for _, key := range c.members[c.added : c.added+count] {
		tags := protocol.Tags{{"h", c.topics[0]}, {"p", key.Public()}}
		commands = append(commands, c.owner.Sign(protocol.Draft{Kind: protocol.KindPutUser, Tags: tags}, time.Now()))
	}

	c.added += count
	return c.owners.publish(commands...)
}

// react adds reactions to the message. They are all one key's, each of which must be told from the others.
func (c *crowd) react(count int) error {
	var reactions []*protocol.Event
	for range count {
		c.reacted++
		reactions = append(reactions, c.owner.Sign(protocol.Draft{
			Kind: protocol.KindReaction, Tags: protocol.Tags{{"e", c.target.ID}}, Content: fmt.Sprint(c.reacted),
		}, time.Now()))
	}
	return c.owners.publish(reactions...)
}

// A long list is signed after the OK. These two include that, since a read waits for it.

func (c *crowd) claimAndRead() error {
	if err := c.addNewcomer(); err != nil {
		return err
	}
	return c.requireListed(protocol.KindRoster, c.members[len(c.members)-1])
}

func (c *crowd) addAndRead() error {
	if err := c.add(1); err != nil {
		return err
	}
	return c.requireListed(protocol.KindChannelMembers, c.members[c.added-1])
}

func (c *crowd) requireListed(kind int, key *protocol.Signer) error {
	lists, err := c.post(key, "/query", []filter{{"kinds": []int{kind}}})
	if err != nil {
		return err
	}
	if !strings.Contains(lists.Raw, key.Public()) {
		return fmt.Errorf("the list of kind %d lacks its latest member", kind)
	}
	return nil
}
