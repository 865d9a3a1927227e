// Package s3test runs a real S3 server for a test: SeaweedFS, on loopback.
package s3test

import (
	"cmp"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/blob"
)

// parts are the servers in the one process, each with two ports.
var parts = []string{"master", "volume", "filer", "s3"}

// Start runs a server with one empty bucket until the test ends. The program is
// $SKEP_TEST_WEED, or weed on the PATH. Without it the test is skipped, except in CI.
func Start(t testing.TB) blob.Bucket {
	t.Helper()
	weed, err := exec.LookPath(cmp.Or(os.Getenv("SKEP_TEST_WEED"), "weed"))
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(`SeaweedFS is not installed; "make test" installs it`)
	}
	require.NoError(t, err)

	dir, ports := t.TempDir(), map[string]string{}
	cmd := exec.Command(weed, "-logdir="+dir, "server", "-dir="+dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.electionTimeout=300ms", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0",
		"-s3", "-s3.port.iceberg=0", "-s3.localSocket="+dir+"/s3", "-filer.localSocket="+dir+"/filer")
	for _, part := range parts {
		for _, flag := range []string{part + ".port", part + ".port.grpc"} {
			_, ports[flag], _ = net.SplitHostPort(relaytest.FreeAddress(t))
			cmd.Args = append(cmd.Args, "-"+flag+"="+ports[flag])
		}
	}
	endpoint := "127.0.0.1:" + ports["s3.port"]
	b := blob.Bucket{URL: "http://" + endpoint + "/uploads", AccessKey: "tester", SecretKey: "secret-of-the-test-bucket"}
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "AWS_ACCESS_KEY_ID=" + b.AccessKey, "AWS_SECRET_ACCESS_KEY=" + b.SecretKey}
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it only says that it was killed
		for _, part := range parts {
			_ = os.Remove("/tmp/seaweedfs-" + part + "-grpc-" + ports[part+".port.grpc"] + ".sock") // no flag moves these
		}
	})

	client, err := minio.New(endpoint, &minio.Options{Creds: credentials.NewStaticV4(b.AccessKey, b.SecretKey, ""), MaxRetries: 1})
	require.NoError(t, err)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.NoError(c, client.MakeBucket(t.Context(), "uploads", minio.MakeBucketOptions{}))
	}, relaytest.Patience, 50*time.Millisecond)
	return b
}
