package server

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/salver-dev/salver/internal/copies"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
)

// handler answers a request, given the model that its path names.
type handler func(http.ResponseWriter, *http.Request, target)

// route is what answers a path. http.ServeMux would answer mistakes in plain text or with redirects.
type route struct {
	method string
	handle handler
}

func get(answer func(context.Context, target) reply) route {
	return route{http.MethodGet, func(w http.ResponseWriter, r *http.Request, t target) { answer(r.Context(), t).write(w) }}
}

func (s *Server) makeRoutes() map[pattern]route {
	always := func(body fields) route {
		fixed := jsonReply(http.StatusOK, body)
		return get(func(context.Context, target) reply { return fixed })
	}
	routes := map[pattern]route{
		{prefix: ""}:                 always(fields{"status": "alive"}),
		{prefix: "/metrics"}:         {http.MethodGet, func(w http.ResponseWriter, r *http.Request, _ target) { s.metrics.ServeHTTP(w, r) }},
		{prefix: "/openapi.json"}:    get(s.openAPI),
		{prefix: "/v1/models"}:       get(func(ctx context.Context, _ target) reply { return s.listOpenAI(ctx, (*statusError).reply) }),
		{v1Models, ""}:               get(s.modelReady),
		{v1Models, ":predict"}:       {http.MethodPost, s.rest("v1", (*exchange).predictV1)},
		{v1Models, ":explain"}:       {http.MethodPost, s.rest("explain", (*exchange).explainV1)},
		{prefix: "/v2"}:              always(fields{"name": serverName, "version": serverVersion(), "extensions": s.extensions()}),
		{prefix: contract.LivePath}:  always(fields{"live": true}),
		{prefix: contract.ReadyPath}: get(s.serverReady),
		{prefix: "/v2/models"}:       get(s.listModels),
		{v2Models, ""}:               get(s.modelMetadata),
		{v2Models, "/ready"}:         get(s.modelReady),
		{v2Models, "/infer"}:         {http.MethodPost, s.rest("v2", (*exchange).inferV2)},
	}
	if s.addOpenAIRoutes(routes); s.options.Many != nil {
		maps.Copy(routes, s.repositoryRoutes())
	}
	return routes
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) {
	s.endKeepAlive(w, r)
	isGRPC := r.ProtoMajor == 2 && r.Method == http.MethodPost && strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc")
	if r.ContentLength != 0 && !isGRPC {
		// net/http waits for the rest of a body that the handler does not read.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(s.limits.ClientTimeout))
	}
	path := strings.TrimSuffix(r.URL.Path, "/")
	if s.keys != nil && !s.authenticate(r) && !isProbe(r, path, isGRPC) {
		s.refuseUnauthenticated(w, r, isGRPC)
		return
	}
	w.Header()[contract.RevisionHeader] = []string{s.options.Origin.Revision}
	p, t := splitPath(path)
	route, found := s.routes[p]
	switch found = found && (!strings.HasSuffix(p.prefix, "/") || s.check(t) == nil); {
	case r.Header[copies.Header] != nil:
		s.takeCopy(w, r, p, t)
	case found && (r.Method == route.method || r.Method == http.MethodHead && route.method == http.MethodGet):
		route.handle(w, r, t)
	case found:
		w.Header().Set("Allow", route.method)
		refused := refuse(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, route.method, excerpt.Quote(r.Method))
		s.refuseUnread(w, r, func() { refused.replyTo(r).write(w) })
	case isGRPC && r.URL.Path == modelInferPath:
		s.modelInfer(w, r, t)
	case isGRPC:
		s.services.ServeHTTP(w, r)
	default:
		s.refuseUnread(w, r, func() { s.notFound(r.URL.Path, t).replyTo(r).write(w) })
	}
}

func (s *Server) notFound(path string, t target) *statusError {
	name := s.options.Name
	switch refused, many := s.check(t), s.options.Many != nil; {
	case refused != nil && (t.name == name || many && t.name != ""):
		return refused
	case isOpenAI(path) && strings.HasSuffix(path, "completions"):
		return refuse(http.StatusNotFound, "this server does not chat; for %s, serve a model of the format gguf, or use vLLM", excerpt.Quote(path))
	case many:
		return refuse(http.StatusNotFound, "nothing is served at %s; GET /v2/models lists the models, which are at POST %sNAME:predict and %sNAME/infer",
			excerpt.Quote(path), v1Models, v2Models)
	}
	return refuse(http.StatusNotFound, "nothing is served at %s; the model here is %q, at POST %s:predict and %s/infer",
		excerpt.Quote(path), name, v1Models+name, v2Models+name)
}

// openedKey is the context's key for when a connection was opened.
type openedKey struct{}

// endKeepAlive ends keep-alive with an answer, which is a GOAWAY in HTTP/2. SetKeepAlivesEnabled
// would close idle connections at once, under any request that is already on its way.
func (s *Server) endKeepAlive(w http.ResponseWriter, r *http.Request) {
	opened, aging := r.Context().Value(openedKey{}).(time.Time)
	if s.draining.Load() || (aging && time.Since(opened) > maxConnectionAge) {
		w.Header().Set("Connection", "close")
	}
}
