package control

import "strings"

// Readable lists the paths that answer GET, for tests that search every reply.
func Readable() []string {
	paths := []string{"/status", "/settings"}
	for _, r := range routes() {
		if path, ok := strings.CutPrefix(r.pattern, "GET "); ok {
			paths = append(paths, path)
		}
	}
	return paths
}
