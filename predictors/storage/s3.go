package storage

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"

	"github.com/salver-dev/salver/pkg/contract"
)

// s3Source is an object or a folder in S3, or in a store that speaks its API.
type s3Source struct {
	bucket, key string
	anonymous   bool
}

func newS3Source(uri string) (source, error) {
	bucket, key, ok := splitBucket(uri)
	if !ok {
		return nil, errors.New("write s3://BUCKET/PATH, and put the endpoint in AWS_ENDPOINT_URL " +
			"and the credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return s3Source{bucket: bucket, key: key}, nil
}

func (s s3Source) fetch(ctx context.Context, d *download) (string, error) {
	client, err := newS3Client(ctx, d)
	if err != nil {
		return "", err
	}
	s.anonymous = client.Options().Credentials == nil
	bucket, err := s3blob.OpenBucket(ctx, client, s.bucket, nil)
	if err != nil {
		return "", err
	}
	return portable{bucket, s.explain, refineS3}.fetch(ctx, d, s.key)
}

// refineS3 drops the MD5 that was read off the ETag, where encryption makes that something else.
func refineS3(attributes *blob.Attributes, about *description) {
	var head s3.HeadObjectOutput
	if attributes.As(&head); head.SSECustomerAlgorithm != nil || (head.ServerSideEncryption != "" && head.ServerSideEncryption != types.ServerSideEncryptionAes256) {
		about.checksum = checksum{}
	}
}

// KServe writes these switches as 0 and 1, or as false and true.
func isOn(variable string) bool  { return isOneOf(variable, "1", "true") }
func isOff(variable string) bool { return isOneOf(variable, "0", "false") }

func isOneOf(variable string, values ...string) bool {
	return slices.Contains(values, strings.ToLower(strings.TrimSpace(os.Getenv(variable))))
}

func s3Settings(ctx context.Context) (aws.Config, error) {
	options := []func(*config.LoadOptions) error{
		config.WithDefaultRegion("us-east-1"), config.WithRetryer(func() aws.Retryer { return aws.NopRetryer{} }),
	}
	if id := os.Getenv(contract.EnvLegacyS3KeyID); id != "" && os.Getenv("AWS_ACCESS_KEY_ID") == "" {
		options = append(options, config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(id, os.Getenv(contract.EnvLegacyS3Key), "")))
	}
	if isOff(contract.EnvS3VerifySSL) {
		options = append(options, config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
			t.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
		})))
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if endpoint := strings.TrimSpace(os.Getenv(contract.EnvS3Endpoint)); endpoint != "" && settings.BaseEndpoint == nil {
		if !strings.Contains(endpoint, "://") {
			endpoint = map[bool]string{false: "https://", true: "http://"}[isOff(contract.EnvS3UseHTTPS)] + endpoint
		}
		settings.BaseEndpoint = &endpoint
	}
	return settings, err
}

// newS3Client is anonymous if it is told to be, or finds no credentials.
func newS3Client(ctx context.Context, d *download) (*s3.Client, error) {
	settings, err := s3Settings(ctx)
	if err != nil {
		return nil, failure(contract.InvalidConfiguration, "the AWS settings are wrong: %s", describe(err))
	}
	err = d.retry(ctx, func(ctx context.Context, _ watcher) (err error) {
		if !isOn(contract.EnvS3Anonymous) {
			// The instance's role is the SDK's last resort, and its error has no type.
			if _, err = settings.Credentials.Retrieve(ctx); err == nil || !strings.Contains(err.Error(), "no EC2 IMDS role found") {
				return explainCredentials(err)
			}
		}
		settings.Credentials = nil
		return nil
	})
	return s3.NewFromConfig(settings, func(o *s3.Options) {
		// Other stores seldom have a DNS name for each bucket.
		o.UsePathStyle = o.BaseEndpoint != nil && !isOn(contract.EnvS3VirtualBucket)
		o.UseAccelerate = isOn(contract.EnvS3Accelerate)
		o.DisableLogOutputChecksumValidationSkipped = true
	}), err
}

func explainCredentials(err error) error {
	if _, unreachable := errors.AsType[*smithyhttp.RequestSendError](err); err == nil || unreachable || mayPass(httpStatus(err)) || errors.Is(err, context.Canceled) {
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
	// The answer to a HEAD has no code, so a 400 is left for the listing to explain.
	denied := status == http.StatusForbidden || status == http.StatusUnauthorized || slices.Contains([]string{"ExpiredToken", "InvalidToken", "BadRequest"}, code)
	switch {
	case code == "NoSuchBucket":
		return failure(contract.ModelNotFound, "not found: there is no bucket %q", s.bucket)
	case status == http.StatusNotFound:
		return errNoObject
	case denied && s.anonymous:
		return failure(contract.AccessDenied, "there are no credentials, and the bucket is not public; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
			"for example from a Secret with envFrom, or give the service account a Secret or a role")
	case denied:
		return failure(contract.AccessDenied, "access denied (%s); check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
			"and that they allow s3:GetObject and s3:ListBucket", cmp.Or(code, "Forbidden"))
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
