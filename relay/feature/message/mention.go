package message

import "github.com/skep-relay/skep/relay/protocol"

// WorkflowMarker is on what the relay says for a workflow.
const WorkflowMarker = "buzz:workflow"

// Mentioned returns the keys that a message or an edit calls for. The first p tag of a workflow's
// post only says whose it is; a post that does call its owner has that tag twice.
func Mentioned(e *protocol.Event) []string {
	keys := e.Values("p")
	if len(keys) > 0 && e.Tag(WorkflowMarker) != "" {
		return keys[1:]
	}
	return keys
}
