package api

var (
	// ListSettings lists the settings that can be changed while Skep runs.
	ListSettings = declare[None, []Setting]("GET /settings")

	// ChangeSettings saves and applies all of the changes or none. A value is JSON or the text of a flag; null
	// restores the default.
	ChangeSettings = declare[map[string]any, []Setting]("PATCH /settings")

	// PingRedis tries a URL without saving it or, given none, the one in force.
	PingRedis = declare[Address, None]("POST /redis/ping")
)

// Setting is a setting and its value in force.
type Setting struct {
	Name    string `json:"name"`
	Type    string `json:"type" ts:"'bool' | 'int' | 'string' | 'list'"`
	Value   any    `json:"value" ts:"boolean | number | string | string[] | null"`
	Default any    `json:"default" ts:"boolean | number | string | string[] | null"`
	Help    string `json:"help"`
	// PinnedBy is the flag or variable that decides the value, if one does.
	PinnedBy string `json:"pinned_by"`
	// Secret means that Value is masked.
	Secret bool `json:"secret"`
	// Reopens means that a change makes clients reconnect.
	Reopens bool `json:"reopens"`

	// The rest say how the console shows it; see settings.Setting.
	Label    string   `json:"label"`
	Group    string   `json:"group"`
	Position int      `json:"position"`
	Warning  string   `json:"warning"`
	Choices  []string `json:"choices"`
}
