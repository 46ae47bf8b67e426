// Package reach finds a way to a service's server, and calls it.
package reach

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	// dialTime is how long a URL may take to accept a connection before it counts as out of reach.
	dialTime = 2 * time.Second
	// routeTime is how long an ingress may take to load a route that Knative has reported.
	routeTime = 3 * time.Second
)

// Server is one model at a URL.
type Server struct {
	URL string
	// Model is its name, ready for a path.
	Model string

	header http.Header
	// tunnel, unless it is nil, ends with the port-forward that the URL leads through.
	tunnel context.Context
}

// IsListening reports whether anything listens at a URL.
func IsListening(ctx context.Context, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	connection, err := (&net.Dialer{Timeout: dialTime}).DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), u.Scheme)))
	return err == nil && connection.Close() == nil
}

// At returns a server whose model's name is known.
func At(address, model string) *Server { return &Server{URL: address, Model: url.PathEscape(model)} }

// WithModel returns the same server with another model's name.
func (s *Server) WithModel(model string) *Server {
	other := *s
	other.Model = url.PathEscape(model)
	return &other
}

// OfService waits for a service's route, and returns its model. That has the service's name, unless the server says otherwise.
func (s *Server) OfService(ctx context.Context, service string) (*Server, error) {
	text, err := s.awaitRoute(ctx, "/v1/models")
	if names := modelNames(text); len(names) == 1 {
		return s.WithModel(names[0]), nil
	}
	return s.WithModel(service), err
}

// OfModel waits for a service's route, and returns one of its models.
func (s *Server) OfModel(ctx context.Context, model string) (*Server, error) {
	_, err := s.awaitRoute(ctx, "/v2")
	return s.WithModel(model), err
}

// awaitRoute gets a path once the ingress leads to the server. It returns no text if the server refuses the path.
func (s *Server) awaitRoute(ctx context.Context, path string) ([]byte, error) {
	for deadline := time.Now().Add(routeTime); ; time.Sleep(routeTime / 20) {
		text, err := s.Call(ctx, path, nil)
		switch statusErr, ok := errors.AsType[*StatusError](err); {
		case !ok:
			return text, err
		// An ingress with no route does not answer in JSON.
		case json.Valid(statusErr.body) || time.Now().After(deadline):
			return nil, nil
		}
	}
}

// client keeps a connection for each chunk of a file that is under way.
var client = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &http.Client{Transport: transport}
})

// Answer is a server's response.
type Answer struct {
	Header http.Header
	Body   []byte
}

// Call posts the body, or gets the path if there is none.
func (s *Server) Call(ctx context.Context, path string, body []byte) ([]byte, error) {
	answer, err := s.Post(ctx, path, nil, body)
	return answer.Body, err
}

// Post is Call with headers.
func (s *Server) Post(ctx context.Context, path string, header http.Header, body []byte) (Answer, error) {
	if s.tunnel != nil {
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		defer context.AfterFunc(s.tunnel, func() { cancel(context.Cause(s.tunnel)) })()
	}
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	authorize(ctx, request.Header)
	maps.Copy(request.Header, s.header)
	maps.Copy(request.Header, header)
	response, err := client().Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = &StatusError{response.StatusCode, response.Status, text}
	}
	return Answer{response.Header, text}, err
}

// StatusError is a response whose status is not 200.
type StatusError struct {
	Code   int
	status string
	body   []byte
}

func (e *StatusError) Error() string {
	var answer struct{ Error string }
	if json.Unmarshal(e.body, &answer) == nil && answer.Error != "" {
		return fmt.Sprintf("the model answered %s: %s", e.status, answer.Error)
	}
	return fmt.Sprintf("the answer was %s: %.300q", e.status, bytes.TrimSpace(e.body))
}

// Temporary reports whether the server is starting or overloaded, so that a retry may succeed.
func (e *StatusError) Temporary() bool {
	return e.Code == http.StatusTooManyRequests || e.Code == http.StatusBadGateway || e.Code == http.StatusServiceUnavailable
}
