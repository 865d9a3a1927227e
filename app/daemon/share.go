package daemon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/reach/lan"
	"github.com/skep-relay/skep/app/reach/server"
	"github.com/skep-relay/skep/relay/base/community"
)

// Shared reports whether other computers can connect: on a network or from anywhere.
func (in *Instance) Shared() bool { return in.OnNetwork() || in.Anywhere() }

// OnNetwork reports whether other computers can connect to the relay's port: through sharing,
// or because the setting listen is not loopback.
func (in *Instance) OnNetwork() bool { return in.LAN.State().Shared || in.ListensWidely() }

// ListensWidely reports whether the setting listen lets other computers connect.
func (in *Instance) ListensWidely() bool {
	host, _, _ := net.SplitHostPort(config.Listen.Get(in.Config()))
	return !community.Address{Host: net.JoinHostPort(host, "0")}.IsLoopback()
}

// Port returns the relay's port, or while it is offline the one that it would ask for.
func (in *Instance) Port() uint16 { return in.own().Port() }

func (in *Instance) own() netip.AddrPort {
	if len(in.Listening) > 0 {
		return netip.MustParseAddrPort(in.Listening[0])
	}
	_, text, _ := net.SplitHostPort(config.Listen.Get(in.Config()))
	port, _ := strconv.ParseUint(text, 10, 16)
	return netip.AddrPortFrom(netip.Addr{}, uint16(port))
}

// share puts the relay on the networks where the operator wants it. Offline it only
// learns their addresses, so that a link made now works once the relay runs.
func share(in *Instance) (err error) {
	cert, key := config.TLSCert.Get(in.Config()), config.TLSKey.Get(in.Config())
	secure := cert != ""
	fixed := in.Directory.LAN() // from the setting listen
	opts := lan.Options{
		Changed: in.Managed.Fire,
		Path:    in.Folder.Path(lan.FileName), Own: in.own(), Settings: in.lanSettings, Clock: in.Clock, Log: in.Log,
		Scheme: strings.TrimSuffix(community.Address{Secure: secure}.WS(), "://"),
		Watch:  in.daemon.Ways.Watch,
		Publish: func(hosts []string) {
			var addresses []community.Address
			for _, host := range hosts {
				withPort := fmt.Sprintf("%s:%d", host, in.Port())
				address := community.Address{Host: community.NormalHost(withPort), Secure: secure}
				if !slices.Contains(fixed, address) {
					addresses = append(addresses, address)
				}
			}
			in.Directory.SetLAN(append(addresses, fixed...))
		},
	}
	if !in.Offline() {
		encrypt, err := server.TLSConfig(cert, key, in.Clock, in.Log)
		if err != nil {
			return err
		}
		opts.Serve = func(l net.Listener) { in.serveLAN(l, encrypt) }
	}

	if in.LAN, err = lan.NewSharer(opts); err != nil {
		return err
	}
	in.LAN.Refresh()
	in.Go(in.LAN.Run)
	return nil
}

func (in *Instance) lanSettings() lan.Settings {
	cfg := in.Config()
	return lan.Settings{
		Everywhere: config.LAN.Get(cfg), Name: in.deviceName(),
		KeepAwake: config.KeepAwake.Get(cfg), SharedElsewhere: in.Anywhere(),
	}
}

// deviceName is the relay's name on a network and in a tailnet.
func (in *Instance) deviceName() string {
	// The community's id outlives a new name, a new key and a move to another computer.
	id := sha256.Sum256([]byte(in.Directory.Get(community.First).UUID))
	return cmp.Or(config.LANName.Get(in.Config()), fmt.Sprintf("skep-%x", id[:3]))
}

// serveLAN answers on l. Its failure is not the relay's: the Sharer listens again.
func (in *Instance) serveLAN(l net.Listener, secure *tls.Config) {
	if secure != nil {
		l = tls.NewListener(l, secure)
	}
	in.Go(func(ctx context.Context) error {
		err := server.Serve(ctx, l, in.Relay, in.Drain, in.Log)
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		if err != nil {
			in.Log.Warn("a shared address stopped answering", "address", l.Addr(), "error", err)
		}
		return nil
	})
}
