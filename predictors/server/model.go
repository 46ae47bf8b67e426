package server

import (
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/registry"
	"github.com/salver-dev/salver/predictors/internal/schema"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/predictors/schedule"
)

// model is an engine with all that the server needs to call it.
type model struct {
	batcher  *schedule.Batcher
	metadata engine.Metadata
	digest   string
	v1       *v1.Decoder
	// signature is what clients are told, and rowCells the values in one of its rows.
	signature engine.Signature
	rowCells  int64
	// callsOthers says that a prediction may go on to another server.
	callsOthers bool
	// digests is the value of contract.SignatureHeader.
	digests func() string
}

func (s *Server) newModel(e engine.Engine, digest string) *model {
	m := &model{metadata: e.Metadata(), digest: digest, v1: v1.NewDecoder(e.Metadata())}
	m.v1.MaxNesting, m.signature = s.limits.Nesting, m.metadata.Signature()
	m.rowCells = max(1, int64(m.metadata.Columns.Count), cellsOf(m.signature.Inputs...))
	_, relays := e.(engine.Relay)
	m.callsOthers = relays || len(m.metadata.Calls) > 0
	m.digests = sync.OnceValue(func() string { return engine.Digest(m.metadata.Classes) + " " + engine.Digest(m.signature.Inputs) })
	gate := s.computing
	if m.metadata.Parallel > 0 {
		gate = s.newGate(m.metadata.Parallel)
	}
	batching := s.options.Batching
	if m.metadata.Text != nil {
		// Its metrics start at zero, so that rate() sees the first request too.
		for _, makeHandler := range s.textHandlers {
			makeHandler()
		}
		if s.metrics.Text(); batching.MaxRows == 0 {
			// With no latency, requests are joined only while the model is busy.
			batching = schedule.Batching{MaxRows: textBatchRows}
		}
	}
	m.batcher = &schedule.Batcher{
		Batching: batching, Engine: e, Gate: gate, Caller: batchCaller{s},
		Called: func(rows int) { s.metrics.BatchRows.Observe(float64(rows)) }, Log: s.options.Log,
	}
	return m
}

// SetModel makes the server ready. The digest identifies the model's content to clients.
func (s *Server) SetModel(e engine.Engine, digest string) {
	s.models.Pin(s.options.Name, registry.Loaded{Engine: e, Digest: digest})
	if own, ok := e.(prometheus.Collector); ok {
		s.metrics.Register(own)
	}
	s.becomeReady()
	if monitored, ok := e.(engine.Monitored); ok {
		go s.services.followHealth(monitored)
	}
}

func (s *Server) becomeReady() {
	if s.options.Logger.URL != "" {
		s.options.Memory.SetAside(s.payloadBytes())
	}
	s.options.Memory.Settle()
	s.metrics.LoadSeconds.Set(time.Since(s.created).Seconds())
	s.ready.Store(true)
	s.services.setHealth(grpc_health_v1.HealthCheckResponse_SERVING)
}

// health says why the model cannot answer at the moment.
func (m *model) health() *statusError {
	if monitored, ok := m.batcher.Engine.(engine.Monitored); ok {
		if err := monitored.Health(); err != nil {
			return refuse(http.StatusServiceUnavailable, "%v", err)
		}
	}
	return nil
}

// schema returns what clients are told of the model's, or nil. A booster's own file has one too.
func (m *model) schema() *schema.Schema {
	switch s := m.metadata.Schema; {
	case s.Count() > 0 || s != nil && len(s.Params) > 0:
		return s
	case m.metadata.Encoded:
		return m.metadata.Columns.Schema()
	}
	return nil
}
