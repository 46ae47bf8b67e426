package reach

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
)

// getJSON decodes the answer to a GET. It returns the zero value if the call fails, and also, with no error, if the
// answer has another form: other projects' servers need not have these routes.
func getJSON[T any](ctx context.Context, s *Server, path string) (T, error) {
	var value, zero T
	if text, err := s.Call(ctx, path, nil); err != nil || json.Unmarshal(text, &value) != nil {
		return zero, err
	}
	return value, nil
}

type serverMetadata struct {
	Name       string
	Extensions []string
}

// ServesMany reports whether this is Salver's server with many models. Other projects' servers, such as
// Triton, list the same extension when they have one model.
func (s *Server) ServesMany(ctx context.Context) bool {
	server, _ := getJSON[serverMetadata](ctx, s, "/v2")
	return server.Name == "salver" && slices.Contains(server.Extensions, "model_repository")
}

// HasExtension reports whether the server lists an extension of the Open Inference Protocol.
func (s *Server) HasExtension(ctx context.Context, extension string) bool {
	server, _ := getJSON[serverMetadata](ctx, s, "/v2")
	return slices.Contains(server.Extensions, extension)
}

// Metadata returns the model's metadata, which is empty if the server gives none.
func (s *Server) Metadata(ctx context.Context) payload.Model {
	model, _ := getJSON[payload.Model](ctx, s, "/v2/models/"+s.Model)
	return model
}

// AwaitMetadata is Metadata, but it retries while the server is starting or overloaded, and fails if nothing answers.
func (s *Server) AwaitMetadata(ctx context.Context) (payload.Model, error) {
	for {
		model, err := getJSON[payload.Model](ctx, s, "/v2/models/"+s.Model)
		if statusErr, ok := errors.AsType[*StatusError](err); !ok {
			return model, err
		} else if !statusErr.Temporary() {
			return model, nil
		}
		select {
		case <-time.After(routeTime / 10):
		case <-ctx.Done():
			return model, errors.Join(ctx.Err(), err)
		}
	}
}

// State is what a server says of a model that it has loaded.
type State struct {
	Warnings []string `json:"warnings"`
	// WhyPython is empty unless Python serves the model.
	WhyPython string `json:"why_python"`
}

// State returns the model's state, which is empty if the server gives none.
func (s *Server) State(ctx context.Context) State {
	state, _ := getJSON[State](ctx, s, "/v1/models/"+s.Model)
	return state
}

// Models returns the names of the server's models.
func (s *Server) Models(ctx context.Context) ([]string, error) {
	text, err := s.Call(ctx, "/v1/models", nil)
	return modelNames(text), err
}

func modelNames(text []byte) []string {
	var list struct{ Models []string }
	if json.Unmarshal(text, &list) != nil {
		return nil
	}
	return list.Models
}
