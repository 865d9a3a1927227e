package config

import (
	"errors"

	"github.com/skep-relay/skep/storage/blob"
)

// Where uploads are kept, if not in the data folder. Buzz's variables do not count:
// they name Buzz's own bucket.
var (
	S3 = Define(Setting[string]{
		Name: "s3", Parse: func(url string) (string, error) { return url, blob.CheckBucketURL(url) },
		Help: "An S3-compatible endpoint and bucket to keep uploads in, as https://HOST/BUCKET. Files are not moved there.",
	})
	S3AccessKey = Define(Setting[string]{
		Name: "s3-access-key", Parse: Text,
		Help: "The id of the key for s3.",
	})
	S3SecretKey = Define(Setting[string]{
		Name: "s3-secret-key", Parse: Text, Secret: true,
		Help: "The secret of the key for s3.",
	})
	S3Region = Define(Setting[string]{
		Name: "s3-region", Parse: Text,
		Help: "The bucket's region. If it is empty, the store is asked.",
	})
	S3VirtualHost = Define(Setting[bool]{
		Name: "s3-virtual-host", Parse: Bool,
		Help: "Reach the bucket at BUCKET.HOST, for a store that takes no bucket in the path.",
	})
)

// Bucket returns the bucket for uploads, or nil if they are kept on disk.
func Bucket(c *Config) (*blob.Bucket, error) {
	b := &blob.Bucket{
		URL: S3.Get(c), AccessKey: S3AccessKey.Get(c), SecretKey: S3SecretKey.Get(c), Region: S3Region.Get(c), VirtualHost: S3VirtualHost.Get(c),
	}
	switch {
	case b.URL == "":
		return nil, nil
	case b.AccessKey == "" || b.SecretKey == "":
		return nil, errors.New("s3 needs s3-access-key and s3-secret-key")
	}
	return b, nil
}
