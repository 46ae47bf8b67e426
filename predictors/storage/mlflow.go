package storage

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/salver-dev/salver/internal/mlregistry"
	"github.com/salver-dev/salver/pkg/contract"
)

const (
	artifactsPath = "api/2.0/mlflow-artifacts/artifacts"
	// maxHops bounds a chain such as a version, its run, and that run's model.
	maxHops = 4
	// maxArtifacts bounds the files and folders of one model.
	maxArtifacts = 10_000
)

// blobURI is how MLflow names a folder on Azure.
var blobURI = regexp.MustCompile(`^wasbs://([^@/]+)@([^/]+)`)

// mlflowSource is a version in MLflow's registry, or a run's artifact.
type mlflowSource struct {
	server    *mlregistry.Server
	reference mlregistry.Reference
}

func newMLflowSource(uri string) (source, error) {
	reference, err := mlregistry.Parse(uri)
	if err != nil {
		return nil, err
	}
	server, err := mlregistry.At(os.Getenv(mlregistry.TrackingVariable))
	return mlflowSource{server, reference}, err
}

// ask retries a call of the server's API.
func (s mlflowSource) ask(ctx context.Context, d *download, call func(context.Context) error) error {
	return d.retry(ctx, func(ctx context.Context, _ watcher) error {
		err := call(ctx)
		switch failed, refused := errors.AsType[*mlregistry.StatusError](err); {
		case !refused || mayPass(failed.Status):
			return err
		case failed.Status == http.StatusNotFound || failed.Status == http.StatusBadRequest || failed.Status == http.StatusConflict:
			return failure(contract.ModelNotFound, "%v", err)
		}
		return failure(contract.AccessDenied, "%v; %s", err, mlflowCredentials)
	})
}

const mlflowCredentials = "check MLFLOW_TRACKING_URI, and set MLFLOW_TRACKING_TOKEN, or MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD"

func (s mlflowSource) fetch(ctx context.Context, d *download) (string, error) {
	var location string
	for hop := 0; hop == 0 || hop < maxHops && contract.Store(location) == contract.MLflow; hop++ {
		err := s.ask(ctx, d, func(ctx context.Context) (err error) {
			// The cluster refuses such a URI, so only a server on the user's own machine gets one.
			if s.reference.Moves() {
				location, err = s.server.Pin(ctx, s.reference)
			} else {
				location, err = s.server.Locate(ctx, s.reference)
			}
			return err
		})
		if err != nil {
			return "", err
		}
		s.reference, _ = mlregistry.Parse(location)
	}
	d.log.Info("found the model's files", "location", contract.RedactURI(location))
	u, err := url.Parse(location)
	switch {
	case err != nil || location == "" || contract.Store(location) == contract.MLflow:
		return "", failure(contract.ModelNotFound, "MLflow does not say where the model's files are")
	case u.Scheme == "mlflow-artifacts":
		return s.fetchServed(ctx, d, u.Host, s.server.URL.Path, u.Path)
	case strings.Contains(u.Path, "/"+artifactsPath) && strings.HasPrefix(u.Scheme, "http"):
		prefix, folder, _ := strings.Cut(u.Path, "/"+artifactsPath)
		s.server = s.at(u.Scheme, u.Host)
		return s.fetchServed(ctx, d, "", prefix, folder)
	}
	store, err := newSource(blobURI.ReplaceAllString(location, "https://$2/$1"))
	if err != nil {
		return "", failure(contract.InvalidConfiguration, "MLflow keeps the model at %s: %v", contract.RedactURI(location), err)
	}
	local, err := store.fetch(ctx, d)
	if _, onDisk := store.(localSource); onDisk && err != nil {
		return "", failure(contract.ModelNotFound, "MLflow keeps the model on its own disk, at %s; start it with --serve-artifacts, or give it a bucket", location)
	}
	return local, asFailure(ctx, contract.RedactURI(location), err)
}

// at sends the credentials only to the server that they were set for.
func (s mlflowSource) at(scheme, host string) *mlregistry.Server {
	if scheme == s.server.URL.Scheme && (host == "" || host == s.server.URL.Host) {
		return new(*s.server)
	}
	return &mlregistry.Server{URL: url.URL{Scheme: scheme, Host: host}, Header: http.Header{}}
}

// fetchServed downloads a file or a folder that the tracking server hands out itself.
func (s mlflowSource) fetchServed(ctx context.Context, d *download, host, prefix, root string) (string, error) {
	server := s.at(s.server.URL.Scheme, host)
	server.URL.Path, server.URL.RawPath, root = prefix, "", strings.Trim(root, "/")
	at := func(name string) httpSource {
		file := httpSource{url: server.URL, header: server.Header, absent: "check the path within the run", denied: mlflowCredentials}
		file.url.Path = path.Join("/", prefix, artifactsPath, root, name)
		return file
	}
	var objects []object
	for folders, seen := []string{""}, 0; len(folders) > 0; folders = folders[1:] {
		var listing struct {
			Files []struct {
				Path  string
				IsDir bool `json:"is_dir"`
			}
		}
		if err := s.ask(ctx, d, func(ctx context.Context) error {
			return server.Get(ctx, artifactsPath, url.Values{"path": {path.Join(root, folders[0])}}, &listing)
		}); err != nil {
			return "", err
		}
		if seen += len(listing.Files); seen > maxArtifacts {
			return "", failure(contract.InvalidModel, "it has more than %d files; name the model's own folder", maxArtifacts)
		}
		for _, file := range listing.Files {
			if name := path.Join(folders[0], file.Path); file.IsDir {
				folders = append(folders, name)
			} else {
				objects = append(objects, object{name, known(description{size: unknownSize}), at(name).open})
			}
		}
	}
	if len(objects) == 0 {
		return at("").fetch(ctx, d)
	}
	return d.folder(), d.all(ctx, objects...)
}
