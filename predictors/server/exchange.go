package server

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/buffers"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/registry"
	"github.com/salver-dev/salver/predictors/telemetry"
	"github.com/salver-dev/salver/predictors/tensor"
)

const requestIDHeader = "X-Request-Id"

// api is one way to ask for a prediction. All share the limits, the metrics, the trace and the payload log.
type api struct {
	// name labels its metrics.
	name string
	// answer reads the request and returns the reply to it.
	answer func(*exchange) (reply, error)
	// write sends the reply, or the refusal if there is one.
	write func(*exchange, reply, *statusError)
}

// exchange is one prediction, from its headers to its answer.
type exchange struct {
	*Server
	ctx        context.Context
	w          http.ResponseWriter
	r          *http.Request
	connection *http.ResponseController
	// deadline is the server's, and givesUp the earliest of that and the client's own.
	deadline, givesUp time.Time
	id                string
	// caller is empty if the server has no keys.
	caller string

	target target
	// namedInBody says that the body's field "model" names the target.
	namedInBody bool
	// oneOfMany is the name of a stored model, in a server of many.
	oneOfMany string
	// model is that of the lease.
	lease       *registry.Lease[*model]
	model       *model
	reservation *reservation
	// tokens is what a text model has read.
	rows, tokens int
	// weigh says what a body will take, size is what is known of that, and hold is the memory for it.
	weigh func(body []byte) footprint
	size  footprint
	hold  memory.Hold
	// nodes has the way that each row took through a graph.
	nodes []string
	// bodyRead says that no more of the body is to come.
	bodyRead bool
	// isCopy marks a request that a baseline has copied.
	isCopy bool
	// These are kept for a copy: whether the model was called, with what, its outputs and its time, and whether
	// the protocol leaves the name of a single output out.
	predicted bool
	body      []byte
	served    []tensor.Tensor
	compute   time.Duration
	nameless  bool
	// buffer holds the body, and table the numbers that a tree model was called with.
	buffer []byte
	table  []float64
	// cancel and timers belong to the client's own timeouts.
	cancel context.CancelCauseFunc
	timers []*time.Timer
}

func (s *Server) handler(a api) handler {
	metrics := s.newSeries(a.name)
	return func(w http.ResponseWriter, r *http.Request, t target) {
		start := time.Now()
		x := &exchange{Server: s, w: w, r: r, connection: http.NewResponseController(w), deadline: start.Add(s.options.Timeout), id: requestID(r.Header), target: t}
		if x.isCopy = a.name == copyAPI; s.keys != nil {
			x.caller = r.Header.Get(contract.CallerHeader)
		}
		w.Header()[requestIDHeader] = []string{x.id}
		ctx, span := s.options.Tracing.Start(r.Context(), r.Header, a.name)
		defer span.End()
		ctx, cancel := context.WithDeadline(ctx, x.deadline)
		defer cancel()
		x.ctx, x.givesUp = ctx, x.deadline
		defer x.release()
		x.giveUpAfter(callersTimeout(r.Header))

		answer, err := x.run(a)
		var refused *statusError
		if err != nil {
			refused = x.toStatusError(err)
			answer = refused.reply()
		}
		if answer.status == http.StatusTooManyRequests {
			s.backlog.noteRejection(r)
		}
		took := time.Since(start)
		x.record(a.name, metrics.of(x.oneOfMany), span, answer.status, took)
		x.endKeepAlive(w, r)
		if refused == nil || x.bodyRead || a.name == "grpc" {
			a.write(x, answer, refused)
			if copied := x.offerCopy(answer.status, took); refused == nil && !copied {
				x.recycle()
			}
			return
		}
		x.release()
		x.refuseUnread(w, r, func() { a.write(x, answer, refused) })
	}
}

// requestID takes the client's, if it is fit for a header and a log. KServe's logger reads Ce-Id.
func requestID(header http.Header) string {
	for _, name := range []string{"Ce-Id", requestIDHeader} {
		if id := header.Get(name); id != "" && len(id) <= 128 && !strings.ContainsFunc(id, func(c rune) bool { return c < ' ' || c > '~' }) {
			return id
		}
	}
	return uuid.NewString()
}

func (x *exchange) run(a api) (answer reply, err error) {
	if !x.ready.Load() {
		return reply{}, errLoading
	}
	// A model that calls other servers is always its server's only model.
	if x.tryLease(); x.model != nil && x.model.callsOthers {
		x.ctx = context.WithValue(x.ctx, engine.CallerKey{}, x)
	}
	if x.hold.Budget = x.options.Memory; x.hold.Budget != nil {
		x.ctx = context.WithValue(x.ctx, memory.HoldKey{}, &x.hold)
	}
	if x.reservation, err = x.admission.admit(); err != nil {
		return reply{}, err
	}
	if answer, err = a.answer(x); x.model != nil && x.r.Header[contract.ViaHeader] != nil {
		x.w.Header()[contract.SignatureHeader] = []string{x.model.digests()}
	}
	x.releaseModel() // a client that reads slowly must not keep it loaded
	x.reservation.charge(len(answer.body))
	return answer, err
}

func (x *exchange) release() {
	for _, timer := range x.timers {
		timer.Stop()
	}
	if x.reservation != nil {
		x.reservation.release()
		x.reservation = nil
	}
	x.hold.Release()
	x.releaseModel()
}

// recycle follows a successful answer. Only a tree model is sure to have finished with its input by then, and the payload log reads it later.
func (x *exchange) recycle() {
	if x.table != nil && x.payloads == nil {
		buffers.Bytes.Put(x.buffer)
		buffers.Floats.Put(x.table)
	}
}

func (x *exchange) releaseModel() {
	if x.lease != nil {
		x.lease.Release()
		x.lease = nil
	}
}

// giveUpAfter honours a client's own timeout, if it has one. It is no deadline of the context's, so that
// an impatient client cannot cut a batch short or have a Python worker replaced.
func (x *exchange) giveUpAfter(timeout time.Duration) {
	if timeout <= 0 {
		return
	}
	if x.cancel == nil {
		x.ctx, x.cancel = context.WithCancelCause(x.ctx)
	}
	if own := time.Now().Add(timeout); own.Before(x.givesUp) {
		x.givesUp = own
	}
	cancel := x.cancel
	x.timers = append(x.timers, time.AfterFunc(timeout, func() {
		cancel(refuse(http.StatusRequestTimeout, "the request took longer than its own timeout of %s", timeout))
	}))
}

// decode runs a decoder, whose every error is the client's. Few run at once, as they need only the CPU.
func (x *exchange) decode(decoder func() error) error {
	return x.decoding.Run(x.ctx, func() error {
		if err := decoder(); err != nil {
			return refuse(http.StatusBadRequest, "%v", err)
		}
		return nil
	})
}

func (x *exchange) toStatusError(err error) *statusError {
	if errors.Is(err, context.Canceled) && x.ctx.Err() != nil {
		err = context.Cause(x.ctx)
	}
	if errors.Is(err, engine.ErrBusy) {
		err = overloaded("its queue takes more than %s (--max-queue-wait)", x.maxQueueWait())
	}
	if errors.Is(err, memory.ErrBusy) {
		err = overloaded("other requests hold the memory that this one needs")
	}
	if large, ok := errors.AsType[*memory.TooLarge](err); ok {
		return x.tooLarge(large)
	}
	if refused, ok := errors.AsType[*statusError](err); ok {
		return refused
	}
	if passed, ok := errors.AsType[*engine.StatusError](err); ok {
		// The caller's key was valid, so the caller cannot fix this error.
		if passed.Status == http.StatusUnauthorized && x.keys != nil {
			return refuse(http.StatusBadGateway, "another component refused the service's own key; all of them need the same entry %s", contract.OwnKey)
		}
		return refuse(passed.Status, "%s", passed.Message)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusGatewayTimeout, "the request took longer than %s; send fewer rows or raise the timeout", x.options.Timeout)
	}
	if input, ok := errors.AsType[*engine.InputError](err); ok {
		return refuse(http.StatusBadRequest, "%v", input)
	}
	if errors.Is(err, context.Canceled) {
		return refuse(statusClientLeft, "the client closed the connection")
	}
	x.logFailure(err)
	return refuse(http.StatusInternalServerError, "prediction failed: %v", err)
}

// logFailure writes at a bounded rate, as a broken model fails every request. It counts those that it leaves out.
func (x *exchange) logFailure(err error) {
	if !x.failures.Allow() {
		x.unlogged.Add(1)
		return
	}
	facts := append(x.identity(), "error", err)
	if inside, ok := errors.AsType[*engine.ModelError](err); ok && inside.Traceback != "" {
		facts = append(facts, "step", inside.Step, "traceback", inside.Traceback)
	}
	if n := x.unlogged.Swap(0); n > 0 {
		facts = append(facts, "not_logged_before", n)
	}
	x.options.Log.Error("prediction failed", facts...)
}

func (x *exchange) identity() []any {
	facts := []any{"request_id", x.id}
	if x.caller != "" {
		facts = append(facts, "caller", x.caller)
	}
	if x.oneOfMany != "" {
		facts = append(facts, "model", x.oneOfMany)
	}
	if span := trace.SpanContextFromContext(x.ctx); span.HasTraceID() {
		facts = append(facts, "trace_id", span.TraceID().String())
	}
	return facts
}

// record omits an error's message, which may quote the request's data.
func (x *exchange) record(api string, metrics *telemetry.API, span trace.Span, status int, took time.Duration) {
	metrics.Observe(status, x.rows, took)
	if x.caller != "" && !x.isCopy {
		x.metrics.ObserveCaller(x.caller, status)
	}
	if span.IsRecording() {
		span.SetAttributes(attribute.Int("http.response.status_code", status), attribute.Int("salver.rows", x.rows), attribute.String("salver.request_id", x.id))
		if x.oneOfMany != "" {
			span.SetAttributes(attribute.String("salver.model", x.oneOfMany))
		}
		if status >= http.StatusInternalServerError {
			span.SetStatus(codes.Error, http.StatusText(status))
		}
	}
	if x.options.AccessLog {
		x.options.Log.Info("request", append(x.identity(), "api", api, "status", status, "rows", x.rows, "seconds", took.Seconds())...)
	}
}
