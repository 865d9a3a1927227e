package member

import (
	"net/http"

	"github.com/skep-relay/skep/relay/base/audit"
	"github.com/skep-relay/skep/relay/protocol"
)

// CauseBudgetSpent is the door log's cause for a message past a budget.
const CauseBudgetSpent protocol.Cause = "budget_spent"

// MaxBudget is the most messages that a budget can hold.
const MaxBudget = 1_000_000_000

// IsSpent reports whether the key has a budget, and nothing is left of it.
func (s Standing) IsSpent() bool { return s.Budget > 0 && s.Spent >= s.Budget }

// SetBudget lets an agent, with its own agents, send so many messages from now on. 0 lifts the limit.
func (r Roster) SetBudget(key string, messages int64) error {
	if messages < 0 || messages > MaxBudget {
		return protocol.Refuse(http.StatusBadRequest, "a budget is from 1 to %d messages", MaxBudget)
	}
	if _, err := r.Agent(key); err != nil {
		return err
	}

	r.Audit("budget_changed", key, audit.Fields{Count: messages})
	return r.Amend(key, func(s *Standing) { s.Budget, s.Spent = messages, 0 })
}

// HasBudget reports whether the key's messages count against any budget.
func (p Pass) HasBudget() bool { return len(p.budgeted) > 0 }

// CheckBudgets refuses a message if the sender's budget is spent, or that of one of its owners.
func (m Membership) CheckBudgets(pass Pass) error {
	for _, key := range pass.budgeted {
		s, err := m.Store.Get(key)
		if err != nil {
			return err
		}
		if s.IsSpent() {
			return protocol.Restricted("the budget of messages is spent; ask the operator").By(pass.Key).About(key).
				Because(CauseBudgetSpent, "It tried to send more than a budget of %d.", s.Budget)
		}
	}
	return nil
}

// SpendBudgets counts a message that was stored. It changes no pass, so no socket is checked again.
func (m Membership) SpendBudgets(pass Pass) error {
	for _, key := range pass.budgeted {
		s, err := m.Store.Get(key)
		if err != nil {
			return err
		}

		s.Spent++
		if err := m.Store.Put(s); err != nil {
			return err
		}
	}
	return nil
}

// lowerBudget returns the stricter of two budgets.
func lowerBudget(a, b int64) int64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
