// Package workflow is Buzz's automation: a trigger and some steps, written in YAML,
// that act in one channel with their owner's authority. A webhook is a workflow whose
// trigger is an HTTP call.
//
// A run is a row, queued in the write that triggers it. Each step is claimed, takes
// effect and is recorded in one write, so no crash repeats or loses one; only a call
// to a URL lies between two writes. Package engine makes those writes when they are due.
package workflow

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/skep-relay/skep/relay/feature/workflow/definition"
)

// Limits on saved workflows. A member's count includes those of their agents.
const (
	// MaxPerChannel bounds the work that one message can cause.
	MaxPerChannel = 50
	// MaxPerChannelMember is how many of those are for one member who is no admin there.
	MaxPerChannelMember = MaxPerChannel / 2
	MaxPerMember        = 500
)

// Workflow is a saved definition and its state.
type Workflow struct {
	ID      string
	Channel string
	Owner   string
	Event   string // the id of the event that defines it
	Source  string // its YAML

	// These repeat the YAML, so that gates and lists need not parse it.
	Name     string
	On       definition.On
	CallsOut bool
	Enabled  bool

	Suspended     bool   // by the operator; no save lifts it
	SecretHash    string // "" unless it is a webhook
	SealedSecret  string // for checking signatures; see sealer
	Hash          string // covers Source and SecretHash
	SecretInURLAt int64  // when a caller last sent ?secret=, or 0
	NextAt        int64  // when its schedule fires, or 0
	// BuzzCron is set while its schedule is one that was saved when Skep read cron as Buzz does.
	BuzzCron bool

	Echoes   int // runs in a row that may be a loop; see MaxEchoes
	EchoedAt int64
}

// Store keeps a community's workflows and runs. Methods that return a pointer return
// nil for what is not there.
type Store interface {
	Put(w *Workflow) error
	Get(id string) (*Workflow, error)
	// All and OwnedBy order by name.
	All() ([]Workflow, error)
	OwnedBy(key string) ([]Workflow, error)
	// Listening returns a channel's workflows that have a trigger.
	Listening(channel string, on definition.On) ([]Workflow, error)
	CountIn(channel string) (int, error)
	// ChannelsUsedBy returns the channel of each workflow of a member and their agents. The
	// host key's agents are members of their own.
	ChannelsUsedBy(member, host string) ([]string, error)
	// Delete removes a workflow with its calls, and leaves its runs finished and due for pruning.
	Delete(id string, now int64) error

	// NextDue returns the earliest NextAt or DueAt after now, or 0 if there is none.
	NextDue(now int64) (int64, error)
	// Queues returns those in which something is due, the one that has waited longest first.
	Queues(now int64) ([]Queue, error)
	// DueSchedule and DueRun return what has been due the longest in a queue.
	DueSchedule(q Queue, now int64) (*Workflow, error)
	DueRun(q Queue, now int64) (*Run, error)

	PutRun(run *Run) error
	Run(id string) (*Run, error)
	RunByToken(hash string) (*Run, error)
	// Delivered returns the id of a workflow's run with that Delivery, or "".
	Delivered(workflow, delivery string) (string, error)
	// Runs returns a workflow's newest runs, without their Work.
	Runs(workflow string, most int) ([]Run, error)
	// RunsBefore is Runs from after one of them. If that is gone, it goes on before its second.
	RunsBefore(workflow, id string, createdAt int64, most int) ([]Run, error)
	// Waiting returns those that wait for approval, oldest first and without their Work.
	Waiting(workflow string) ([]Run, error)
	Unfinished(workflow string) (int, error)
	// UnfinishedOf counts over the same workflows as ChannelsUsedBy.
	UnfinishedOf(member, host string) (int, error)
	// KeepRuns leaves all but a workflow's newest finished runs due for pruning.
	KeepRuns(workflow string, most int, now int64) error
	// DeleteRun removes a run, and the call that started it.
	DeleteRun(id string) error

	// PutReceived adds a call of a webhook, and forgets all but its newest.
	PutReceived(workflow string, call Received, most int) error
	// Received returns those calls, newest first.
	Received(workflow string) ([]Received, error)

	// NoteCopy records that a run, or a message that it posted, repeats what an author wrote in an event.
	// An event that has no author stands for its own.
	NoteCopy(id, author, event string) error
	// Copies returns the ids that were noted for an author or an event.
	Copies(of string) ([]string, error)
	ForgetCopy(id string) error
}

// digest is SHA-256 in hex. Secrets and tokens are random, so it needs no salt.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (w *Workflow) hash() string { return digest(w.SecretHash + "\n" + w.Source) }

// verify refuses a row whose secret and definition were not saved together.
func (w *Workflow) verify() error {
	if w.Hash != w.hash() {
		return fmt.Errorf("workflow %s does not match its hash: save it again", w.ID)
	}
	return nil
}
