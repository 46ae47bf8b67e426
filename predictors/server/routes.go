package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
)

const modelsPath = "/v1/models"

// route is what answers a path. http.ServeMux would answer mistakes in plain text or with redirects.
type route struct {
	method string
	handle func(http.ResponseWriter, *http.Request) reply
}

// reply is a status and a JSON body.
type reply struct {
	status int
	body   []byte
}

type fields = map[string]any

func jsonReply(status int, body fields) reply {
	text, _ := json.Marshal(body) // strings and booleans cannot fail
	return reply{status, append(text, '\n')}
}

func errorReply(status int, format string, args ...any) reply {
	return jsonReply(status, fields{"error": fmt.Sprintf(format, args...)})
}

func (s *Server) makeRoutes() map[string]route {
	always := func(body fields) route {
		fixed := jsonReply(http.StatusOK, body)
		return route{http.MethodGet, func(http.ResponseWriter, *http.Request) reply { return fixed }}
	}
	post := func(answer protocol) route {
		return route{http.MethodPost, func(w http.ResponseWriter, r *http.Request) reply { return s.predict(w, r, answer) }}
	}
	modelPath := modelsPath + "/" + s.options.Name
	return map[string]route{
		"":                     always(fields{"status": "alive"}),
		contract.LivePath:      always(fields{"live": true}),
		contract.ReadyPath:     {http.MethodGet, s.serverReady},
		modelsPath:             always(fields{"models": []string{s.options.Name}}),
		modelPath:              {http.MethodGet, s.modelReady},
		modelPath + ":predict": post(s.predictV1),
		"/v2/models/" + s.options.Name + "/infer": post(s.inferV2),
	}
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) {
	var answer reply
	switch route, found := s.routes[strings.TrimSuffix(r.URL.Path, "/")]; {
	case !found:
		answer = errorReply(http.StatusNotFound, "nothing is served at %s; the model here is %q, at POST %s/%s:predict",
			excerpt.Quote(r.URL.Path), s.options.Name, modelsPath, s.options.Name)
	case r.Method == route.method, r.Method == http.MethodHead && route.method == http.MethodGet:
		answer = route.handle(w, r)
	default:
		w.Header().Set("Allow", route.method)
		answer = errorReply(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, route.method, excerpt.Quote(r.Method))
	}
	if s.draining.Load() {
		// This ends keep-alive with an answer, and is a GOAWAY in HTTP/2. SetKeepAlivesEnabled would
		// close idle connections at once, under any request that is already on its way.
		w.Header().Set("Connection", "close")
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(answer.body)))
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // a client that has left cannot be told
}

func (s *Server) serverReady(http.ResponseWriter, *http.Request) reply {
	return s.readiness(fields{})
}

func (s *Server) modelReady(http.ResponseWriter, *http.Request) reply {
	body := fields{"name": s.options.Name}
	if m := s.model.Load(); m != nil {
		body["digest"] = m.digest
	}
	return s.readiness(body)
}

func (s *Server) readiness(body fields) reply {
	switch {
	case s.draining.Load():
		body["ready"], body["error"] = false, "the server is shutting down"
	case s.model.Load() == nil:
		body["ready"], body["error"] = false, stillLoading
	default:
		body["ready"] = true
		return jsonReply(http.StatusOK, body)
	}
	return jsonReply(http.StatusServiceUnavailable, body)
}
