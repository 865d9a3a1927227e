//go:build !testauth

package httpapi

// unsignedKey believes nothing: outside a test build there is no way round a signature.
func unsignedKey(*call) (string, error) { return "", nil }
