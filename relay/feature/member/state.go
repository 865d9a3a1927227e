package member

import (
	"errors"

	"github.com/skep-relay/skep/relay/protocol"
)

// State says what a key would meet if it came now.
type State string

// The states, from the best to the worst. A key shares its owner's.
const (
	Active      State = "active"
	OutOfBudget State = "out_of_budget"
	Paused      State = "paused"
	TimedOut    State = "timed_out"
	ShutOut     State = "shut_out" // by the allowlist, or for want of an owner who can let it in
	Banned      State = "banned"
)

// State returns the worst state that a key is in.
func (m Membership) State(key string) (State, error) {
	pass, err := m.AdmitAbsent(key)
	switch {
	case errors.Is(err, ErrBanned):
		return Banned, nil
	case protocol.AsRefusal(err) != nil:
		return ShutOut, nil //nolint:nilerr // the refusal is the answer
	case err != nil:
		return "", err
	case m.Now.Unix() < pass.timeoutUntil:
		return TimedOut, nil
	case pass.MayAct() != nil:
		return Paused, nil //nolint:nilerr // the refusal is the answer
	}

	err = m.CheckBudgets(pass)
	if protocol.AsRefusal(err) != nil {
		return OutOfBudget, nil //nolint:nilerr // the refusal is the answer
	}
	return Active, err
}
