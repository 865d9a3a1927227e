package mcpserver

import (
	"context"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// This file has what MCP clients, and the models behind them, need beyond the protocol's letter.

// inputSchema describes a tool's arguments with one type to each, since not every model's API takes a list.
func inputSchema[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // a fault in In, which shows at every start
	}

	keepOneType(schema)
	return schema
}

// keepOneType takes away the "null" that comes first among the types of a pointer or a slice.
func keepOneType(schema *jsonschema.Schema) {
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	if schema.Items != nil {
		keepOneType(schema.Items)
	}
	for _, property := range schema.Properties {
		keepOneType(property)
	}
}

// dropNulls takes a null argument for one that is left out, as models that must fill in every field mean it.
func dropNulls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		call, isCall := req.(*mcp.CallToolRequest)
		if !isCall || call.Params == nil {
			return next(ctx, method, req)
		}

		var arguments any
		if json.Unmarshal(call.Params.Arguments, &arguments) == nil { // the tool says what is wrong with others
			deleteNulls(arguments)
			call.Params.Arguments, _ = json.Marshal(arguments) // it came from JSON
		}
		return next(ctx, method, req)
	}
}

func deleteNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, field any) bool { return field == nil })
		for _, field := range value {
			deleteNulls(field)
		}
	case []any:
		for _, item := range value {
			deleteNulls(item)
		}
	}
}

// progressEvery is well within the shortest time that clients give a silent call.
const progressEvery = 2 * time.Second

// reportProgress tells a client that asks for it how many seconds a call has lasted, so that it waits on.
func reportProgress(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		call, isCall := req.(*mcp.CallToolRequest)
		if !isCall || call.Params == nil || call.Params.GetProgressToken() == nil {
			return next(ctx, method, req)
		}

		var reporter sync.WaitGroup
		answered := make(chan struct{})
		defer reporter.Wait() // no progress may follow the answer
		defer close(answered)

		reporter.Go(func() { countSeconds(ctx, call, answered) })
		return next(ctx, method, req)
	}
}

func countSeconds(ctx context.Context, call *mcp.CallToolRequest, answered <-chan struct{}) {
	for lasted := progressEvery; ; lasted += progressEvery {
		select {
		case <-time.After(progressEvery):
		case <-answered:
			return
		}

		// If the client has gone, the call learns of it too.
		_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: call.Params.GetProgressToken(), Progress: lasted.Seconds(), Message: "waiting",
		})
	}
}
