package storage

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
	"path"
	"path/filepath"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
)

const maxRedirects = 10

// httpSource is one file, since HTTP cannot list a folder.
type httpSource struct {
	url    url.URL
	header http.Header
	// absent and denied are the advice for those two answers.
	absent, denied string
}

func newHTTPSource(uri string) (source, error) {
	u, err := url.Parse(uri)
	if err != nil || u.Host == "" {
		return nil, errors.New("this is not a valid URL; check the host and port, and percent-encode special characters")
	}
	if contract.Store(uri) == contract.Azure {
		return newAzureSource(uri)
	}
	s := httpSource{url: *u, header: http.Header{}, absent: "the URL must name the model's file", denied: "check the URL's credentials, and that it has not expired"}
	if host := strings.TrimSpace(os.Getenv(contract.EnvHTTPHost)); strings.EqualFold(host, u.Host) || strings.EqualFold(host, u.Hostname()) {
		var headers map[string]string
		if json.Unmarshal([]byte(os.Getenv(contract.EnvHTTPHeaders)), &headers) != nil {
			return nil, errors.New("the headers for this host must be a JSON object of strings")
		}
		for name, value := range headers {
			s.header.Set(name, value)
		}
	}
	return s, nil
}

func (s httpSource) redirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return failure(contract.DownloadFailed, "the server redirected %d times", maxRedirects)
	}
	next.Header.Del("Referer") // it would hand a signed query to the next host
	for name := range s.header {
		if next.URL.Host != s.url.Host {
			next.Header.Del(name)
		}
	}
	return nil
}

// setRange asks for a range, unless offset 0 and a negative length mean the whole.
func setRange(header http.Header, offset, length int64) (ranged bool) {
	if length >= 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+length-1))
	} else if offset > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	return length >= 0 || offset > 0
}

// get reads a range, or the whole. The caller closes the body.
func (s httpSource) get(ctx context.Context, offset, length int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header = s.header.Clone()
	want := http.StatusOK
	if setRange(request.Header, offset, length) {
		want = http.StatusPartialContent
	}
	response, err := (&http.Client{CheckRedirect: s.redirect}).Do(request)
	if err != nil || response.StatusCode == want {
		return response, err
	}
	_ = response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return nil, errNoRanges
	}
	return nil, statusError(response.StatusCode, s.absent, s.denied)
}

func (s httpSource) open(ctx context.Context, offset, length int64) (io.ReadCloser, error) {
	response, err := s.get(ctx, offset, length)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// describeResponse is all that is known of a file, since a signed URL is seldom good for a HEAD.
func describeResponse(response *http.Response) description {
	header := response.Header
	if response.Uncompressed {
		return description{size: unknownSize}
	}
	about := description{size: response.ContentLength, version: cmp.Or(header.Get("ETag"), header.Get("Last-Modified"))}
	about.ranges = header.Get("Accept-Ranges") == "bytes" && about.size > 0 && about.version != ""
	if sum, err := base64.StdEncoding.DecodeString(header.Get("Content-MD5")); err == nil && len(sum) == 16 {
		about.checksum = md5Sum(sum)
	} else {
		about.checksum = sha256Sum(header.Get("X-Checksum-Sha256"))
	}
	return about
}

func (s httpSource) fetch(ctx context.Context, d *download) (string, error) {
	// The response that describes the file is kept for its content, so a small file costs one request.
	first := make(chan io.ReadCloser, 1)
	take := func() io.ReadCloser {
		select {
		case body := <-first:
			return body
		default:
			return nil
		}
	}
	drop := func() {
		if body := take(); body != nil {
			_ = body.Close()
		}
	}
	defer drop()
	err := d.all(ctx, object{
		name: s.fileName(),
		describe: func(step context.Context) (description, error) {
			drop()
			lasting, cancel := context.WithCancel(ctx)
			defer context.AfterFunc(step, cancel)()
			response, err := s.get(lasting, 0, unknownSize) //nolint:bodyclose // drop or open's caller does
			if err != nil {
				cancel()
				return description{}, err
			}
			first <- cancelling{response.Body, cancel}
			return describeResponse(response), nil
		},
		open: func(step context.Context, offset, length int64) (io.ReadCloser, error) {
			if offset > 0 || length >= 0 {
				drop()
			} else if body := take(); body != nil {
				context.AfterFunc(step, body.(cancelling).cancel)
				return body, nil
			}
			return s.open(step, offset, length)
		},
	})
	// Some servers need a trailing slash and others refuse it.
	if hasReason(err, contract.ModelNotFound) && strings.HasSuffix(s.url.Path, "/") {
		s.url.Path, s.url.RawPath = strings.TrimRight(s.url.Path, "/"), strings.TrimRight(s.url.RawPath, "/")
		return s.fetch(ctx, d)
	}
	return filepath.Join(d.folder(), s.fileName()), err
}

// cancelling is a body with the cancel of its request.
type cancelling struct {
	io.Reader
	cancel context.CancelFunc
}

func (c cancelling) Close() error {
	c.cancel()
	return nil
}

func (s httpSource) fileName() string {
	const maxName = 255
	if name := path.Base(s.url.Path); name != "." && len(name) <= maxName && filepath.IsLocal(name) {
		return name
	}
	return "model"
}

func statusError(status int, absent, denied string) error {
	answer := fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))
	switch {
	case status == http.StatusNotFound || status == http.StatusGone:
		return failure(contract.ModelNotFound, "not found: %s; %s", answer, absent)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return failure(contract.AccessDenied, "access denied: %s; %s", answer, denied)
	case mayPass(status):
		return errors.New(answer)
	}
	return failure(contract.DownloadFailed, "%s", answer)
}
