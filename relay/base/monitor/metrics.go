package monitor

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics are one relay's series. No label takes a caller's text.
type Metrics struct {
	Registry *prometheus.Registry

	AuthAttempts        *prometheus.CounterVec // method
	AuthFailures        *prometheus.CounterVec // reason
	AuthTimeouts        prometheus.Counter
	AdmissionRejections *prometheus.CounterVec // transport, reason
	Refusals            *prometheus.CounterVec // cause
	Connections         prometheus.Gauge
	Subscriptions       prometheus.Gauge
	Events              *prometheus.CounterVec // result
	Deliveries          prometheus.Counter
	CommitSeconds       prometheus.Histogram
	CommitWrites        prometheus.Histogram
}

// NewMetrics returns the series in a registry of their own, beside those of the process.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	auto := promauto.With(registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}

	gauge := func(name, help string) prometheus.Gauge {
		return auto.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	histogram := func(name, help string, least float64) prometheus.Histogram {
		buckets := prometheus.ExponentialBuckets(least, 2, 12)
		return auto.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}

	return &Metrics{
		Registry:     registry,
		AuthAttempts: counters("buzz_auth_attempts_total", "Attempts to authenticate.", "method"),
		AuthFailures: counters("buzz_auth_failures_total", "Failed attempts to authenticate a socket.",
			"reason"),
		AuthTimeouts: counters("buzz_ws_auth_timeouts_total",
			"Sockets closed for not authenticating in time.").WithLabelValues(),
		AdmissionRejections: counters("buzz_admission_rejections_total", "Requests refused by a rate limit.",
			"transport", "reason"),
		Refusals:      counters("skep_refusals_total", "Callers turned away at any gate.", "cause"),
		Connections:   gauge("buzz_ws_connections_active", "Open sockets."),
		Subscriptions: gauge("buzz_subscriptions_active", "Live subscriptions."),
		Events:        counters("skep_events_total", "Events submitted.", "result"),
		Deliveries:    counters("skep_deliveries_total", "Events sent to live subscriptions.").WithLabelValues(),
		CommitSeconds: histogram("skep_commit_seconds", "Time to apply a batch of writes and sync it.", 0.0005),
		CommitWrites:  histogram("skep_commit_writes", "Writes in one batch.", 1),
	}
}
