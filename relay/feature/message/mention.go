package message

import "github.com/skep-relay/skep/relay/protocol"

// Buzz's tags on what the relay says for a workflow.
const (
	WorkflowMarker     = "buzz:workflow"
	WorkflowOwnerTag   = "buzz:workflow-owner"
	WorkflowMentionTag = "buzz:workflow-mention" // for each key that the definition itself names
)

// Mentioned returns the keys that a message or an edit calls for. The first p tag of a workflow's
// post only says whose it is; a post that does call its owner has that tag twice.
func Mentioned(e *protocol.Event) []string {
	keys := e.Values("p")
	if len(keys) > 0 && e.Tag(WorkflowMarker) != "" {
		return keys[1:]
	}
	return keys
}

// Caller returns on whose word a message calls for a key. That is its signer, but for a workflow
// whose definition names the key: there it is the workflow's owner.
func Caller(e *protocol.Event, relayKey, called string) string {
	if e.PubKey == relayKey && e.Tags.FindWithValue(WorkflowMentionTag, called) != nil {
		return e.Tag(WorkflowOwnerTag)
	}
	return e.PubKey
}
