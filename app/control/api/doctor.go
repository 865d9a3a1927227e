package api

import "github.com/skep-relay/skep/app/doctor"

var (
	// ListAttention lists the faults and warnings that quick checks find, the worst first.
	ListAttention = declare[None, []doctor.Finding]("GET /attention")

	// RunDoctor runs every check, the slow ones too, and changes nothing.
	RunDoctor = declare[None, []doctor.Finding]("GET /doctor")

	// GetDoorLog returns who was turned away since the relay opened, by cause, the latest first.
	GetDoorLog = declare[None, []doctor.Refusals]("GET /door")

	// ClearDoorLog empties the door log.
	ClearDoorLog = declare[None, None]("DELETE /door")
)
