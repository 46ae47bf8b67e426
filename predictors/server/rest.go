package server

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/payloadlog"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
	"github.com/salver-dev/salver/predictors/schedule"
	"github.com/salver-dev/salver/predictors/tensor"
)

func (s *Server) rest(name string, answer func(*exchange) (reply, error)) handler {
	return s.handler(api{name, answer, (*exchange).writeREST})
}

func (x *exchange) writeREST(r reply, _ *statusError) {
	r.writeHeader(x.w)
	x.writeBody(r.body)
}

// readREST never looks at Content-Type, since "curl -d" calls everything a form.
func (x *exchange) readREST() ([]byte, error) {
	return x.readBody(&upload{exchange: x, ended: x.r.ContentLength == 0}, x.r.ContentLength, x.r.Header.Get("Content-Encoding"))
}

func (x *exchange) readV1() (inputs []tensor.Tensor, err error) {
	x.weigh = x.weighV1
	body, err := x.readREST()
	if err != nil {
		return nil, err
	}
	var params map[string][]byte
	err = x.decode(func() (err error) {
		inputs, params, err = x.model.v1.DecodeWithParams(body)
		x.logBody(payloadlog.Request, body, err)
		return err
	})
	if err != nil {
		return nil, err
	}
	return inputs, x.passParams(params)
}

func (x *exchange) answerJSON(body []byte) reply {
	x.logBody(payloadlog.Response, body, nil)
	return reply{status: http.StatusOK, body: body}
}

// queriedOutputs leaves other parameters alone, as they may be an ingress's.
func (x *exchange) queriedOutputs() ([]string, error) {
	if x.r.URL.RawQuery == "" {
		return nil, nil
	}
	query := x.r.URL.Query()
	if query.Has("outputs") {
		return nil, refuse(http.StatusBadRequest, "the query parameter is called output; repeat it for several")
	}
	return slices.Compact(slices.Sorted(slices.Values(query["output"]))), nil
}

func (x *exchange) predictV1() (reply, error) {
	x.nameless = true
	inputs, err := x.readV1()
	if err != nil {
		return reply{}, err
	}
	wanted, err := x.queriedOutputs()
	if err != nil {
		return reply{}, err
	}
	outputs, err := x.predict(inputs, wanted, cmp.Or(x.options.Output, x.model.metadata.Prediction))
	if err != nil {
		return reply{}, err
	}
	if err := x.checkRows(outputs); err != nil {
		return reply{}, err
	}
	body, err := v1.Encode(outputs)
	if err != nil {
		return reply{}, err
	}
	return x.answerJSON(body), nil
}

// checkRows holds the user's own code to V1's rows, whatever shape they have. One value may answer one row.
func (x *exchange) checkRows(outputs []tensor.Tensor) error {
	if m := x.model; m.metadata.Platform != "python" || slices.ContainsFunc(m.signature.Outputs, func(spec tensor.Spec) bool {
		return len(spec.Shape) == 0 || spec.Shape[0] != tensor.Dynamic
	}) {
		return nil
	}
	for _, output := range outputs {
		if len(output.Shape) == 0 && x.rows > 1 || len(output.Shape) > 0 && output.Shape[0] != x.rows {
			return fmt.Errorf("the output %s has the shape %v for %d rows; return one entry for each row", output.Name, output.Shape, x.rows)
		}
	}
	return nil
}

func (x *exchange) explainV1() (reply, error) {
	inputs, err := x.readV1()
	if err != nil {
		return reply{}, err
	}
	if relay, ok := x.model.batcher.Engine.(engine.Relay); ok {
		x.rows = schedule.Rows(inputs)
		body, err := relay.Explanation(x.ctx, inputs)
		if err != nil {
			return reply{}, err
		}
		return x.answerJSON(body), nil
	}
	contributions, err := x.explain(inputs)
	if err != nil {
		return reply{}, err
	}
	return x.answerJSON(v1.EncodeExplanations(contributions, x.model.metadata.Columns)), nil
}

func (x *exchange) readV2() (request v2.Request, err error) {
	x.weigh = func(body []byte) footprint {
		split, err := strconv.Atoi(x.r.Header.Get(v2.HeaderLength))
		if err != nil || split < 0 || split > len(body) {
			split = len(body)
		}
		return weighV2(body[:split], len(body)-split)
	}
	body, err := x.readREST()
	if err != nil {
		return request, err
	}
	split := len(body)
	if text := x.r.Header.Get(v2.HeaderLength); text != "" {
		if split, err = strconv.Atoi(text); err != nil || split <= 0 || split > len(body) {
			return request, refuse(http.StatusBadRequest, "the header %s is %s; it must be the length of the JSON that starts the body's %d bytes",
				v2.HeaderLength, excerpt.Quote(text), len(body))
		}
	}
	err = x.decode(func() (err error) {
		if request, err = (v2.Decoder{MaxNesting: x.limits.Nesting, Schema: x.model.metadata.Schema}).Decode(body[:split], body[split:]); err == nil && split < len(body) {
			x.logInputs(request, len(body))
		} else {
			x.logBody(payloadlog.Request, body, err)
		}
		return err
	})
	if err != nil {
		return request, err
	}
	return request, x.passParams(request.Params)
}

func (x *exchange) inferV2() (reply, error) {
	request, err := x.readV2()
	if err != nil {
		return reply{}, err
	}
	if len(request.Outputs) == 0 {
		if request.Outputs, err = x.queriedOutputs(); err != nil {
			return reply{}, err
		}
	}
	x.giveUpAfter(request.Timeout)
	outputs, err := x.infer(request.Inputs, request.Outputs)
	if err != nil {
		return reply{}, err
	}
	body, jsonLength, err := request.Answer(x.target.name, x.target.version, outputs)
	switch {
	case err != nil:
		return reply{}, err
	case jsonLength == 0:
		return x.answerJSON(body), nil
	}
	x.logOutputs(request.ID, outputs, len(body))
	return reply{http.StatusOK, body, jsonLength}, nil
}
