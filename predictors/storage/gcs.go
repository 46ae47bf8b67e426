package storage

import (
	"context"
	"encoding/binary"
	"errors"
	"hash"
	"hash/crc32"
	"net/http"
	"os"
	"strconv"

	gcs "cloud.google.com/go/storage"
	"gocloud.dev/blob"
	"gocloud.dev/blob/gcsblob"
	"gocloud.dev/gcerrors"
	"gocloud.dev/gcp"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/salver-dev/salver/pkg/contract"
)

// gcsSource is an object or a folder in Google Cloud Storage.
type gcsSource struct {
	bucket, key string
}

func newGCSSource(uri string) (source, error) {
	bucket, key, ok := splitBucket(uri)
	if !ok {
		return nil, errors.New("write gs://BUCKET/PATH")
	}
	return gcsSource{bucket, key}, nil
}

func (s gcsSource) fetch(ctx context.Context, d *download) (string, error) {
	found, err := googleCredentials(ctx)
	if err != nil {
		// The library's words could quote the key.
		return "", failure(contract.AccessDenied, "the Google credentials cannot be read; they must be a JSON key file")
	}
	client, advice := gcp.NewAnonymousHTTPClient(gcp.DefaultTransport()), "there are no credentials, and the bucket is not public; "+
		"give the service account a Secret with "+contract.EnvGoogleKey+", or a workload identity"
	if found != nil {
		advice = "check that the credentials allow storage.objects.get and storage.objects.list"
		if client, err = gcp.NewHTTPClient(gcp.DefaultTransport(), found.TokenSource); err != nil {
			return "", err
		}
	}
	// Given once more, the client is used with an emulator too.
	bucket, err := gcsblob.OpenBucket(ctx, client, s.bucket, &gcsblob.Options{ClientOptions: []option.ClientOption{option.WithHTTPClient(&client.Client)}})
	if err != nil {
		return "", err
	}
	var inner *gcs.Client
	if bucket.As(&inner) {
		inner.SetRetry(gcs.WithPolicy(gcs.RetryNever))
	}
	return portable{bucket, func(err error) error { return s.explain(err, advice) }, refineGCS}.fetch(ctx, d, s.key)
}

// googleCredentials returns nil if there are none.
func googleCredentials(ctx context.Context) (*google.Credentials, error) {
	switch key := os.Getenv(contract.EnvGoogleKey); {
	case key != "":
		//nolint:staticcheck // deprecated for keys from strangers; this is the pod's own, and may be of any type
		return google.CredentialsFromJSON(ctx, []byte(key), gcs.ScopeReadOnly)
	case os.Getenv("GOOGLE_APPLICATION_CREDENTIALS") != "":
		return google.FindDefaultCredentials(ctx, gcs.ScopeReadOnly)
	case os.Getenv("STORAGE_EMULATOR_HOST") != "":
		return nil, nil // the search would ask the metadata server
	}
	found, _ := google.FindDefaultCredentials(ctx, gcs.ScopeReadOnly)
	return found, nil
}

func refineGCS(attributes *blob.Attributes, about *description) {
	var inner gcs.ObjectAttrs
	attributes.As(&inner)
	about.version = strconv.FormatInt(inner.Generation, 10)
	switch {
	case inner.ContentEncoding == "gzip":
		// It is served decompressed, and only whole. gzip has a checksum of its own.
		*about = description{size: unknownSize}
	case len(attributes.MD5) == 0: // a composite object
		castagnoli := func() hash.Hash { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }
		about.checksum = checksum{castagnoli, binary.BigEndian.AppendUint32(nil, inner.CRC32C)}
	}
}

func (s gcsSource) explain(err error, advice string) error {
	status := 0
	if api, ok := errors.AsType[*googleapi.Error](err); ok {
		status = api.Code
	}
	if token, ok := errors.AsType[*oauth2.RetrieveError](err); ok && !mayPass(token.Response.StatusCode) {
		return failure(contract.AccessDenied, "access denied: Google refused the credentials with %d; check that the key is still valid", token.Response.StatusCode)
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return failure(contract.AccessDenied, "access denied; %s", advice)
	case errors.Is(err, gcs.ErrBucketNotExist):
		return failure(contract.ModelNotFound, "not found: there is no bucket %q", s.bucket)
	case gcerrors.Code(err) == gcerrors.NotFound:
		return errNoObject
	case status != 0 && !mayPass(status):
		return failure(contract.DownloadFailed, "the store refused the request: %s", describe(err))
	}
	return err
}
