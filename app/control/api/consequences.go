package api

import "context"

// ConsequencesPrefix goes before an endpoint's path, to ask what the call would bring about.
const ConsequencesPrefix = "/consequences"

// Consequences returns, as sentences, what a call would do besides what it is for. It changes
// nothing. Only endpoints that can have such consequences answer it.
func (e Endpoint[In, Out]) Consequences(ctx context.Context, c Client, in In) ([]string, error) {
	return e.Rehearsal().Call(ctx, c, in)
}

// Rehearsal returns the endpoint that Consequences calls.
func (e Endpoint[In, Out]) Rehearsal() Endpoint[In, []string] {
	return Endpoint[In, []string]{Declaration{Method: e.Method, Path: ConsequencesPrefix + e.Path, In: e.In}}
}
