package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/openai"
	"github.com/salver-dev/salver/predictors/payloadlog"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	// openAIPrefix is where KServe has these routes.
	openAIPrefix = "/openai"
	openAIModels = openAIPrefix + v1Models
	// truncatedHeader says how many of a request's texts were longer than the model reads.
	truncatedHeader = "Salver-Truncated"
	// textBatchRows is the size of a text model's batches, unless a flag sets it.
	textBatchRows = 64
)

// textAPI is a route whose body names the model.
type textAPI struct {
	name   string
	paths  []string
	answer func(*exchange) (reply, error)
}

func textAPIs() []textAPI {
	return []textAPI{
		{"embeddings", []string{"/v1/embeddings", openAIPrefix + "/v1/embeddings"}, (*exchange).embed},
		// Cohere's newer client calls /v2.
		{"rerank", []string{"/v1/rerank", openAIPrefix + "/v1/rerank", "/v2/rerank"}, (*exchange).rerank},
	}
}

// addOpenAIRoutes makes each route's metrics only when they are needed, as most servers have no text model.
func (s *Server) addOpenAIRoutes(routes map[pattern]route) {
	for _, a := range textAPIs() {
		handle := sync.OnceValue(func() handler {
			return s.handler(api{a.name, a.answer, func(x *exchange, r reply, refused *statusError) {
				if refused != nil {
					r = refused.openAIReply()
				}
				x.writeREST(r, nil)
			}})
		})
		s.textHandlers = append(s.textHandlers, handle)
		for _, path := range a.paths {
			routes[pattern{prefix: path}] = route{http.MethodPost, func(w http.ResponseWriter, r *http.Request, t target) { handle()(w, r, t) }}
		}
	}
	routes[pattern{prefix: openAIPrefix + "/v1/models"}] = get(func(ctx context.Context, _ target) reply { return s.listOpenAI(ctx, (*statusError).openAIReply) })
	routes[pattern{openAIModels, ""}] = get(func(ctx context.Context, t target) reply {
		if _, refused := s.look(ctx, t); refused != nil {
			return refused.openAIReply()
		}
		return jsonReply(http.StatusOK, s.openAIModel(t.name))
	})
}

// isOpenAI also takes the routes of OpenAI's that are not served, such as /v1/completions. Errors under /v1/models keep V1's shape.
func isOpenAI(path string) bool {
	return strings.HasPrefix(path, openAIPrefix+"/") || strings.HasPrefix(path, "/v2/rerank") ||
		strings.HasPrefix(path, "/v1/") && !strings.HasPrefix(path, "/v1/model")
}

// replyTo writes a refusal in the shape that a path's clients expect.
func (r *statusError) replyTo(request *http.Request) reply {
	if isOpenAI(request.URL.Path) {
		return r.openAIReply()
	}
	return r.reply()
}

func (r *statusError) openAIReply() reply {
	problem := fields{"message": r.message, "type": "invalid_request_error", "param": nil, "code": nil}
	switch {
	case r.status == http.StatusUnauthorized:
		problem["code"] = "invalid_api_key"
	case r.status == http.StatusNotFound && r.param == "model":
		problem["code"] = "model_not_found"
	case r.status == http.StatusTooManyRequests:
		problem["type"], problem["code"] = "rate_limit_error", "rate_limit_exceeded"
	case r.status >= http.StatusInternalServerError:
		problem["type"] = "server_error"
	}
	if r.param != "" {
		problem["param"] = r.param
	}
	return jsonReply(r.status, fields{"error": problem})
}

type openAIModel struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

func (s *Server) openAIModel(name string) openAIModel {
	return openAIModel{name, "model", s.created.Unix(), serverName}
}

// listOpenAI gives V1's list and OpenAI's in one object.
func (s *Server) listOpenAI(ctx context.Context, write func(*statusError) reply) reply {
	names, refused := s.modelNames(ctx)
	if refused != nil {
		return write(refused)
	}
	data := make([]openAIModel, len(names))
	for i, name := range names {
		data[i] = s.openAIModel(name)
	}
	return jsonReply(http.StatusOK, fields{"models": names, "object": "list", "data": data})
}

// readText decodes the body, and checks that the model that it names has the task.
func (x *exchange) readText(task string, decode func(body []byte) (model string, err error)) (err error) {
	x.weigh, x.namedInBody = weighJSON, true
	var name string
	body, err := x.readREST()
	if err == nil {
		err = x.decoding.Run(x.ctx, func() (err error) {
			name, err = decode(body)
			x.logBody(payloadlog.Request, body, err)
			return asStatusError(err)
		})
	}
	if refused := x.check(target{name: cmp.Or(name, x.target.name)}); err == nil && refused != nil {
		err = refused
	}
	if refused, ok := errors.AsType[*statusError](err); ok && refused.status == http.StatusNotFound {
		return &statusError{status: refused.status, message: refused.message, param: "model"}
	} else if err != nil {
		return err
	}
	if text := x.model.metadata.Text; text == nil || text.Task != task {
		needs := map[string]string{engine.Embed: "an embedding model", engine.Rerank: "a cross-encoder"}[task]
		return asStatusError(openai.Refuse("model", "%q does not %s; this route needs %s of the format huggingface, with no transformer or graph in front", x.target.name, task, needs))
	}
	return nil
}

// asStatusError takes an error that is the client's, or nil.
func asStatusError(err error) error {
	if err == nil {
		return nil
	}
	refused := refuse(http.StatusBadRequest, "%v", err)
	if bad, ok := errors.AsType[*openai.ParamError](err); ok {
		refused.param = bad.Param
	}
	return refused
}

func (x *exchange) embed() (reply, error) {
	var request openai.Embeddings
	if err := x.readText(engine.Embed, func(body []byte) (_ string, err error) {
		request, err = openai.DecodeEmbeddings(body)
		return request.Model, err
	}); err != nil {
		return reply{}, err
	}
	inputs, err := request.Inputs(x.model.metadata.Text)
	if err != nil {
		return reply{}, asStatusError(err)
	}
	return x.answerText(inputs, func(output tensor.Tensor) ([]byte, error) {
		return request.Answer(x.target.name, x.model.metadata.Text, output, x.tokens)
	})
}

func (x *exchange) rerank() (reply, error) {
	var request openai.Rerank
	if err := x.readText(engine.Rerank, func(body []byte) (_ string, err error) {
		request, err = openai.DecodeRerank(body)
		return request.Model, err
	}); err != nil {
		return reply{}, err
	}
	return x.answerText(request.Inputs(), func(output tensor.Tensor) ([]byte, error) {
		return request.Answer(x.id, x.target.name, output, x.tokens)
	})
}

func (x *exchange) answerText(inputs []tensor.Tensor, encode func(tensor.Tensor) ([]byte, error)) (reply, error) {
	outputs, err := x.predict(inputs, nil, engine.Predict)
	if err != nil {
		return reply{}, err
	}
	body, err := encode(outputs[0])
	if err != nil {
		return reply{}, err
	}
	return x.answerJSON(body), nil
}

// countUsage takes a text model's last output, which the server has asked for, in any protocol.
func (x *exchange) countUsage(usage tensor.Tensor) {
	counts, _ := usage.Data.([]int64)
	truncated := 0
	for i := 0; i+1 < len(counts); i += 2 {
		x.tokens, truncated = x.tokens+int(counts[i]), truncated+int(counts[i+1])
	}
	if truncated > 0 {
		x.w.Header().Set(truncatedHeader, strconv.Itoa(truncated))
	}
	if !x.isCopy {
		x.metrics.Text().Observe(x.tokens, truncated)
	}
}
