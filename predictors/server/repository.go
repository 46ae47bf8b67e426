package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/repository"
)

// V2's model repository extension, which a server of many models has. Over REST and gRPC it is the same three calls.

const (
	repositoryExtension = "model_repository"
	repositoryModels    = "/v2/repository/models/"
)

// listed is one model in the index.
type listed struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	State   string `json:"state"`
	Reason  string `json:"reason"`
}

// list runs call for only a few callers at a time, as the listing of a large location takes tens of megabytes.
func (s *Server) list(ctx context.Context, do func(context.Context) error) *statusError {
	return s.call(ctx, "", func(ctx context.Context) error {
		select {
		case s.listing <- struct{}{}:
			defer func() { <-s.listing }()
			return do(ctx)
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func (s *Server) index(ctx context.Context, onlyLoaded bool) (models []listed, _ *statusError) {
	models = []listed{}
	refused := s.list(ctx, func(ctx context.Context) error {
		states, err := s.models.Index(ctx)
		for _, state := range states {
			m := listed{state.Name, s.options.Version, "UNAVAILABLE", "it loads on its first request"}
			switch {
			case state.Loaded && state.Failure != nil:
				m.State, m.Reason = "READY", "it answers from its earlier files: "+state.Failure.Error()
			case state.Loaded:
				m.State, m.Reason = "READY", ""
			case state.Failure != nil:
				m.Reason = state.Failure.Error()
			case state.Loading:
				m.State, m.Reason = "LOADING", ""
			}
			if state.Loaded || !onlyLoaded {
				models = append(models, m)
			}
		}
		return err
	})
	return models, refused
}

func (s *Server) modelNames(ctx context.Context) (names []string, refused *statusError) {
	if s.options.Many == nil {
		return []string{s.options.Name}, nil
	}
	refused = s.list(ctx, func(ctx context.Context) (err error) { names, err = s.options.Many.Source.Names(ctx); return err })
	return append([]string{}, names...), refused
}

func (s *Server) listModels(ctx context.Context, _ target) reply {
	names, refused := s.modelNames(ctx)
	if refused != nil {
		return refused.reply()
	}
	return jsonReply(http.StatusOK, fields{"models": names})
}

// hint loads or unloads a model. A caller's own files and settings would come as parameters.
func (s *Server) hint(ctx context.Context, name string, parameters []string, do func(context.Context, string) error) *statusError {
	// Triton's clients always send this one, and no model here has dependents.
	parameters = slices.DeleteFunc(parameters, func(key string) bool { return key == "unload_dependents" })
	if len(parameters) > 0 {
		return refuse(http.StatusBadRequest, "the parameter %s is not supported; a model comes only from the server's own location, by its name",
			excerpt.Quote(slices.Min(parameters)))
	}
	if refused := s.check(target{name: name}); refused != nil {
		return refused
	}
	return s.call(ctx, name, func(ctx context.Context) error { return do(ctx, name) })
}

func (s *Server) repositoryRoutes() map[pattern]route {
	hint := func(do func(context.Context, string) error) route {
		return post(func(ctx context.Context, t target, body struct{ Parameters map[string]json.RawMessage }) reply {
			if refused := s.hint(ctx, t.name, slices.Collect(maps.Keys(body.Parameters)), do); refused != nil {
				return refused.reply()
			}
			return jsonReply(http.StatusOK, fields{})
		})
	}
	return map[pattern]route{
		{prefix: "/v2/repository/index"}: post(func(ctx context.Context, _ target, body struct{ Ready bool }) reply {
			models, refused := s.index(ctx, body.Ready)
			if refused != nil {
				return refused.reply()
			}
			return jsonReply(http.StatusOK, models)
		}),
		{repositoryModels, "/load"}:   hint(s.models.Load),
		{repositoryModels, "/unload"}: hint(s.models.Unload),
	}
}

// post is a route that takes a small JSON object, or no body.
func post[Body any](answer func(context.Context, target, Body) reply) route {
	return route{http.MethodPost, func(w http.ResponseWriter, r *http.Request, t target) {
		var body Body
		text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxServiceBytes))
		if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))); err == nil && len(text) > 0 {
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.DisallowUnknownFields()
			err = decoder.Decode(&body)
		}
		if err != nil {
			refuse(http.StatusBadRequest, "the body cannot be used, and it may be left out: %v", err).reply().write(w)
			return
		}
		// A load may take longer than the client had for its body.
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
		answer(r.Context(), t, body).write(w)
	}}
}

func (s *Server) repositoryMethods() []grpc.MethodDesc {
	return []grpc.MethodDesc{
		method("RepositoryIndex", func(ctx context.Context, in *repository.RepositoryIndexRequest) (any, *statusError) {
			models, refused := s.index(ctx, in.Ready)
			out := &repository.RepositoryIndexResponse{}
			for _, m := range models {
				out.Models = append(out.Models, &repository.RepositoryIndexResponse_ModelIndex{
					Name: strings.ToValidUTF8(m.Name, "?"), Version: m.Version, State: m.State, Reason: strings.ToValidUTF8(m.Reason, "?"),
				})
			}
			return out, refused
		}),
		method("RepositoryModelLoad", func(ctx context.Context, in *repository.RepositoryModelLoadRequest) (any, *statusError) {
			return &repository.RepositoryModelLoadResponse{}, s.hint(ctx, in.ModelName, slices.Collect(maps.Keys(in.Parameters)), s.models.Load)
		}),
		method("RepositoryModelUnload", func(ctx context.Context, in *repository.RepositoryModelUnloadRequest) (any, *statusError) {
			return &repository.RepositoryModelUnloadResponse{}, s.hint(ctx, in.ModelName, slices.Collect(maps.Keys(in.Parameters)), s.models.Unload)
		}),
	}
}

// method is a call of the extension over gRPC.
func method[Message any, In interface {
	*Message
	GetRepositoryName() string
}](name string, answer func(context.Context, In) (any, *statusError)) grpc.MethodDesc {
	return grpc.MethodDesc{MethodName: name, Handler: func(_ any, ctx context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		in := In(new(Message))
		if err := decode(in); err != nil {
			return nil, err
		}
		if in.GetRepositoryName() != "" {
			return nil, refuse(http.StatusBadRequest, "the server has one repository; leave repository_name empty").grpcError()
		}
		out, refused := answer(ctx, in)
		if refused != nil {
			return nil, refused.grpcError()
		}
		return out, nil
	}}
}
