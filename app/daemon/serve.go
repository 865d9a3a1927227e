package daemon

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/reach/server"
	"github.com/skep-relay/skep/relay/base/community"
)

func serveRelay(in *Instance) error {
	cfg := in.Config()
	secure, err := server.TLSConfig(config.TLSCert.Get(cfg), config.TLSKey.Get(cfg), in.Clock, in.Log)
	if err != nil {
		return &SettingsError{err}
	}

	address := config.Listen.Get(cfg)
	listeners, err := in.listen(config.Listen.Name, address)
	if err != nil {
		return err
	}

	host, _, _ := net.SplitHostPort(address)
	in.setOwnAddress(net.JoinHostPort(host, strconv.Itoa(int(server.AddrOf(listeners[0]).Port()))))
	for _, l := range listeners {
		in.Listening = append(in.Listening, server.AddrOf(l).String())
		if secure != nil {
			l = tls.NewListener(l, secure)
		}
		in.Go(func(ctx context.Context) error { return server.Serve(ctx, l, in.Relay, in.Drain, in.Log) })
	}
	return nil
}

// setOwnAddress tells the directory where the relay listens, for links.
func (in *Instance) setOwnAddress(listen string) {
	host, port, _ := net.SplitHostPort(listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}

	own := community.Address{
		Host:   community.NormalHost(net.JoinHostPort(host, port)),
		Secure: config.TLSCert.Get(in.Config()) != "",
	}
	if !own.IsLoopback() {
		in.Directory.SetLAN([]community.Address{own})
	}
	in.Directory.SetLoopback(own)
}

func serveMetrics(in *Instance) error {
	address := config.Metrics.Get(in.Config())
	if address == "" {
		return nil
	}

	listeners, err := in.listen(config.Metrics.Name, address)
	if err != nil {
		return err
	}

	in.MetricsURL = "http://" + server.AddrOf(listeners[0]).String() + "/metrics"
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(in.Metrics.Registry, promhttp.HandlerOpts{}))
	for _, l := range listeners {
		in.Go(func(ctx context.Context) error { return server.Serve(ctx, l, mux, func() {}, in.Log) })
	}
	return nil
}

// listen binds an address that came from the named setting, until the instance
// closes. Port 0 gives the same port each time that the relay is reopened.
func (in *Instance) listen(setting, address string) ([]net.Listener, error) {
	key := setting + " " + address
	if port, ok := in.daemon.bound[key]; ok {
		host, _, _ := net.SplitHostPort(address)
		address = net.JoinHostPort(host, port)
	}

	listeners, err := server.Listen(setting, address)
	for _, l := range listeners {
		in.daemon.bound[key] = strconv.Itoa(int(server.AddrOf(l).Port()))
		in.OnClose(func() error {
			_ = l.Close() // Its server has closed it, if it got as far as having one.
			return nil
		})
	}
	return listeners, err
}
