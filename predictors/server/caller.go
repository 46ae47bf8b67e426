package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/telemetry"
)

// Forwarded implements engine.Caller. The time is rounded up, so that this server's own timeout comes first.
func (x *exchange) Forwarded() http.Header {
	header := telemetry.TraceHeaders(x.ctx)
	header.Set(requestIDHeader, x.id)
	// KServe's logger pairs a request's event with its response's by this header.
	header.Set("Ce-Id", x.id)
	header.Set(contract.TimeoutHeader, strconv.FormatInt(max(time.Until(x.givesUp).Milliseconds(), 0)+10, 10))
	if via := x.r.Header[contract.ViaHeader]; via != nil {
		header[contract.ViaHeader] = via
	}
	return x.addCredentials(header, x.caller)
}

// Answered implements engine.Caller.
func (x *exchange) Answered(header http.Header) {
	if nodes := header[contract.NodeHeader]; nodes != nil {
		x.w.Header()[contract.NodeHeader] = nodes
	}
	if revision := header.Get(contract.RevisionHeader); revision != "" {
		x.w.Header().Set(contract.PredictorRevisionHeader, revision)
	}
}

// batchCaller is the engine.Caller of a batch, which belongs to no single request.
type batchCaller struct{ *Server }

func (b batchCaller) Forwarded() http.Header { return b.addCredentials(http.Header{}, contract.OwnKey) }
func (batchCaller) Answered(http.Header)     {}

// callersTimeout reads what Forwarded has written. It gives 0 for no timeout.
func callersTimeout(header http.Header) time.Duration {
	if values := header[contract.TimeoutHeader]; values != nil {
		if milliseconds, err := strconv.ParseUint(values[0], 10, 32); err == nil {
			return time.Duration(milliseconds) * time.Millisecond
		}
	}
	return 0
}
