package storage

import (
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/test/toolbox"
)

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

// startMinIO fills the bucket "models", and points the AWS variables at it and at nothing else.
func startMinIO(t *testing.T, objects files) {
	address, password := freeAddress(t), secret+"-password"
	minio := exec.CommandContext(t.Context(), toolbox.Program(t, "s3", "minio"),
		"server", "--quiet", "--address", address, "--certs-dir", t.TempDir(), t.TempDir())
	minio.Env = []string{
		"MINIO_ROOT_USER=salver", "MINIO_ROOT_PASSWORD=" + password, "MINIO_UPDATE=off", "MINIO_BROWSER=off", "HOME=" + t.TempDir(),
	}
	if err := minio.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = minio.Wait() })

	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	// With a name instead of an IP address, only path-style requests reach the bucket.
	t.Setenv("AWS_ENDPOINT_URL", "http://"+strings.Replace(address, "127.0.0.1", "localhost", 1))
	t.Setenv("AWS_ACCESS_KEY_ID", "salver")
	t.Setenv("AWS_SECRET_ACCESS_KEY", password)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)

	client, err := newS3Client(t.Context(), &download{Options: Options{Patience: patient}, log: slog.Default()})
	if err != nil {
		t.Fatal(err)
	}
	bucket := aws.String("models")
	for deadline := time.Now().Add(patient); ; time.Sleep(50 * time.Millisecond) {
		if _, err = client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: bucket}); err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("MinIO did not start: %v", err)
		}
	}
	for key, content := range objects {
		if _, err := client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: &key, Body: strings.NewReader(content)}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestS3(t *testing.T) {
	objects := files{
		"churn/": "", "churn/model.json": "one", "churn/churn/notes": "nested", "churn/empty/": "",
		"churn-v2/model.json": "two", "churn-logs": "logs", "odd/Zürich 100%+#.txt": "odd",
	}
	many := files{}
	for i := range 12 {
		many[fmt.Sprint(i)], objects[fmt.Sprint("many/", i)] = "x", "x"
	}
	startMinIO(t, objects)

	t.Run("object or folder", func(t *testing.T) {
		for _, slash := range []string{"", "/"} {
			expectFiles(t, "s3://models/churn"+slash, files{"model.json": "one", "churn/notes": "nested"})
			expectFiles(t, "s3://models/churn/model.json"+slash, files{".": "one"})
			expectFiles(t, "s3://models/odd"+slash, files{"Zürich 100%+#.txt": "odd"})
			expectFiles(t, "s3://models/odd/Zürich 100%+#.txt"+slash, files{".": "odd"})
		}
	})
	t.Run("the bucket's root, over several pages", func(t *testing.T) {
		defer func(size int) { pageSize = size }(pageSize)
		pageSize = 5
		expectFiles(t, "s3://models/many", many)
		delete(objects, "churn/")
		delete(objects, "churn/empty/")
		expectFiles(t, "s3://models", objects)
	})
	t.Run("not found", func(t *testing.T) {
		expectFailure(t, "s3://models/chu", patient, contract.ModelNotFound, "s3://models/chu: not found")
		expectFailure(t, "s3://models/churn/empty", patient, contract.ModelNotFound, "no object or folder")
		expectFailure(t, "s3://absent/churn", patient, contract.ModelNotFound, `no bucket "absent"`)
	})
	t.Run("wrong credentials", func(t *testing.T) {
		t.Setenv("AWS_SECRET_ACCESS_KEY", secret)
		expectFailure(t, "s3://models/churn", patient, contract.AccessDenied, "SignatureDoesNotMatch")
	})
	t.Run("no credentials", func(t *testing.T) {
		t.Setenv("AWS_ACCESS_KEY_ID", "")
		t.Setenv("AWS_SECRET_ACCESS_KEY", "")
		expectFailure(t, "s3://models/churn", patient, contract.AccessDenied, "there are no credentials")
	})
	t.Run("the endpoint for S3 wins, and is down", func(t *testing.T) {
		t.Setenv("AWS_ENDPOINT_URL_S3", "http://"+secret+"@"+freeAddress(t))
		expectFailure(t, "s3://models/churn", impatient, contract.DownloadFailed, "gave up")
	})
}
