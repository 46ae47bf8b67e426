// Package storage brings the object or folder that a URI names to the local disk.
package storage

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
)

// source is one URI of some scheme.
type source interface {
	// fetch returns the local path of the file or folder. An error that is a *contract.Failure is final.
	fetch(ctx context.Context, d *download) (path string, err error)
}

// schemes makes a source from a URI. No error of theirs repeats the URI.
var schemes = map[string]func(uri string) (source, error){
	"file":  newFileSource,
	"http":  newHTTPSource,
	"https": newHTTPSource,
	"s3":    newS3Source,
	"gs":    newGCSSource,
	"az":    newAzureSource,
	"hf":    newHubSource,
	"oci":   newOCISource,
	"pvc":   newClaimSource,
}

// Options configures Fetch.
type Options struct {
	// Dir receives the download, in a folder "download" that is emptied first. A local path is used where it
	// lies, unless it is an archive.
	Dir string
	// Patience is how long faults are retried while nothing new arrives. The default is 20 seconds.
	Patience time.Duration
	// MaxUnpacked bounds the bytes that an archive or an image may unpack to. The default is 64 GiB.
	MaxUnpacked int64
	// Format is the model's, if it is known. It spares copies for other frameworks in a Hugging Face repository.
	Format string
	// Python is set if the model may run from such a repository's ONNX file. It says whether that is the only way.
	Python interface{ LacksTorch() bool }
	Log    *slog.Logger
}

// Fetch returns the local path of what uri names, once all of it is there. The error is that of
// ctx, or else a *contract.Failure that names the URI and holds none of its credentials.
func Fetch(ctx context.Context, uri string, options Options) (string, error) {
	src, shown, err := sourceOf(uri)
	if err != nil {
		return "", err
	}
	d := newDownload(options, shown)
	stopReport := d.report()
	path, err := src.fetch(ctx, d)
	if stopReport(); err == nil {
		path, err = d.unpacked(ctx, path)
	}
	if err != nil {
		d.discard()
		return "", asFailure(ctx, shown, err)
	}
	return path, nil
}

// sourceOf also returns the URI as it may be shown.
func sourceOf(uri string) (source, string, error) {
	shown := contract.RedactURI(uri)
	src, err := newSource(uri)
	if err == nil {
		return src, shown, nil
	}
	if scheme, _, _ := strings.Cut(uri, "://"); strings.Contains(uri, "@") {
		// In a malformed URI there is no telling where the credentials start.
		shown = contract.RedactURI(scheme + "://***" + uri[strings.LastIndex(uri, "@"):])
	}
	return nil, "", failure(contract.InvalidConfiguration, "%s: %v", shown, err)
}

// asFailure gives any error but that of ctx a reason, and starts its message with the subject.
func asFailure(ctx context.Context, subject string, err error) error {
	switch final, ok := errors.AsType[*contract.Failure](err); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case ok:
		return failure(final.Reason, "%s: %s", subject, final.Message)
	}
	return failure(contract.DownloadFailed, "%s: %s", subject, describe(err))
}

func newSource(uri string) (source, error) {
	scheme, _, ok := strings.Cut(uri, "://")
	if contract.Store(uri) == contract.MLflow && !strings.EqualFold(scheme, contract.MLflow) {
		return newMLflowSource(uri)
	} else if !ok {
		return localSource(uri), nil
	}
	if create, ok := schemes[strings.ToLower(scheme)]; ok {
		return create(uri)
	}
	return nil, fmt.Errorf("the scheme is not supported; use %s://, models:/, runs:/ or a local path",
		strings.Join(slices.Sorted(maps.Keys(schemes)), "://, "))
}

func failure(reason contract.Reason, format string, args ...any) error {
	return &contract.Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func hasReason(err error, reason contract.Reason) bool {
	final, ok := errors.AsType[*contract.Failure](err)
	return ok && final.Reason == reason
}

var (
	urlInText   = regexp.MustCompile(`\w+://[^\s"]+`)
	queryInText = regexp.MustCompile(`\?[^\s"]+`)
)

// describe returns the text of an error from net/http or an SDK, which embed whole URLs, without secrets.
func describe(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return queryInText.ReplaceAllString(urlInText.ReplaceAllStringFunc(err.Error(), contract.RedactURI), "?***")
}
