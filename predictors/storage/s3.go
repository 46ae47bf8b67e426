package storage

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"gocloud.dev/blob/s3blob"

	"github.com/salver-dev/salver/pkg/contract"
)

// s3Source is an object or a folder in S3, or in a store that speaks its API.
type s3Source struct {
	bucket, key string
}

// newS3Source takes the key literally, as the AWS CLI does: % and # are ordinary characters.
func newS3Source(uri string) (source, error) {
	_, rest, _ := strings.Cut(uri, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	if bucket == "" || strings.ContainsAny(bucket, ":@") || strings.Contains(rest, "?") {
		return nil, errors.New("write s3://BUCKET/PATH, and put the endpoint in AWS_ENDPOINT_URL " +
			"and the credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return s3Source{bucket, strings.Trim(key, "/")}, nil
}

func (s s3Source) fetch(ctx context.Context, d *download) (string, error) {
	client, err := newS3Client(ctx, d)
	if err != nil {
		return "", err
	}
	bucket, err := s3blob.OpenBucket(ctx, client, s.bucket, nil)
	if err != nil {
		return "", err
	}
	defer func() { _ = bucket.Close() }()
	return bucketFetch{bucket, d, s.explain}.objectOrFolder(ctx, s.key)
}

func newS3Client(ctx context.Context, d *download) (*s3.Client, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"),
		config.WithRetryer(func() aws.Retryer { return aws.NopRetryer{} }))
	if err != nil {
		return nil, failure(contract.InvalidConfiguration, "the AWS settings are wrong: %s", describe(err))
	}
	err = d.retry(ctx, func(ctx context.Context, _ func(io.Reader) io.Reader) error {
		_, err := settings.Credentials.Retrieve(ctx)
		return explainCredentials(err)
	})
	return s3.NewFromConfig(settings, func(o *s3.Options) {
		// Other stores seldom have a DNS name for each bucket.
		o.UsePathStyle = o.BaseEndpoint != nil
		o.DisableLogOutputChecksumValidationSkipped = true
	}), err
}

func explainCredentials(err error) error {
	if err == nil {
		return nil
	}
	// The instance's role is the SDK's last resort, and its error has no type.
	if strings.Contains(err.Error(), "no EC2 IMDS role found") {
		return failure(contract.AccessDenied, "there are no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
			"for example from a Secret with envFrom, or give the service account a role")
	}
	if _, unreachable := errors.AsType[*smithyhttp.RequestSendError](err); unreachable || mayPass(httpStatus(err)) || errors.Is(err, context.Canceled) {
		return err
	}
	return failure(contract.AccessDenied, "the credentials cannot be obtained: %s", describe(err))
}

// explain makes a Failure of an error that would only repeat.
func (s s3Source) explain(err error) error {
	code, status := "", httpStatus(err)
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		code = api.ErrorCode()
	}
	switch {
	case code == "NoSuchBucket":
		return failure(contract.ModelNotFound, "not found: there is no bucket %q", s.bucket)
	case status == http.StatusNotFound:
		return errNoObject
	case status == http.StatusForbidden || status == http.StatusUnauthorized || code == "ExpiredToken" || code == "InvalidToken":
		return failure(contract.AccessDenied, "access denied (%s); check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
			"and that they allow s3:GetObject and s3:ListBucket", code)
	case status == http.StatusMovedPermanently || code == "AuthorizationHeaderMalformed":
		return failure(contract.InvalidConfiguration, "the bucket is in another region (%s); set AWS_REGION", code)
	case status >= http.StatusMultipleChoices && !mayPass(status) && code != "RequestTimeout":
		return failure(contract.DownloadFailed, "the store refused the request: %s", describe(err))
	}
	return err
}

// httpStatus is 0 if there was no answer.
func httpStatus(err error) int {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}
