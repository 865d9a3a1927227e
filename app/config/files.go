package config

import (
	"fmt"
	"math"
	"strconv"

	"github.com/skep-relay/skep/relay/base/settings"
)

// What may be uploaded, and who may read it.
var (
	FileReads = Define(Setting[string]{
		Name: "file-reads", Default: string(defaults.Files.Reads), Live: true,
		Parse: OneOf(string(settings.ReadsAuto), string(settings.ReadsByMembers), string(settings.ReadsByLink)),
		Buzz:  "BUZZ_REQUIRE_MEDIA_GET_AUTH", FromBuzz: parseGetAuth,
		Help: "Who may read a file: members, anyone with its link, or auto (members, which on an open relay is anyone).",
	})
	FileQuotaMB = Define(Setting[int]{
		Name: "file-quota-mb", Live: true, Parse: parseMegabytes,
		Help: "Megabytes of files that each community may keep; 0 is no limit.",
	})
	UploadsPerMin = Define(Setting[int]{
		Name: "uploads-per-min", Default: defaults.Files.UploadsPerMin, Live: true, Parse: Positive, Buzz: "BUZZ_MEDIA_UPLOADS_PER_MINUTE",
		Help: "Files that one key may upload in a minute.",
	})
)

// Files returns the relay's settings for files.
func Files(c *Config) settings.Files {
	return settings.Files{
		Reads:         settings.Reads(FileReads.Get(c)),
		QuotaBytes:    int64(FileQuotaMB.Get(c)) * 1_000_000,
		UploadsPerMin: UploadsPerMin.Get(c),
	}
}

func parseGetAuth(text string) (string, error) {
	required, err := Bool(text)
	if required {
		return string(settings.ReadsByMembers), err
	}
	return string(settings.ReadsByLink), err
}

func parseMegabytes(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > math.MaxInt32 {
		return 0, fmt.Errorf("must be a whole number of megabytes, or 0 for no limit, not %q", text)
	}
	return n, nil
}
