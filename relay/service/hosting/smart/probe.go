package smart

import (
	"net/http"
	"regexp"
)

var blindVersions = regexp.MustCompile(`^git/2\.(4[6-9]|5[0-3])\.`)

// IsBlindProbe reports whether r is the empty request that git sends ahead of a
// body of over 1 MiB, from a version that leaves a helper's token out of it and
// then gives up at the 401. The real request has the token, so the probe is best
// answered with an empty 200, which does nothing and tells nothing.
func IsBlindProbe(r *http.Request) bool {
	return r.Method == http.MethodPost && r.ContentLength == int64(len(flush)) &&
		r.Header.Get("Authorization") == "" && blindVersions.MatchString(r.UserAgent())
}
