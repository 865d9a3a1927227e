package lan

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jonboulle/clockwork"

	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/reach"
)

// Settings are those that a Sharer follows.
type Settings struct {
	// Everywhere shares on every network, whatever was answered for it.
	Everywhere bool
	// Name is the first choice of a name, without .local.
	Name      string
	KeepAwake bool
	// SharedElsewhere means that guests have another way in, for which to stay awake too.
	SharedElsewhere bool
}

// Options are what a Sharer is given.
type Options struct {
	// Path is the file that remembers the operator's answers.
	Path string
	// Own is where the relay listens anyway. Sharing uses its port.
	Own netip.AddrPort
	// Scheme is ws or wss.
	Scheme   string
	Settings func() Settings
	// Serve starts answering on a listener, until that is closed. If it is nil, the
	// Sharer only works out where it would share.
	Serve func(net.Listener)
	// Publish is told the names and addresses that lead to the relay, the best first.
	Publish func(hosts []string)
	// Changed, if set, is told when Shared or Asking has changed.
	Changed func()
	// Watch tells of changes as they happen. Without it they wait for the next look.
	Watch reach.Watch
	Clock clockwork.Clock
	Log   *slog.Logger
}

// State is where the relay is shared.
type State struct {
	// Shared means on at least one network.
	Shared bool `json:"shared"`
	// Asking means that the first of Networks is new, or unknown, to an operator who shares elsewhere.
	Asking bool `json:"asking"`
	// Name is the .local name, or "" while none is announced.
	Name string `json:"name"`
	// Reached means that another computer has connected at a present address.
	Reached bool `json:"reached"`
	// Networks holds those that the computer is on, the best first.
	Networks []Network `json:"networks"`
	// Remembered holds the operator's answers, by network ID.
	Remembered map[string]bool `json:"remembered"`
	// Problems says in whole sentences what does not work.
	Problems []string `json:"problems"`
}

// Sharer keeps listeners, the .local name and the relay's hosts in step with the
// networks that the computer is on, and with what the operator said of each.
type Sharer struct {
	opts   Options
	ticker clockwork.Ticker // runs only while a change could come unannounced
	state  atomic.Pointer[State]

	mu        sync.Mutex
	answers   answers   // replaced, never changed
	trusted   []Network // the unknown ones that had a yes since the computer came to them
	listeners map[netip.Addr]*listener
	announcer announcer
	wakeLock  wakeLock
	hosts     []string
	ended     bool

	stopWatching func() // nil while there is nothing to look out for
	unwatched    bool   // the system is to tell of changes, and cannot
	looking      bool   // the ticker runs
}

// NewSharer reads the operator's answers. Nothing is shared before Refresh.
func NewSharer(opts Options) (*Sharer, error) {
	known, err := readAnswers(opts.Path)
	if err != nil {
		return nil, err
	}

	s := &Sharer{
		opts: opts, ticker: opts.Clock.NewTicker(LookEvery), answers: known, listeners: map[netip.Addr]*listener{},
		announcer: announcer{port: opts.Own.Port(), scheme: opts.Scheme},
	}
	s.ticker.Stop()
	s.state.Store(&State{})
	return s, nil
}

// State returns what the last look found, without waiting for one in progress.
func (s *Sharer) State() State { return *s.state.Load() }

// Run follows the networks until ctx ends. It leaves the listeners to their servers,
// which let requests finish.
func (s *Sharer) Run(ctx context.Context) error {
	for {
		select {
		case <-s.ticker.Chan():
			s.Refresh()
		case <-ctx.Done():
			s.mu.Lock()
			defer s.mu.Unlock()
			s.ended = true
			s.watch(false)
			s.keepLooking(false)
			s.announcer.stop()
			s.wakeLock.keep(false)
			return nil
		}
	}
}

// Refresh looks at the networks and the settings now, and acts on any change.
func (s *Sharer) Refresh() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refresh()
}

// Answer remembers whether to share on a network, and acts on it. The network is named
// by interface or ID; "" is the best one for a yes, and all present ones for a no. It
// returns the IDs of those that it answered for.
func (s *Sharer) Answer(network string, share bool) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids, trusted, err := s.answerFor(network, share)
	if err != nil {
		return nil, err
	}

	next := answers{}
	maps.Copy(next, s.answers)
	for _, id := range ids {
		next[id] = share
	}

	if err := next.save(s.opts.Path); err != nil {
		return nil, err
	}

	s.answers = next
	s.trusted = append(s.trusted, trusted...)
	s.refresh()
	return ids, nil
}

// CheckShare returns the refusal that Answer has for a yes, and changes nothing.
func (s *Sharer) CheckShare(network string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _, err := s.answerFor(network, true)
	return err
}

// answerFor returns the IDs that an answer is for, and the unknown networks that it trusts.
func (s *Sharer) answerFor(network string, share bool) (ids []string, trusted []Network, _ error) {
	present, err := identify()
	if err != nil {
		return nil, nil, err
	}

	ids, err = s.answers.pick(present, network, share)
	if err != nil {
		return nil, nil, err
	}

	for _, n := range present {
		if share && n.Unknown && slices.Contains(ids, n.ID) {
			trusted = append(trusted, n)
		}
	}
	if len(trusted) > 0 && s.opts.Serve == nil {
		return nil, nil, errUnknownWhileStopped
	}

	return ids, trusted, nil
}

var errUnknownWhileStopped = &problem.Error{
	Kind:    problem.Other,
	Message: "Skep cannot read this router's hardware address, so it would not know this network again.",
	Fix:     `Start Skep, and then run "skep share on".`,
}

// allows reports whether the operator's yes holds for a network.
func (s *Sharer) allows(n Network) bool {
	return s.answers[n.ID] && (!n.Unknown || slices.ContainsFunc(s.trusted, n.samePlace))
}

func (s *Sharer) refresh() State {
	if s.ended {
		return s.State()
	}

	settings := s.opts.Settings()
	watching := settings.Everywhere || s.answers.anyYes()
	s.watch(watching || settings.KeepAwake && settings.SharedElsewhere)
	look := scan
	if watching {
		look = identify
	}

	state := State{Networks: []Network{}, Remembered: map[string]bool{}, Problems: []string{}}
	maps.Copy(state.Remembered, s.answers)
	maps.DeleteFunc(state.Remembered, func(id string, _ bool) bool { return strings.HasSuffix(id, behindUnknown) })
	if networks, err := look(); err == nil {
		state.Networks = networks
	} else if watching {
		state.Problems = append(state.Problems,
			fmt.Sprintf("Skep cannot tell which network this is, so it is not shared: %v.", err))
	}

	s.trusted = slices.DeleteFunc(s.trusted, func(n Network) bool {
		return !slices.ContainsFunc(state.Networks, n.samePlace)
	})

	for i, n := range state.Networks {
		state.Networks[i].Shared = settings.Everywhere || s.allows(n)
	}
	if len(state.Networks) > 0 {
		first := state.Networks[0]
		yes, answered := s.answers[first.ID]
		declined := answered && !yes
		state.Asking = watching && !first.Shared && !first.Virtual && !declined
	}

	s.share(&state, settings)
	s.keepLooking(s.mayChangeUnannounced(state, settings))

	before := s.State()
	s.logChanges(before, state)
	s.state.Store(&state)
	if s.opts.Changed != nil && (state.Shared != before.Shared || state.Asking != before.Asking) {
		s.opts.Changed()
	}
	return state
}

// share does what state's networks ask for, and fills in the rest of state.
func (s *Sharer) share(state *State, settings Settings) {
	for address, l := range s.listeners {
		wanted := slices.ContainsFunc(state.Networks, func(n Network) bool { return n.Shared && n.Address == address })
		if l.closed.Load() || !wanted {
			l.hangUp()
			delete(s.listeners, address)
		} else if l.reached.Load() {
			state.Reached = true
		}
	}

	var serving []Network
	var hosts []string
	for i, n := range state.Networks {
		if !n.Shared {
			continue
		}

		if err := s.listenAt(n.Address); err != nil {
			state.Networks[i].Problem = fmt.Sprintf("Skep cannot share on %s: %v.", n.Interface, err)
			state.Problems = append(state.Problems, state.Networks[i].Problem)
			continue
		}
		serving = append(serving, n)
		hosts = append(hosts, n.Address.String())
	}

	state.Shared = len(serving) > 0
	if s.opts.Serve != nil {
		s.announce(state, settings, serving)
	} else if state.Shared {
		state.Name = settings.Name + ".local"
	}
	if state.Name != "" {
		hosts = slices.Insert(hosts, 0, state.Name)
	}
	if !slices.Equal(hosts, s.hosts) {
		s.hosts = hosts
		s.opts.Publish(hosts)
		s.opts.Log.Info("sharing changed", "shared", state.Shared, "hosts", hosts)
	}
}

func (s *Sharer) listenAt(address netip.Addr) error {
	own := s.opts.Own.Addr()
	if s.opts.Serve == nil || s.listeners[address] != nil || own == address || own.IsUnspecified() {
		return nil
	}

	l, err := listen(netip.AddrPortFrom(address, s.opts.Own.Port()))
	if err == nil {
		s.listeners[address] = l
		s.opts.Serve(l)
	}
	return err
}

// announce answers to the name on the networks that are served, and stays awake for them.
func (s *Sharer) announce(state *State, settings Settings, serving []Network) {
	if err := s.announcer.announce(settings.Name, serving); err != nil {
		state.Problems = append(state.Problems,
			fmt.Sprintf("Skep has no .local name, so links use a number that may change: %v.", err))
	} else if s.announcer.conn != nil {
		state.Name = s.announcer.name()
	}

	hasGuests := state.Shared || settings.SharedElsewhere
	s.wakeLock.keep(hasGuests && settings.KeepAwake && pluggedIn())
	if s.wakeLock.problem != "" {
		state.Problems = append(state.Problems, s.wakeLock.problem)
	}
}

// logChanges logs what is new in state and needs the operator.
func (s *Sharer) logChanges(before, state State) {
	for _, text := range state.Problems {
		if !slices.Contains(before.Problems, text) {
			s.opts.Log.Warn("sharing has a problem", "problem", text)
		}
	}
	if state.Asking && !before.Asking {
		s.opts.Log.Warn(`not shared on this new network; answer with "skep share on" or "skep share off"`,
			"network", state.Networks[0].ID)
	}
}
