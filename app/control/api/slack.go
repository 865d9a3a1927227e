package api

import (
	"io"

	"github.com/skep-relay/skep/app/data/slack"
)

var (
	// ImportSlack adds what is new in the export of a Slack workspace. GetProgress says how far it has come.
	ImportSlack = declare[SlackExport, slack.Report]("POST /import/slack")

	// ListImportedPeople lists the people from Slack who can claim their history, or have.
	ListImportedPeople = declare[None, []slack.ImportedPerson]("GET /import/people")

	// CreateImportLinks makes invites that come with a person's history, and work once within 30 days.
	CreateImportLinks = declare[slack.NewImportLinks, []slack.ImportLink]("POST /import/links")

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
