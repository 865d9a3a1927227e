// Package netwatch learns from the system that the computer's networks have changed, or that it woke.
package netwatch

import (
	"tailscale.com/net/netmon"
	"tailscale.com/types/logger"
	"tailscale.com/util/eventbus"
)

// Watch is a reach.Watch. It sends nothing.
func Watch(changed func(woke bool)) (stop func(), _ error) {
	bus := eventbus.New()
	monitor, err := netmon.New(bus, logger.Discard)
	if err != nil {
		bus.Close()
		return nil, err
	}

	monitor.RegisterChangeCallback(func(delta *netmon.ChangeDelta) { changed(delta.TimeJumped()) })
	monitor.Start()

	return func() {
		_ = monitor.Close()
		bus.Close()
	}, nil
}
