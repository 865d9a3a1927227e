// Package s3test runs a real S3 server for a test: Versity Gateway, on loopback.
package s3test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/relaytest/porttest"
	"github.com/skep-relay/skep/storage/blob"
)

// Start runs a server with one empty bucket until the test ends. The program is
// $SKEP_TEST_S3, or versitygw on the PATH. Without it the test is skipped, except in CI.
func Start(t testing.TB) blob.Bucket {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("SKEP_TEST_S3"), "versitygw"))
	if err != nil {
		require.Empty(t, os.Getenv("CI"), err)
		t.Skip(`there is no S3 server; "make test" builds one`)
	}

	endpoint := porttest.FreeAddress(t)
	bucket := blob.Bucket{
		URL:       "http://" + endpoint + "/uploads",
		AccessKey: "tester",
		SecretKey: "secret-of-the-test-bucket",
	}

	// With a sidecar folder it needs no extended attributes, which not every file system has.
	server := exec.Command(program, "--port", endpoint, "--quiet", "posix", "--sidecar", t.TempDir(), t.TempDir())
	server.Env = []string{"ROOT_ACCESS_KEY=" + bucket.AccessKey, "ROOT_SECRET_KEY=" + bucket.SecretKey}
	server.Stderr = t.Output()
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it only says that it was killed
	})
	porttest.AwaitListener(t, endpoint)

	keys := credentials.NewStaticV4(bucket.AccessKey, bucket.SecretKey, "")
	client, err := minio.New(endpoint, &minio.Options{Creds: keys})
	require.NoError(t, err)
	require.NoError(t, client.MakeBucket(t.Context(), "uploads", minio.MakeBucketOptions{}))
	return bucket
}
