// Package telemetry holds the serving container's metrics and traces.
package telemetry

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics are one server's. Every label's value comes from the server or its store, never from a request.
type Metrics struct {
	// Handler answers Prometheus.
	http.Handler
	BatchRows   prometheus.Histogram
	LoadSeconds prometheus.Gauge
	// PayloadEvents and Copies have the label outcome.
	PayloadEvents, Copies *prometheus.CounterVec
	// Unauthenticated is nil until CountCallers.
	Unauthenticated prometheus.Counter

	model                  string
	registerer             prometheus.Registerer
	factory                promauto.Factory
	requests, errors, rows *prometheus.CounterVec
	seconds                *prometheus.HistogramVec
	callers                *prometheus.CounterVec
	addText                *sync.Once
	text                   TextMetrics
}

// NewMetrics returns metrics that all carry the model's name and the revision.
func NewMetrics(model, revision string) *Metrics {
	registry := prometheus.NewRegistry()
	labelled := prometheus.WrapRegistererWith(prometheus.Labels{"model": model, "revision": revision}, registry)
	labelled.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registerer := prometheus.WrapRegistererWithPrefix("salver_", labelled)
	factory := promauto.With(registerer)
	// These have the model as a label of their own, for a server that has many.
	byModel := promauto.With(prometheus.WrapRegistererWithPrefix("salver_", prometheus.WrapRegistererWith(prometheus.Labels{"revision": revision}, registry)))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return byModel.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, append(labels, "model"))
	}
	return &Metrics{
		Handler:       promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 8}),
		addText:       new(sync.Once),
		model:         model,
		registerer:    registerer,
		factory:       factory,
		requests:      counter("requests_total", "Predictions and explanations, by HTTP status or its equivalent in gRPC.", "api", "code"),
		errors:        counter("request_errors_total", "Those that failed, by whose fault it was.", "api", "cause"),
		rows:          counter("rows_total", "Rows that were answered.", "api"),
		PayloadEvents: factory.NewCounterVec(prometheus.CounterOpts{Name: "payload_events_total", Help: "Events of the payload log, by how they ended."}, []string{"outcome"}),
		Copies:        factory.NewCounterVec(prometheus.CounterOpts{Name: "rollout_copies_total", Help: "Requests that were sampled for a candidate, by how they ended."}, []string{"outcome"}),
		seconds: byModel.NewHistogramVec(prometheus.HistogramOpts{
			Name: "request_duration_seconds", Help: "Time from a request's headers to its answer.", Buckets: Seconds(),
		}, []string{"api", "model"}),
		BatchRows: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "batch_size_rows", Help: "Rows in each call to the model.", Buckets: prometheus.ExponentialBuckets(1, 2, 14),
		}),
		LoadSeconds: factory.NewGauge(prometheus.GaugeOpts{Name: "model_load_seconds", Help: "Time that the download and the load took."}),
	}
}

// TextMetrics count what text models read.
type TextMetrics struct{ tokens, truncated prometheus.Counter }

// Text adds the metrics of text models at its first call.
func (m *Metrics) Text() TextMetrics {
	m.addText.Do(func() {
		m.text.tokens = m.factory.NewCounter(prometheus.CounterOpts{Name: "tokens_total", Help: "Tokens that text models have read."})
		m.text.truncated = m.factory.NewCounter(prometheus.CounterOpts{Name: "truncated_texts_total", Help: "Texts that were longer than the model reads."})
	})
	return m.text
}

// Observe records one request.
func (t TextMetrics) Observe(tokens, truncated int) {
	t.tokens.Add(float64(tokens))
	t.truncated.Add(float64(truncated))
}

// Seconds returns the buckets of a histogram of times.
func Seconds() []float64 {
	return []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300}
}

// Register adds an engine's own metrics.
func (m *Metrics) Register(c prometheus.Collector) { m.registerer.MustRegister(c) }

// Gauge adds a metric that is read at each scrape.
func (m *Metrics) Gauge(name, help string, value func() int) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
}

// CountCallers adds the metrics of a server that has keys.
func (m *Metrics) CountCallers() {
	m.Unauthenticated = m.factory.NewCounter(prometheus.CounterOpts{Name: "unauthenticated_requests_total", Help: "Requests that had no valid key."})
	m.callers = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "caller_requests_total", Help: "Predictions and explanations, by whose key they had.",
	}, []string{"caller", "code"})
}

// ObserveCaller records one request of a caller who has a key.
func (m *Metrics) ObserveCaller(caller string, status int) {
	m.callers.WithLabelValues(caller, strconv.Itoa(status)).Inc()
}

// API is the metrics of one way to ask for a prediction.
type API struct {
	requests, errors *prometheus.CounterVec
	answered, rows   prometheus.Counter
	seconds          prometheus.Observer
}

// API creates its series at zero, so that rate() sees the first error too.
func (m *Metrics) API(name string) *API { return m.ModelAPI(m.model, name) }

// ModelAPI is API for one of many models.
func (m *Metrics) ModelAPI(model, name string) *API {
	label := prometheus.Labels{"api": name, "model": strings.ToValidUTF8(model, "?")}
	a := &API{requests: m.requests.MustCurryWith(label), errors: m.errors.MustCurryWith(label), rows: m.rows.With(label), seconds: m.seconds.With(label)}
	a.answered = a.requests.WithLabelValues("200")
	for _, status := range []int{http.StatusBadRequest, http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusGatewayTimeout, http.StatusInternalServerError} {
		a.errors.WithLabelValues(cause(status))
	}
	return a
}

// Observe records one request.
func (a *API) Observe(status, rows int, took time.Duration) {
	a.seconds.Observe(took.Seconds())
	if status == http.StatusOK {
		a.answered.Inc()
		a.rows.Add(float64(rows))
		return
	}
	a.requests.WithLabelValues(strconv.Itoa(status)).Inc()
	a.errors.WithLabelValues(cause(status)).Inc()
}

func cause(status int) string {
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		return "unavailable"
	case status == http.StatusGatewayTimeout:
		return "timeout"
	case status == http.StatusRequestTimeout, status == 499:
		return "abandoned"
	case status >= http.StatusInternalServerError:
		return "model"
	}
	return "client"
}
