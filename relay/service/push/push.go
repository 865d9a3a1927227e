// Package push sends Web Push (RFC 8030, 8291 and 8292) for the messages that this
// process commits. What waits is held in memory only: a push that is lost loses no message.
package push

import (
	"context"
	"sync"

	"github.com/skep-relay/skep/relay/base/act"
	"github.com/skep-relay/skep/relay/base/community"
	"github.com/skep-relay/skep/relay/core/env"
	"github.com/skep-relay/skep/relay/core/ingest"
	"github.com/skep-relay/skep/relay/core/store"
	"github.com/skep-relay/skep/relay/feature/notification"
	"github.com/skep-relay/skep/relay/feature/workflow/outbound"
)

const (
	// maxNews bounds the events of a community that wait to be looked at, and maxBacklog
	// those that wait for one browser. Past either, the oldest are not pushed.
	maxNews    = 4096
	maxBacklog = 32
)

// Service tells subscribed browsers of messages. Each browser has a backlog of its own, so
// that a slow push service delays nobody else.
type Service struct {
	// Allowed are the hosts that may be pushed to although they are not public.
	Allowed outbound.Allowed

	env      *env.Env
	pipeline *ingest.Pipeline
	key      vapidKey
	wake     chan struct{}
	senders  sync.WaitGroup

	mu       sync.Mutex
	news     map[community.ID][]string // ids of events
	backlogs map[browser][]string      // a browser is listed for as long as its sender runs
}

type browser struct {
	community        community.ID
	member, endpoint string
}

// New returns a service that sends nothing until it is Run.
func New(e *env.Env, p *ingest.Pipeline, allowed outbound.Allowed) *Service {
	return &Service{
		Allowed: allowed, env: e, pipeline: p, key: deriveKey(e.RelayKey), wake: make(chan struct{}, 1),
		news: map[community.ID][]string{}, backlogs: map[browser][]string{},
	}
}

// PublicKey returns what a browser subscribes with, as its applicationServerKey.
func (s *Service) PublicKey() string { return s.key.public }

// Notice takes note of a committed change. It never blocks.
func (s *Service) Notice(change act.Change) {
	for _, record := range change.Records {
		if !notification.MayNotify(record) {
			continue
		}

		s.mu.Lock()
		s.news[change.Community] = appendUpTo(maxNews, s.news[change.Community], record.ID)
		s.mu.Unlock()

		select {
		case s.wake <- struct{}{}:
		default:
		}
	}
}

// Run works until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	defer s.senders.Wait()

	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.wake:
		}

		s.mu.Lock()
		news := s.news
		s.news = map[community.ID][]string{}
		s.mu.Unlock()

		for id, events := range news {
			s.report(ctx, s.env.DB.Read(ctx, id, func(tx store.Tx) error { return s.handOut(ctx, tx, id, events) }))
		}
	}
}

// handOut adds events to the backlogs of the browsers that they concern.
func (s *Service) handOut(ctx context.Context, tx store.Tx, id community.ID, events []string) error {
	subs, err := tx.Push.All()
	if len(subs) == 0 {
		return err
	}

	for _, event := range events {
		concerned, err := s.rules(tx).Concerned(event, subs)
		if err != nil {
			return err
		}
		for _, sub := range concerned {
			s.enqueue(ctx, browser{id, sub.Member, sub.Endpoint}, event)
		}
	}
	return nil
}

func (s *Service) enqueue(ctx context.Context, to browser, event string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	backlog, sending := s.backlogs[to]
	s.backlogs[to] = appendUpTo(maxBacklog, backlog, event)
	if sending {
		return
	}

	s.senders.Go(func() {
		for event := s.next(to); event != ""; event = s.next(to) {
			s.report(ctx, s.push(ctx, to, event))
		}
	})
}

// next takes an event from a backlog. With none left it returns "", and the sender must end.
func (s *Service) next(to browser) string {
	s.mu.Lock()
	defer s.mu.Unlock()

	backlog := s.backlogs[to]
	if len(backlog) == 0 {
		delete(s.backlogs, to)
		return ""
	}

	s.backlogs[to] = backlog[1:]
	return backlog[0]
}

func (s *Service) rules(tx store.Tx) notification.Rules {
	return notification.Rules{
		Membership: s.env.Membership(tx.Members, s.env.Clock.Now()),
		Channels:   tx.Channels, Threads: tx.Threads, Events: tx.Events, RelayKey: s.env.RelayKey.Public(),
	}
}

func (s *Service) report(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		s.env.Log.Warn("a push notification was not sent", "error", err)
	}
}

func appendUpTo(most int, list []string, item string) []string {
	list = append(list, item)
	return list[max(0, len(list)-most):]
}
