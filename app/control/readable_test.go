package control

import "net/http"

// Readable lists the paths that answer GET, for tests that search every reply.
func Readable() []string {
	var paths []string
	for _, r := range routes() {
		if r.Method == http.MethodGet {
			paths = append(paths, r.Path)
		}
	}

	return paths
}
