// Package api declares the control API: each endpoint's method, path, input and output.
// Package control binds a handler to each, and Go programs call them with Endpoint.Call.
// "make generate" writes the console's types and docs/reference/control-api.md from these
// declarations and their comments.
//
// A field of an input is in the JSON body, unless a tag puts it elsewhere:
//
//	path:"name"    in the path, as {name}
//	query:"name"   in the query
//	header:"Name"  in a header, percent-encoded
//	body:"raw"     an io.Reader that is the whole body
//
// A field's ts tag gives its type in TypeScript, where Go's says too little. One that starts
// with | adds to Go's.
package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

// Prefix starts the path of every endpoint.
const Prefix = "/control/v1"

// None is the input or output of an endpoint that has none. It is nil in Go, and {} in a reply.
type None *struct{}

// Stream is an output of any length. An error before its first byte is an ordinary refusal.
// A later one ends the caller's reading of the body.
type Stream func(io.Writer) error

// ErrorTrailer carries, percent-encoded, the failure of a Stream that has begun.
const ErrorTrailer = "Skep-Error"

// Error is a refusal by the API.
type Error struct {
	Status int    `json:"-"`
	Text   string `json:"error"`
}

func (e *Error) Error() string { return e.Text }

// Declaration describes an endpoint. Its Path follows Prefix.
type Declaration struct {
	Method, Path string
	In, Out      reflect.Type
}

// Pattern returns the endpoint's pattern for an http.ServeMux.
func (d Declaration) Pattern() string { return d.Method + " " + Prefix + d.Path }

// Endpoint is a call that takes an In and answers with an Out. Its methods are compiled
// again for each endpoint, so they only check the types and pass the work on.
type Endpoint[In, Out any] struct{ Declaration }

var declared []Declaration

func declare[In, Out any](methodAndPath string) Endpoint[In, Out] {
	return Endpoint[In, Out]{add(methodAndPath, reflect.TypeFor[In](), reflect.TypeFor[Out]())}
}

func add(methodAndPath string, in, out reflect.Type) Declaration {
	method, path, _ := strings.Cut(methodAndPath, " ")
	d := Declaration{Method: method, Path: path, In: in, Out: out}
	declared = append(declared, d)

	return d
}

// All returns every endpoint.
func All() []Declaration { return slices.Clone(declared) }

// Client carries requests to a Skep.
type Client interface {
	// Send returns the body of the reply, or a refusal as an *Error.
	Send(*http.Request) (io.ReadCloser, error)
}

// Call calls the endpoint and returns its output.
func (e Endpoint[In, Out]) Call(ctx context.Context, c Client, in In) (Out, error) {
	var out Out
	err := call(ctx, c, e.Declaration, in, &out)
	return out, err
}

// Do is Call for a caller that has no use for the output.
func (e Endpoint[In, Out]) Do(ctx context.Context, c Client, in In) error {
	return call(ctx, c, e.Declaration, in, new(Out))
}

// Open is Call for a Stream. The caller reads the reply and closes it.
func (e Endpoint[In, Out]) Open(ctx context.Context, c Client, in In) (io.ReadCloser, error) {
	return open(ctx, c, e.Declaration, in)
}

func call(ctx context.Context, c Client, d Declaration, in, out any) error {
	reply, err := open(ctx, c, d, in)
	if err != nil {
		return err
	}
	defer reply.Close()

	return json.NewDecoder(reply).Decode(out)
}

func open(ctx context.Context, c Client, d Declaration, in any) (io.ReadCloser, error) {
	request, err := encode(ctx, d, in)
	if err != nil {
		return nil, err
	}

	return c.Send(request)
}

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
