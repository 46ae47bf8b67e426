package mlregistry

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
)

// TrackingVariable names the server, for MLflow's own client too.
const TrackingVariable = "MLFLOW_TRACKING_URI"

const maxAnswerBytes = 64 << 20

// Server is a tracking server, which is also the registry.
type Server struct {
	// URL has no credentials. Header has them.
	URL    url.URL
	Header http.Header
}

// StatusError is an answer other than 200.
type StatusError struct {
	Status  int
	Message string
}

func (r *StatusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("MLflow answered %d %s: %.300s", r.Status, http.StatusText(r.Status), r.Message), ": ")
}

// At returns a server, with the credentials of MLflow's own variables.
func At(address string) (*Server, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("set " + TrackingVariable + " to the http:// or https:// address of MLflow's tracking server")
	}
	s := &Server{URL: *u, Header: http.Header{}}
	password, _ := u.User.Password()
	user, password := cmp.Or(os.Getenv("MLFLOW_TRACKING_USERNAME"), u.User.Username()), cmp.Or(os.Getenv("MLFLOW_TRACKING_PASSWORD"), password)
	if token := strings.TrimSpace(os.Getenv("MLFLOW_TRACKING_TOKEN")); user != "" && password != "" {
		s.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	} else if token != "" {
		s.Header.Set("Authorization", "Bearer "+token)
	}
	s.URL.User = nil
	return s, nil
}

// Get reads a path of the server's API. It follows no redirect, which would lead to a login page.
func (s *Server) Get(ctx context.Context, path string, query url.Values, into any) error {
	address := s.URL.JoinPath(path)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header = s.Header.Clone()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("asking MLflow at %s: %w", s.URL.Host, err)
	}
	defer func() { _ = response.Body.Close() }()
	body := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode != http.StatusOK {
		var said struct{ Message string }
		_ = body.Decode(&said) // the status is enough
		return &StatusError{response.StatusCode, said.Message}
	}
	if err := body.Decode(into); err != nil {
		return fmt.Errorf("%s does not answer as MLflow does: %w", s.URL.Host, err)
	}
	return nil
}

// Pin returns the URI of the version that an alias, a stage or "latest" now stands for.
func (s *Server) Pin(ctx context.Context, r Reference) (string, error) {
	type version struct{ Version string }
	var answer struct {
		Aliased version   `json:"model_version"`
		Latest  []version `json:"model_versions"`
	}
	path, query := "get-latest-versions", url.Values{"name": {r.Name}}
	if r.Alias != "" {
		path, query["alias"] = "alias", []string{r.Alias}
	} else if !strings.EqualFold(r.Version, "latest") {
		query.Set("stages", r.Version)
	}
	if err := s.Get(ctx, "api/2.0/mlflow/registered-models/"+path, query, &answer); err != nil {
		return "", err
	}
	highest := 0
	for _, found := range append(answer.Latest, answer.Aliased) {
		n, _ := strconv.Atoi(found.Version)
		highest = max(highest, n)
	}
	if highest == 0 {
		return "", errors.New("the registry has no such version")
	}
	return fmt.Sprintf("models:/%s/%d", r.Name, highest), nil
}

type located struct {
	Info struct {
		Name string
		URI  string `json:"artifact_uri"`
	}
}

// Locate returns the URI of a model's files. That may be another of MLflow's.
func (s *Server) Locate(ctx context.Context, r Reference) (string, error) {
	switch {
	case r.Run != "":
		return s.locateInRun(ctx, r)
	case r.Logged != "":
		model, err := s.logged(ctx, r.Logged)
		return model.Info.URI, err
	}
	var answer struct {
		URI string `json:"artifact_uri"`
	}
	err := s.Get(ctx, "api/2.0/mlflow/model-versions/get-download-uri", url.Values{"name": {r.Name}, "version": {r.Version}}, &answer)
	return answer.URI, err
}

func (s *Server) logged(ctx context.Context, id string) (located, error) {
	var answer struct{ Model located }
	err := s.Get(ctx, "api/2.0/mlflow/logged-models/"+url.PathEscape(id), nil, &answer)
	return answer.Model, err
}

// locateInRun looks among the run's models first: since MLflow 3 they lie apart from its artifacts.
func (s *Server) locateInRun(ctx context.Context, r Reference) (string, error) {
	var answer struct {
		Run struct {
			located
			Outputs struct {
				Models []struct {
					ID string `json:"model_id"`
				} `json:"model_outputs"`
			}
		}
	}
	if err := s.Get(ctx, "api/2.0/mlflow/runs/get", url.Values{"run_id": {r.Run}}, &answer); err != nil {
		return "", err
	}
	var found []string
	for _, output := range answer.Run.Outputs.Models {
		model, err := s.logged(ctx, output.ID)
		if failed, ok := errors.AsType[*StatusError](err); err != nil && (!ok || failed.Status != http.StatusNotFound) {
			return "", err
		} else if err == nil && model.Info.Name == r.Path && !slices.Contains(found, "models:/"+output.ID) {
			found = append(found, "models:/"+output.ID)
		}
	}
	if len(found) > 1 {
		return "", &StatusError{http.StatusConflict, fmt.Sprintf("the run has logged %d models of that name; use one of %s", len(found), strings.Join(found, ", "))}
	}
	return append(found, strings.TrimRight(answer.Run.Info.URI+"/"+r.Path, "/"))[0], nil
}
