package storage

import (
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
)

const maxPageBytes = 64 << 20

var nextPage = regexp.MustCompile(`<[^>?]*\?([^>]+)>; *rel="next"`)

// hubSource is a model's repository on Hugging Face, or a file or a folder in it.
type hubSource struct {
	hub                        httpSource
	repository, path, revision string
}

type hubFile struct {
	Name string `json:"path"`
	Type string
	Size int64
	// OID is git's checksum of a small file. A large one has its SHA-256 under LFS.
	OID string
	LFS *struct{ OID string }
}

func newHubSource(uri string) (source, error) {
	_, rest, _ := strings.Cut(uri, "://")
	name, revision, _ := strings.Cut(rest, ":")
	parts := strings.SplitN(strings.Trim(name, "/"), "/", 3)
	if len(parts) < 2 || strings.ContainsAny(rest, "@?") || !filepath.IsLocal(name) || path.Clean(name) != strings.TrimRight(name, "/") {
		return nil, errors.New("write hf://OWNER/MODEL, then optionally /PATH and :REVISION; a token goes in HF_TOKEN")
	}
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil || endpoint.Host == "" {
		return nil, errors.New("HF_ENDPOINT is not a valid URL")
	}
	hub := httpSource{
		url: *endpoint, header: http.Header{}, absent: "check the model's name and the revision",
		denied: "check the model's name, and for a private or gated model set HF_TOKEN",
	}
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		hub.header.Set("Authorization", "Bearer "+token)
	}
	return hubSource{hub, parts[0] + "/" + parts[1], strings.Join(parts[2:], ""), cmp.Or(strings.TrimRight(revision, "/"), "main")}, nil
}

// at takes the steps of a path. A slash in a step is part of its name.
func (s hubSource) at(steps ...string) httpSource {
	for i, step := range steps {
		steps[i] = url.PathEscape(step)
	}
	s.hub.url = *s.hub.url.JoinPath(steps...)
	return s.hub
}

// ask reads one page of the hub's API, and returns the query of the next, if there is one.
func (s hubSource) ask(ctx context.Context, d *download, verb, revision, query string, into any) (next string, err error) {
	api := s.at(slices.Concat([]string{"api", "models"}, strings.Split(s.repository, "/"), []string{verb, revision})...)
	api.url.RawQuery = query
	err = d.retry(ctx, func(ctx context.Context, watch watcher) error {
		response, err := api.get(ctx, 0, unknownSize)
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		if match := nextPage.FindStringSubmatch(response.Header.Get("Link")); match != nil {
			next = match[1]
		}
		return json.NewDecoder(io.LimitReader(watch(response.Body, 0), maxPageBytes)).Decode(into)
	})
	return next, err
}

// list returns a commit and its files. Everything is then read at that commit, so a push in the meantime changes nothing.
func (s hubSource) list(ctx context.Context, d *download) (sha string, _ map[string]hubFile, err error) {
	var commit struct{ SHA string }
	_, err = s.ask(ctx, d, "revision", s.revision, "", &commit)
	var files []hubFile
	for query := "recursive=true"; err == nil && query != ""; {
		var page []hubFile
		query, err = s.ask(ctx, d, "tree", commit.SHA, query, &page)
		files = append(files, slices.DeleteFunc(page, func(f hubFile) bool { return f.Type != "file" })...)
	}
	return commit.SHA, s.pick(files), err
}

// ListHub returns the names of the files at an hf:// URI, and downloads none.
func ListHub(ctx context.Context, uri string) ([]string, error) {
	src, err := newHubSource(uri)
	if err != nil {
		return nil, err
	}
	_, files, err := src.(hubSource).list(ctx, newDownload(Options{Patience: time.Second, Log: slog.New(slog.DiscardHandler)}, uri))
	return slices.Sorted(maps.Keys(files)), err
}

func (s hubSource) fetch(ctx context.Context, d *download) (string, error) {
	commit, files, err := s.list(ctx, d)
	if err != nil {
		return "", err
	}
	d.log.Info("found the revision", "commit", commit)
	if err := keepUsedWeights(files, d.Options); err != nil {
		return "", err
	}

	var objects []object
	for name, file := range files {
		at := s.at(slices.Concat(strings.Split(s.repository, "/"), []string{"resolve", commit}, strings.Split(file.Name, "/"))...)
		objects = append(objects, object{name, known(file.description()), at.open})
	}
	if len(objects) == 0 {
		return "", failure(contract.ModelNotFound, "not found: the repository has no file or folder of that name")
	}
	return d.folder(), d.all(ctx, objects...)
}

func (f hubFile) description() description {
	if f.LFS != nil {
		return description{size: f.Size, ranges: true, checksum: sha256Sum(f.LFS.OID)}
	}
	want, _ := hex.DecodeString(f.OID)
	return description{size: f.Size, checksum: checksum{func() hash.Hash {
		sum := sha1.New()
		_, _ = fmt.Fprintf(sum, "blob %d\x00", f.Size)
		return sum
	}, want}}
}

// pick returns the files by their names in the download. One part of a split GGUF model brings the others.
func (s hubSource) pick(files []hubFile) map[string]hubFile {
	picked := map[string]hubFile{}
	for _, file := range files {
		if name, within := strings.CutPrefix(file.Name, s.path+"/"); within || s.path == "" {
			picked[name] = file
		} else if file.Name == s.path || isSameGGUF(file.Name, s.path) {
			picked[path.Base(name)] = file
		}
	}
	return picked
}
