package server

import (
	"sync"
	"sync/atomic"

	"github.com/salver-dev/salver/predictors/telemetry"
)

// otherModels is the label of the requests to unknown names, and to the models that have no series of their own.
const otherModels = "(other)"

// series is the metrics of one API for each model.
type series struct {
	api     string
	metrics *telemetry.Metrics
	named   *named
	// rest is for a server's one model, or for otherModels.
	rest    *telemetry.API
	byModel sync.Map
}

// named is the models that have series of their own. They are the first to be asked, and keep them, as a counter
// that came and went could not be added up.
type named struct {
	names sync.Map
	left  atomic.Int64
}

func (n *named) admits(name string) bool {
	if _, ok := n.names.Load(name); ok || n.left.Load() <= 0 {
		return ok
	}
	if n.left.Add(-1) < 0 {
		n.left.Add(1)
		return false
	}
	if _, twice := n.names.LoadOrStore(name, nil); twice {
		n.left.Add(1)
	}
	return true
}

func (s *Server) newSeries(api string) *series {
	if s.options.Many == nil {
		return &series{rest: s.metrics.API(api)}
	}
	return &series{api: api, metrics: s.metrics, named: &s.named, rest: s.metrics.ModelAPI(otherModels, api)}
}

// of returns the metrics of a model. The name is that of a stored model, or "".
func (s *series) of(model string) *telemetry.API {
	if s.named == nil || model == "" {
		return s.rest
	}
	found, ok := s.byModel.Load(model)
	if !ok && !s.named.admits(model) {
		return s.rest
	} else if !ok {
		found, _ = s.byModel.LoadOrStore(model, s.metrics.ModelAPI(model, s.api))
	}
	return found.(*telemetry.API)
}
