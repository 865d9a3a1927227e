package api

import (
	"io"

	"github.com/skep-relay/skep/app/data/slack"
	"github.com/skep-relay/skep/relay/feature/member"
)

var (
	// ImportSlack adds what is new in the export of a Slack workspace. GetProgress says how far it has come.
	ImportSlack = declare[SlackExport, slack.Report]("POST /import/slack")

	// ListImportedPeople lists the people from Slack who can claim their history, or have.
	ListImportedPeople = declare[None, []ImportedPerson]("GET /import/people")

	// CreateImportLinks makes invites that come with a person's history, and work once within 30 days.
	CreateImportLinks = declare[NewImportLinks, []ImportLink]("POST /import/links")

	// ChooseSlackExport has the window ask for an export's file.
	ChooseSlackExport = declare[None, ChosenFile]("POST /desktop/choose-slack-export")

	// ImportSlackFile is ImportSlack for a file or folder that the window reads.
	ImportSlackFile = declare[SlackFile, slack.Report]("POST /desktop/import-slack")
)

// SlackExport is the zip of an export.
type SlackExport struct {
	File io.Reader `json:"-" body:"raw"`
	// Preview only counts what would be added.
	Preview bool `json:"-" query:"preview"`
	// Size only scales the progress.
	Size int64 `json:"-" query:"size"`
}

// SlackFile is an export for the window to read.
type SlackFile struct {
	Path    string `json:"path"`
	Preview bool   `json:"preview"`
}

// ImportedPerson is someone from Slack, under the key that signs their history.
type ImportedPerson struct {
	Person
	SlackID string `json:"slack_id"`
	// Role is what their link admits them as.
	Role member.Role `json:"role"`
	// ClaimedBy is the key that has their history now, or null.
	ClaimedBy *Person `json:"claimed_by"`
	// LinkExpiresAt is 0 unless they have a link that works.
	LinkExpiresAt int64 `json:"link_expires_at"`
}

// NewImportLinks asks for links. The zero value asks for those who wait and have no link that works.
type NewImportLinks struct {
	// Person is the name, Slack id or key of one person, whose earlier link stops working.
	Person string `json:"person"`
	// Renew also replaces the links that still work.
	Renew bool `json:"renew"`
}

// ImportLink is a new link, and the only place where it ever appears.
type ImportLink struct {
	ImportedPerson
	URL string `json:"url"`
}
