package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/relay/base/community"
)

const (
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	// shutdownTimeout is how long requests in progress get to finish.
	shutdownTimeout = 5 * time.Second
)

func serveRelay(in *Instance) error {
	cfg := in.Config()
	secure, err := newTLSConfig(config.TLSCert.Get(cfg), config.TLSKey.Get(cfg), in.Clock, in.Log)
	if err != nil {
		return &SettingsError{err}
	}
	address := config.Listen.Get(cfg)
	listeners, err := in.Listen(config.Listen.Name, address)
	if err != nil {
		return err
	}
	host, _, _ := net.SplitHostPort(address)
	in.setOwnAddress(net.JoinHostPort(host, strconv.Itoa(int(addrOf(listeners[0]).Port()))))
	for _, l := range listeners {
		in.Listening = append(in.Listening, addrOf(l).String())
		if secure != nil {
			l = tls.NewListener(l, secure)
		}
		in.Go(func(ctx context.Context) error { return in.serve(ctx, l, in.Relay, in.Drain) })
	}
	return nil
}

// setOwnAddress tells the directory where the relay listens, for links.
func (in *Instance) setOwnAddress(listen string) {
	host, port, _ := net.SplitHostPort(listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	own := community.Address{Host: community.NormalHost(net.JoinHostPort(host, port)), Secure: config.TLSCert.Get(in.Config()) != ""}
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
	listeners, err := in.Listen(config.Metrics.Name, address)
	if err != nil {
		return err
	}
	in.MetricsURL = "http://" + addrOf(listeners[0]).String() + "/metrics"
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(in.Metrics.Registry, promhttp.HandlerOpts{}))
	for _, l := range listeners {
		in.Go(func(ctx context.Context) error { return in.serve(ctx, l, mux, func() {}) })
	}
	return nil
}

// serve answers on l until ctx ends. Then it calls drain, and lets the requests
// in progress finish.
func (in *Instance) serve(ctx context.Context, l net.Listener, handler http.Handler, drain func()) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ConnState: limitSilent(),
		// Any passer-by can cause these lines, with a failed TLS handshake.
		ErrorLog: slog.NewLogLogger(in.Log.Handler(), slog.LevelDebug),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(l) }()
	select {
	case err := <-ended:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	drain()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close()
	}
	<-ended
	return nil
}
