package server

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/salver-dev/salver/internal/copies"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
	"github.com/salver-dev/salver/predictors/tensor"
)

// warmUp is how many predictions a server makes before it reports their times. The first ones fill caches and
// compile code.
const warmUp = 20

// busyCopies is how many copies a second may join a queue of callers. With none, a candidate that is too slow for its
// share could never be found out.
const busyCopies = 2

// copyAPI labels the metrics of copies, whatever their protocol.
const copyAPI = "copy"

// copyHandlers returns, by the handler's pattern, what answers a copy of a prediction. A copy of a gRPC call comes
// over HTTP/1, which reaches a candidate whatever its port is named.
func (s *Server) copyHandlers() map[pattern]handler {
	handlers := map[pattern]handler{}
	for p, answer := range map[pattern]func(*exchange) (reply, error){
		{v1Models, ":predict"}: (*exchange).predictV1, {v2Models, "/infer"}: (*exchange).inferV2, {prefix: modelInferPath}: (*exchange).inferGRPC,
	} {
		handlers[p] = s.rest(copyAPI, func(x *exchange) (reply, error) { return x.answerCopy(answer) })
	}
	for _, a := range textAPIs() {
		for _, path := range a.paths {
			handlers[pattern{prefix: path}] = s.rest(copyAPI, func(x *exchange) (reply, error) { return x.answerCopy(a.answer) })
		}
	}
	return handlers
}

// takeCopy answers a request that is marked as a copy.
func (s *Server) takeCopy(w http.ResponseWriter, r *http.Request, p pattern, t target) {
	w.Header()[copies.Header] = []string{s.options.Origin.Revision}
	var refused *statusError
	switch meant, handle := r.Header.Get(copies.Header), s.copyRoutes()[p]; {
	case meant != s.options.Origin.Revision:
		refused = refuse(http.StatusMisdirectedRequest, "the header %s marks a copy for the revision %s; remove it", copies.Header, excerpt.Quote(meant))
	case handle == nil || r.Method != http.MethodPost || p.suffix != "" && s.check(t) != nil:
		refused = s.notFound(r.URL.Path, t)
	default:
		handle(w, r, t)
		return
	}
	s.refuseUnread(w, r, func() { refused.reply().write(w) })
}

func (x *exchange) answerCopy(answer func(*exchange) (reply, error)) (reply, error) {
	if x.model != nil && x.model.batcher.Gate.Waiting() > 0 && !x.copiesWhileBusy.Allow() {
		x.w.Header().Set(copies.SkippedHeader, "true")
		return reply{}, overloaded("callers go before copies")
	}
	// The caller's own form is written too, as that can fail, and the payload log has it.
	if _, err := answer(x); err != nil {
		if !x.predicted && x.ctx.Err() != nil {
			x.w.Header().Set(copies.SkippedHeader, "true")
		}
		return reply{}, err
	}
	if x.compute > 0 {
		x.w.Header()[copies.ComputeHeader] = []string{strconv.FormatInt(int64(x.compute), 10)}
	}
	body, jsonLength, err := copies.Encode(x.comparable())
	return reply{http.StatusOK, body, jsonLength}, err
}

// noteCompute keeps a prediction's time, unless the server is still warming up.
func (x *exchange) noteCompute(took time.Duration) {
	if x.predictions.Load() >= warmUp {
		x.compute = took
	} else {
		x.predictions.Add(1)
	}
}

// offerCopy passes on a sample of the requests that the model has answered, or has failed by its own fault.
func (x *exchange) offerCopy(status int, took time.Duration) (offered bool) {
	ownFault := status == http.StatusInternalServerError || status == http.StatusGatewayTimeout
	if !x.predicted || x.isCopy || status != http.StatusOK && !ownFault || !x.copier.Sample() {
		return false
	}
	request := copies.Request{Path: x.r.URL.RequestURI(), Header: x.addCredentials(http.Header{requestIDHeader: {x.id}}, x.caller), Body: x.body}
	if length := x.r.Header.Get(v2.HeaderLength); length != "" {
		request.Header.Set(v2.HeaderLength, length)
	}
	answer := copies.Answer{Status: status, Compute: x.compute}
	if !ownFault {
		answer.Outputs = x.comparable()
	}
	x.copier.Offer(request, answer, took)
	return true
}

// comparable returns the outputs as the caller sees them: V1 names no single output. A classifier whose classes
// are 1.0 and 2.0 gives labels, and not numbers that may be close.
func (x *exchange) comparable() []tensor.Tensor {
	outputs := slices.Clone(x.served)
	for i, t := range outputs {
		if t.Name == engine.Predict && x.model.metadata.HasOutput(engine.Probabilities) {
			outputs[i].Data = wholeNumbers(t.Data)
		}
	}
	if len(outputs) == 1 && x.nameless {
		outputs[0].Name = ""
	}
	return outputs
}

// wholeNumbers returns floats as integers if all are whole, and any other data as it is.
func wholeNumbers(data any) any {
	t := tensor.Tensor{Data: data}
	if t.Datatype() != tensor.FP64 && t.Datatype() != tensor.FP32 {
		return data
	}
	floats, _ := t.Floats()
	whole := make([]int64, len(floats))
	for i, x := range floats {
		if x != math.Trunc(x) || math.Abs(x) > 1<<53 {
			return data
		}
		whole[i] = int64(x)
	}
	return whole
}
