package workflow

import (
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/skep-relay/skep/relay/protocol"
)

// FindRun takes a run's id, or the name of a workflow of which one run waits for approval.
func FindRun(store Store, nameOrID string) (string, error) {
	if id, err := uuid.Parse(strings.TrimSpace(nameOrID)); err == nil {
		return id.String(), nil
	}

	w, err := Find(store, nameOrID)
	if err != nil {
		return "", err
	}

	waiting, err := store.Waiting(w.ID)
	switch {
	case err != nil:
		return "", err
	case len(waiting) == 0:
		return "", protocol.Refuse(http.StatusNotFound, "no run of %q waits for approval", w.Name)
	case len(waiting) > 1:
		const text = `%d runs of %q wait for approval; give the id of one, from "skep webhook runs"`
		return "", protocol.Refuse(http.StatusConflict, text, len(waiting), w.Name)
	}

	return waiting[0].ID, nil
}
