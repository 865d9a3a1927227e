package workflow

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
	"github.com/skep-relay/skep/relay/protocol"
)

// Runtime is what one relay keeps in memory about workflows; losing it loses nothing.
// It is safe for concurrent use.
type Runtime struct {
	parsed *lru.Cache[string, *definition.Definition] // by source
	woken  chan struct{}                              // never closed
	sealer sealer
}

// NewRuntime returns an empty Runtime, which seals webhooks' secrets with the two keys.
func NewRuntime(relayKey, hostKey *protocol.Signer) *Runtime {
	parsed, _ := lru.New[string, *definition.Definition](512) // fails only for a size below 1
	return &Runtime{parsed: parsed, woken: make(chan struct{}, 1), sealer: newSealer(relayKey, hostKey)}
}

// Wake tells the engine that something may be due sooner than it thought. It never blocks.
func (rt *Runtime) Wake() {
	select {
	case rt.woken <- struct{}{}:
	default:
	}
}

// Woken yields once for any number of calls of Wake.
func (rt *Runtime) Woken() <-chan struct{} { return rt.woken }

// Parse is definition.ParseStored, remembered.
func (rt *Runtime) Parse(source string) (*definition.Definition, error) {
	if d, ok := rt.parsed.Get(source); ok {
		return d, nil
	}

	d, err := definition.ParseStored(source)
	if err == nil {
		rt.parsed.Add(source, d)
	}
	return d, err
}
