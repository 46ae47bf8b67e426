package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
)

const maxRedirects = 10

// httpSource is one file, since HTTP cannot list a folder.
type httpSource struct {
	url url.URL
}

func newHTTPSource(uri string) (source, error) {
	u, err := url.Parse(uri)
	if err != nil || u.Host == "" {
		return nil, errors.New("this is not a valid URL; check the host and port, and percent-encode special characters")
	}
	return httpSource{*u}, nil
}

var httpClient = &http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return failure(contract.DownloadFailed, "the server redirected %d times", maxRedirects)
	}
	next.Header.Del("Referer") // it would hand a signed query to the next host
	return nil
}}

func (s httpSource) fetch(ctx context.Context, d *download) (saved string, err error) {
	err = d.retry(ctx, func(ctx context.Context, watch func(io.Reader) io.Reader) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url.String(), nil)
		if err != nil {
			return err
		}
		response, err := httpClient.Do(request)
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode != http.StatusOK {
			return statusError(response.StatusCode)
		}
		saved, err = d.save(s.fileName(), watch(response.Body))
		return err
	})
	// Some servers need a trailing slash and others refuse it.
	if hasReason(err, contract.ModelNotFound) && strings.HasSuffix(s.url.Path, "/") {
		s.url.Path, s.url.RawPath = strings.TrimRight(s.url.Path, "/"), strings.TrimRight(s.url.RawPath, "/")
		return s.fetch(ctx, d)
	}
	return saved, err
}

func (s httpSource) fileName() string {
	const maxName = 255
	if name := path.Base(s.url.Path); name != "." && len(name) <= maxName && filepath.IsLocal(name) {
		return name
	}
	return "model"
}

func statusError(status int) error {
	answer := fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))
	switch {
	case status == http.StatusNotFound || status == http.StatusGone:
		return failure(contract.ModelNotFound, "not found: %s; the URL must name the model's file", answer)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return failure(contract.AccessDenied, "access denied: %s; check the URL's credentials, and that it has not expired", answer)
	case mayPass(status):
		return errors.New(answer)
	}
	return failure(contract.DownloadFailed, "%s", answer)
}
